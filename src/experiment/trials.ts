import { UserError } from '../core/errors.js';
import { locateTraceSet } from '../data/catalog/locate.js';
import { type Comparison, type DatasetSpec, underKey } from './spec.js';
import { loadDescribedTable, loadTablesAcross } from './table-sources.js';
import { classificationTrial, type Trial, tableDetectionTrial } from './trial.js';

/** Reads a comparison's data sets and splits them by its protocol. */
export async function loadTrials(
  { task = 'classification', datasets, protocol = {} }: Comparison,
  seed: number,
): Promise<Trial[]> {
  const specs = datasets.map((dataset): DatasetSpec => (typeof dataset === 'string' ? { source: dataset } : dataset));
  const { across, runs, labelDelay, ...splitting } = protocol;
  const stray = Object.entries(task === 'stream' ? { across, ...splitting } : { runs, labelDelay }).find(
    ([, value]) => value !== undefined,
  );
  if (stray)
    await underKey(['protocol', stray[0]], () =>
      Promise.reject(new UserError(`${stray[0]} does not apply to a ${task} task.`)),
    );

  const tableTrial = task === 'detection' ? tableDetectionTrial : classificationTrial;
  if (across !== undefined) {
    const tables = await underKey(['datasets'], () => loadTablesAcross(specs, across));
    return underKey(['protocol'], () => Promise.all(tables.map((table) => tableTrial(table, splitting, seed))));
  }

  const load = async (spec: DatasetSpec): Promise<Trial> => {
    if (task === 'stream') return (await import('./stream-trial.js')).streamTrial(spec, protocol, seed);
    const catalogued = spec.source === undefined ? undefined : locateTraceSet(spec.source);
    const given = Object.entries(spec).filter(([, value]) => value !== undefined);
    const traces: DatasetSpec = { name: spec.source, ...catalogued, ...Object.fromEntries(given) };
    if (traces.self === undefined || (spec.source !== undefined && !catalogued)) {
      return tableTrial(await loadDescribedTable(spec), splitting, seed);
    }
    if (task !== 'detection')
      throw new UserError('Traces are for detection: use `aisbench detect`, or `task: detection`.');
    return (await import('./trace-trial.js')).traceTrial({ ...traces, self: traces.self }, splitting);
  };
  const trials: Trial[] = [];
  for (const [index, spec] of specs.entries()) trials.push(await underKey(['datasets', index], () => load(spec)));
  return trials;
}
