import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { UserError } from '../core/errors.js';
import { underKey } from '../core/key-path.js';
import type { DatasetSpec } from '../tasks/spec.js';
import { isPythonName } from './python/name.js';
import { asModelSpec, type Comparison, type ModelSpec } from './spec.js';
import { isModulePath } from './user-module.js';

/**
 * A path or pattern is looked for in `folder` first, then in the current one; anything else may be a catalog or
 * scenario name. Also gives, for each data set, the place of the entry that it came from.
 */
export async function locatePaths(comparison: Comparison, folder: string): Promise<[Comparison, number[]]> {
  const locate = <Given>(path: Given) =>
    typeof path === 'string' && !isAbsolute(path) && existsSync(join(folder, path)) ? join(folder, path) : path;
  function locateModel(name: ModelSpec['name']) {
    if (typeof name !== 'string') return name;
    if (!isPythonName(name))
      return name.replace(/^.+?\.\w+(?=$|:)/, (path) => (path.includes(':') ? path : locate(path)));
    // The first part of a module's name is a file or a package's folder.
    return name.replace(/(?<=^python:)(?:[^:]*[\\/])?[^.:]+/, (path) =>
      [`${path}.py`, path].some((one) => locate(one) !== one) ? join(folder, path) : path,
    );
  }

  async function expand(pattern: string, onlyFiles = true): Promise<string[]> {
    if (typeof pattern !== 'string' || !/[*?[{]/.test(pattern) || existsSync(locate(pattern))) return [locate(pattern)];
    const { glob } = await import('tinyglobby');
    for (const cwd of [folder, '.']) {
      const found = await glob(pattern, {
        cwd,
        absolute: isAbsolute(pattern),
        onlyFiles,
        expandDirectories: false,
      });
      found.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
      if (found.length > 0) return found.map((path) => (isAbsolute(path) ? path : join(cwd, path)));
    }
    throw new UserError(`No file matches ${pattern}.`);
  }

  async function locateDataset(dataset: string | DatasetSpec): Promise<(string | DatasetSpec)[]> {
    if (typeof dataset === 'string') return expand(dataset);
    if ('rows' in dataset) return [dataset];
    const located = { ...dataset };
    for (const key of ['foldsFile', 'test', 'labels', 'alphabet'] as const) located[key] &&= locate(located[key]);
    for (const key of ['self', 'normal', 'anomalous'] as const)
      located[key] &&= (await Promise.all(located[key].map((pattern) => expand(pattern, false)))).flat();
    if (dataset.source === undefined) return [located];
    const sources = await expand(dataset.source);
    if (dataset.name && sources.length > 1)
      throw new UserError(`${sources.length} files match ${dataset.source}, and they cannot share a name.`);
    return sources.map((source) => ({ ...located, source }));
  }

  const expanded = [];
  for (const [index, dataset] of comparison.datasets.entries())
    expanded.push(await underKey(['datasets', index], () => locateDataset(dataset)));
  const located = {
    ...comparison,
    datasets: expanded.flat(),
    models: comparison.models?.map((model) => {
      const spec = asModelSpec(model);
      return spec === model ? { ...spec, name: locateModel(spec.name) } : locateModel(model);
    }),
    metrics: comparison.metrics?.map((metric) =>
      typeof metric === 'string' && isModulePath(metric) ? locate(metric) : metric,
    ),
  };
  return [located, expanded.flatMap((datasets, index) => datasets.map(() => index))];
}
