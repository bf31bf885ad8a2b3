import { join } from 'node:path';
import type { Command } from 'commander';
import { UserError, unknownChoice } from '../../core/errors.js';
import { describeLegalValues, parseNamedParams, resolveParams } from '../../core/params.js';
import { describeTable, type FeatureTable, loadFeatures, type TableOptions } from '../../data/tables/load.js';
import { checkOutput, writeOutput } from '../../experiment/output-folder.js';
import { ainetClusterer, cluster } from '../../models/network/ainet-clusters.js';
import { formatClustering } from '../../report/clustering.js';
import { FIXED_PATHS } from '../../report/files.js';
import { type Format, formatOption, outOption, repeatableOption, seedOption } from '../options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';
import { note, print } from '../terminal.js';

interface Flags {
  model?: string[];
  seed: number;
  format: Format;
  out?: string;
}

/** The reader leaves out rows without a label, which would renumber the rest. Such a label column is left out instead. */
async function loadEveryRow(source: string, options: TableOptions): Promise<FeatureTable> {
  const table = await loadFeatures(source, options);
  if (!table.target || !table.notes.some((text) => text.endsWith('for having no label.'))) return table;
  const problem = `Some rows have no label in "${table.target.name}"`;
  if (source === '-') throw new UserError(`${problem}. Leave that column out with --ignore.`);
  note(`${problem}, so agreement with it is not measured.`);
  const ignore = [...(options.ignore ?? []), table.target.name];
  return loadEveryRow(source, { ...options, target: undefined, positive: undefined, ignore });
}

async function clusterTable(source: string, flags: Flags): Promise<void> {
  const { model: models = [ainetClusterer.name], seed, format, out } = flags;
  if (models.length > 1) throw new UserError('cluster takes one model.');
  const { name, params: given } = parseNamedParams(models[0]);
  if (name !== ainetClusterer.name) throw unknownChoice('clusterer', name, [ainetClusterer.name]);
  const params = resolveParams(ainetClusterer, given);
  if (out !== undefined) checkOutput(out, FIXED_PATHS);

  const table = await loadEveryRow(source, tableOptionsOf(flags));
  for (const text of [describeTable(table), ...table.notes]) note(text);
  const clustering = cluster(table, params, { seed, map: out !== undefined });
  await print(await formatClustering(clustering, format));
  if (out === undefined) return;
  writeOutput(out, await (await import('../../report/clustering-files.js')).clusteringFiles(clustering));
  note(`Report: ${join(out, 'report.html')}`);
}

export function register(program: Command): void {
  const params = Object.entries(ainetClusterer.params).map(
    ([key, param]) => `  ${key}=${param.default}\n      ${param.summary}\n      ${describeLegalValues(param)}`,
  );
  const command = program
    .command('cluster')
    .description('find clusters in a table with an immune network')
    .argument('<data>', 'a table or a catalog name; a column of labels is used only to measure agreement')
    .addOption(repeatableOption('-m, --model <model>', 'ainet or ainet:key=value,key=value'))
    .addOption(seedOption())
    .addOption(formatOption())
    .addOption(outOption())
    .addHelpText('after', `\nParameters of ainet:\n${params.join('\n')}`);
  addTableOptions(command).action(clusterTable);
}
