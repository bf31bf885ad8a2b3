/** The list of tasks, and which of them a request is for. */
import type { ModelKind } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import type { TaskName } from '../core/study.js';
import { catalogCautions, locateTraceSet } from '../data/catalog/locate.js';
import type { DatasetSpec, ProtocolSpec } from './spec.js';
import type { Dataset, Task } from './task.js';

/** Each is loaded when it is needed, which keeps a small run quick. */
const TASKS: Record<ModelKind, () => Promise<Task>> = {
  classifier: async () => (await import('./tables/classification.js')).classification,
  'table-detector': async () => (await import('./tables/detection.js')).tableDetection,
  'trace-detector': async () => (await import('./traces/detection.js')).traceDetection,
  'stream-learner': async () => (await import('./stream.js')).stream,
};

export const taskOf = (kind: ModelKind): Promise<Task> => TASKS[kind]();

/** The task for each name that a user can give, unless the data is traces. */
const KINDS: Record<TaskName, ModelKind> = {
  classification: 'classifier',
  detection: 'table-detector',
  stream: 'stream-learner',
};

/** The task in which a model of this kind is compared with others. */
export function taskNameOf(kind: ModelKind): TaskName {
  return (Object.keys(KINDS) as TaskName[]).find((name) => KINDS[name] === kind) ?? 'detection';
}

/** Keys of a protocol that only one task has. All others split tables. */
const OWN_PROTOCOL_KEYS: Record<string, TaskName> = { runs: 'stream', labelDelay: 'stream', trainNormal: 'detection' };

/** The first key of a protocol that does not apply to a task. */
export function strayProtocolKey(name: TaskName, protocol: ProtocolSpec): string | undefined {
  const applies = (key: string) => (key in OWN_PROTOCOL_KEYS ? OWN_PROTOCOL_KEYS[key] === name : name !== 'stream');
  return Object.entries(protocol).find(([key, value]) => value !== undefined && !applies(key))?.[0];
}

/** Reads a data set and splits it by the protocol. */
export async function loadDataset(
  name: TaskName,
  spec: DatasetSpec,
  protocol: ProtocolSpec,
  seed: number,
): Promise<Dataset> {
  const traces = name === 'stream' ? undefined : asTraces(spec);
  if (!traces && spec.by !== undefined) throw new UserError('--by scores runs or folders of traces, not rows.');
  if (!traces) return (await taskOf(KINDS[name])).load(spec, protocol, seed);
  if (name !== 'detection')
    throw new UserError('Traces are for detection: use `aisbench detect`, or `task: detection`.');
  const dataset = await (await taskOf('trace-detector')).load(traces, protocol, seed);
  const cautions = [...(dataset.summary.cautions ?? []), ...catalogCautions(spec.source ?? '')];
  return { ...dataset, summary: { ...dataset.summary, cautions } };
}

/** With the catalog's files filled in; undefined if it names no traces. */
export function asTraces(spec: DatasetSpec): DatasetSpec | undefined {
  if (spec.source === undefined) return spec.self && spec;
  const catalogued = locateTraceSet(spec.source);
  const given = Object.entries(spec).filter(([, value]) => value !== undefined);
  return catalogued && { name: spec.source, ...catalogued, ...Object.fromEntries(given) };
}
