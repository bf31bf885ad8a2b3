import { UserError } from '../../core/errors.js';
import type { TraceSet } from '../../core/traces.js';
import { TraceCollector } from './collector.js';
import { type TraceOptions, traceOptionsOf } from './format-names.js';
import type { TrainedOn } from './formats.js';
import { TraceReader } from './reader.js';

/**
 * Reads files or folders of a tracer's output, of events in CSV or JSON Lines, or of plain calls. A plain file that could
 * be read in two ways needs `traceFormat`, or `known`: the fitted model that will score it, or that model's `symbols`.
 * @example const model = stide().fit(await readTraces(['normal-runs/']));
 */
export async function readTraces(
  paths: readonly string[] | string,
  known?: TrainedOn | readonly string[],
  options: TraceOptions = {},
): Promise<TraceSet> {
  const model = known && ('symbols' in known ? known : { symbols: known });
  if (model && !Array.isArray(model.symbols))
    throw new UserError('readTraces takes a fitted trace detector or undefined, and then its options.');
  const [reader, collector] = [new TraceReader({ ...traceOptionsOf(options), model }), new TraceCollector()];
  await reader.readInto(collector, [paths].flat());
  return collector.toSet(reader.layout);
}

export { loadSelfTraces, loadTraceTask, type TraceTaskFiles } from './task.js';
export { looksLikeTraces } from './versus-table.js';
