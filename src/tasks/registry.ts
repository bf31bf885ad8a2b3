/** The list of tasks, and which of them a request is for. */
import type { ModelKind } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { underKey } from '../core/key-path.js';
import type { TaskName } from '../core/study.js';
import { catalogCautions, isCataloguedTable, locateTraceSet } from '../data/catalog/locate.js';
import { type DatasetSpec, nameOfSpec, type ProtocolSpec } from './spec.js';
import type { Dataset, DatasetSource, PassOver, Task } from './task.js';

/** Each is loaded when it is needed, which keeps a small run quick. */
const TASKS: Record<ModelKind, () => Promise<Task>> = {
  classifier: async () => (await import('./tables/classification.js')).classification,
  'table-detector': async () => (await import('./tables/detection.js')).tableDetection,
  'trace-detector': async () => (await import('./traces/detection.js')).traceDetection,
  'stream-learner': async () => (await import('./stream.js')).stream,
};

export const isKind = (kind: string): kind is ModelKind => Object.hasOwn(TASKS, kind);

export const taskOf = (kind: ModelKind): Promise<Task> => TASKS[kind]();

/** What each name that a user gives stands for, unless the data is traces. */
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

/** A comparison's data sets, each ready to be read and split by its protocol. */
export async function listDatasets(
  name: TaskName,
  specs: readonly DatasetSpec[],
  protocol: ProtocolSpec,
  seed: number,
  passOver: PassOver,
): Promise<DatasetSource[]> {
  for (const [key, value] of Object.entries(protocol)) {
    const applies = key in OWN_PROTOCOL_KEYS ? OWN_PROTOCOL_KEYS[key] === name : name !== 'stream';
    if (value === undefined || applies) continue;
    await underKey(['protocol', key], () => Promise.reject(new UserError(`${key} does not apply to a ${name} task.`)));
  }
  const task = await taskOf(KINDS[name]);
  const { pair } = task;
  if (protocol.across !== undefined && pair) return underKey(['datasets'], () => pair(specs, protocol, seed, passOver));

  const open = async (spec: DatasetSpec): Promise<Dataset> => {
    const traces = name === 'stream' ? undefined : asTraces(spec);
    if (!traces && spec.by !== undefined) throw new UserError('--by scores runs or folders of traces, not rows.');
    if (!traces) return task.load(spec, protocol, seed);
    if (name !== 'detection')
      throw new UserError('Traces are for detection: use `aisbench detect`, or `task: detection`.');
    const dataset = await (await taskOf('trace-detector')).load(traces, protocol, seed);
    const cautions = [...(dataset.summary.cautions ?? []), ...catalogCautions(spec.source ?? '')];
    return { ...dataset, summary: { ...dataset.summary, cautions } };
  };
  return specs.map((spec) => ({ name: nameOfSpec(spec), specs: [spec], open: () => open(spec) }));
}

/** With the catalog's files filled in; undefined if it names no traces. */
function asTraces(spec: DatasetSpec): DatasetSpec | undefined {
  if (spec.source === undefined) return spec.self && spec;
  const catalogued = locateTraceSet(spec.source);
  const given = Object.entries(spec).filter(([, value]) => value !== undefined);
  return catalogued && { name: spec.source, ...catalogued, ...Object.fromEntries(given) };
}

export interface TrainingData extends Omit<DatasetSpec, 'source'> {
  /** A table, or normal traces. */
  sources: readonly string[];
  /** Picks the table detector where a classifier has the same name. */
  detector?: boolean;
}

/** The kind of model to train, out of the `kinds` that go by the name asked for, and the data as its task takes it. */
export async function chooseTraining(
  { sources, detector, ...spec }: TrainingData,
  kinds: readonly ModelKind[],
): Promise<{ kind: ModelKind; spec: DatasetSpec }> {
  const [source] = sources;
  const named = sources.length > 1 ? undefined : asTraces({ ...spec, source });
  if (named) return { kind: 'trace-detector', spec: named };
  const { looksLikeTraces } = await import('../data/traces/read.js');
  const tableKinds = kinds.filter((kind) => kind !== 'trace-detector');
  if (
    tableKinds.length < kinds.length &&
    (tableKinds.length === 0 || (spec.call ?? spec.process) !== undefined || (await looksLikeTraces(source)))
  ) {
    if (isCataloguedTable(source)) throw new UserError(`${source} is a table, where traces are needed.`);
    return { kind: 'trace-detector', spec: { ...spec, self: [...sources] } };
  }
  if (sources.length > 1) throw new UserError(`A model trains on one table, not on ${sources.length} files.`);
  const isDetector = detector || (kinds.includes('table-detector') && !kinds.includes('classifier'));
  return { kind: isDetector ? 'table-detector' : 'classifier', spec: { ...spec, source } };
}
