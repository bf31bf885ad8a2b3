/** From a data set's entry to one table with all its rows, those that train and those that test. */
import { concatenate, range } from '../../core/arrays.js';
import { isUserError, UserError } from '../../core/errors.js';
import type { Table } from '../../core/table.js';
import { describeTable, loadAlignedTables, loadTable, type TableOptions } from '../../data/tables/load.js';
import { type SplittableTable, TRAINING_ONLY } from '../../evaluation/protocols.js';
import type { DatasetSpec } from '../spec.js';
import type { GroundTruth } from '../task.js';
import { alignTables } from './aligned-tables.js';
import { type GivenSplits, readGivenSplits } from './given-splits.js';

export interface DescribedTable extends SplittableTable, GivenSplits, Pick<Table, 'ids' | 'sourceRows' | 'profile'> {
  name: string;
  description: string;
  notes: string[];
  cautions?: string[];
  parts?: GroundTruth['parts'];
}

/** More training sets than this are counted in a description, not named. */
const MOST_NAMED = 10;

export function tableSourceOf({
  source,
  loaded,
  name,
  foldsFile,
  test,
  self,
  normal,
  anomalous,
  labels,
  alphabet,
  ...options
}: DatasetSpec) {
  if (loaded) throw new UserError('This takes the path of a file, not a table that is already in memory.');
  if (source === undefined) throw new UserError('A data set needs a source: a file or a catalog name.');
  if (self ?? normal ?? anomalous ?? labels ?? alphabet) {
    throw new UserError(`${source} is a table, so it takes no self, normal, anomalous, labels or alphabet.`);
  }
  return { source, name, foldsFile, test, options: options satisfies TableOptions };
}

/** A table, with its folds or its test table if it has them. `view` is how the task sees a table that was just read. */
export async function loadDescribedTable(spec: DatasetSpec, view = (table: Table) => table): Promise<DescribedTable> {
  const { name, foldsFile, loaded } = spec;
  const tables = (await readTables(spec)).map(view);
  const [table, tested] = [tables[0], tables[tables.length - 1]];
  if (tables.length > 1) {
    if (foldsFile ?? loaded?.folds) throw new UserError('Give a folds file or a test file, not both.');
    return joinForTesting(tables.slice(0, -1), tested, name ?? `${table.name} → ${tested.name}`);
  }
  if (loaded?.folds && loaded.folds.length !== table.rows)
    throw new UserError(`There are ${table.rows} rows but ${loaded.folds.length} fold numbers.`);
  const given =
    foldsFile === undefined
      ? { folds: loaded?.folds, listed: loaded?.listed }
      : await readGivenSplits(foldsFile, table);
  return { ...table, name: name ?? table.name, description: describeTable(table), ...given };
}

/** A data set's one table, or its training tables and then its test table. */
async function readTables(spec: DatasetSpec): Promise<Table[]> {
  if (spec.paired) return spec.paired.read();
  const { loaded, name: _, foldsFile: __, ...reading } = spec;
  if (loaded) {
    const [unused] = Object.entries(reading).find(([, value]) => value !== undefined) ?? [];
    if (unused) throw new UserError(`${unused} applies to a file as it is read. Give it to loadTable.`);
    return loaded.test ? alignTables([loaded.table, loaded.test]) : [loaded.table];
  }
  const { source, test, options } = tableSourceOf(spec);
  if (test !== undefined) return loadAlignedTables([source, test], options, true);
  return [await loadTable(source, options).catch((error: unknown) => refuseTable(source, error))];
}

/** Adds a hint to an error, since traces that are read as a table fail with misleading messages. */
async function refuseTable(source: string, error: unknown): Promise<never> {
  const { looksLikeTraces } = await import('../../data/traces/read.js');
  if (!isUserError(error) || source === '-' || !(await looksLikeTraces(source).catch(() => false))) throw error;
  throw new UserError(`${error.message} If it holds traces, use: aisbench detect --self PATH --anomalous PATH`);
}

/** Tables that are to train and test each other, with the same columns and classes. */
export async function loadTogether(specs: readonly DatasetSpec[], trainsOnFirst: boolean): Promise<Table[]> {
  if (specs.every(({ loaded }) => loaded)) return alignTables((await Promise.all(specs.map(readTables))).flat());
  const parts = specs.map(tableSourceOf);
  const spellings = parts.map(({ options }) => JSON.stringify(Object.entries(options).sort()));
  if (new Set(spellings).size > 1)
    throw new UserError(
      'Data sets that train and test each other must be read in the same way, so give them all the same options.',
    );
  return loadAlignedTables(
    parts.map(({ source }) => source),
    parts[0].options,
    trainsOnFirst,
  );
}

function joinForTesting(training: readonly Table[], tested: Table, name: string): DescribedTable {
  const parts = [...training, tested];
  const labels = concatenate(parts.map(({ target }) => target.labels));
  const trainingRows = labels.length - tested.rows;
  const trainers =
    training.length > MOST_NAMED ? `${training.length} data sets` : training.map((part) => part.name).join(', ');
  const [groups, times] = [parts.flatMap((part) => part.groups ?? []), parts.flatMap((part) => part.times ?? [])];
  return {
    name,
    description: `${describeTable({ ...tested, name })}; trained on ${trainingRows} rows of ${trainers}`,
    notes: [...new Set(parts.flatMap(({ notes }) => notes))],
    cautions: [...new Set(parts.flatMap(({ cautions }) => cautions))],
    profile: tested.profile,
    parts: parts.map(({ name, rows }) => ({ name, rows })),
    ids: tested.ids && [...new Array(trainingRows).fill(''), ...tested.ids],
    sourceRows: concatenate(parts.map(({ sourceRows, rows }) => sourceRows ?? range(rows))),
    columns: tested.columns,
    rows: labels.length,
    values: concatenate(parts.map(({ values }) => values)),
    target: { ...tested.target, labels },
    groups: groups.length === parts.length ? concatenate(groups) : undefined,
    times: times.length === parts.length ? concatenate(times) : undefined,
    timing: tested.timing,
    effort: tested.effort && concatenate(parts.map(({ effort, rows }) => effort ?? new Float64Array(rows))),
    folds: new Int32Array(labels.length).fill(TRAINING_ONLY, 0, trainingRows),
  };
}
