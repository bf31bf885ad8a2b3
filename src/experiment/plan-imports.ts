/** Files of predictions among a comparison's models, as rows of its results. */
import { basename, resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import { MODELS } from '../models/registry.js';
import type { Benchmark } from './benchmark.js';
import { importPredictions } from './imported.js';
import { type ModelSpec, PREDICTIONS_FILE } from './spec.js';

/** Among several data sets, a file that is named after one is for that one alone. */
export async function addImported(
  { name: path, label, params, grid }: ModelSpec & { name: string },
  benchmarks: readonly Benchmark[],
): Promise<void> {
  if (params ?? grid) throw new UserError(`${path} holds predictions, so it takes no parameters.`);
  const stem = basename(path).replace(PREDICTIONS_FILE, '');
  const owner = benchmarks.find(({ fileName }) => fileName === stem);
  const defaultModel = owner ? basename(resolve(path, '..')) : stem;
  for (const benchmark of owner ? [owner] : benchmarks) {
    const dataset = { ...(await benchmark.open()), summary: benchmark.summary };
    const imported = await importPredictions(path, defaultModel, dataset, !owner && benchmarks.length > 1);
    if (label && imported.size > 1)
      throw new UserError(`${path} holds ${imported.size} models, which one label cannot name.`);
    for (const [own, answers] of imported) {
      const [name] = own.split(':');
      const builtIn = MODELS.find(({ kind, definition }) => kind === dataset.data.kind && definition.name === name);
      const baseline = builtIn?.definition.baseline;
      benchmark.models.push({
        name,
        label: label ?? own,
        baseline,
        given: {},
        params: {},
        settings: {},
        imported: answers,
      });
    }
  }
}
