import { basename } from 'node:path';
import type { ModelKind } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { listed } from '../core/phrases.js';
import { randomOfSplit } from '../core/random.js';
import { expandGroup } from '../data/catalog/groups.js';
import { isCataloguedTable } from '../data/catalog/locate.js';
import { buildModel } from '../experiment/job.js';
import { entriesOf } from '../experiment/plan-models.js';
import type { ModelSpec } from '../experiment/spec.js';
import { exportOf, isDefined } from '../experiment/user-model.js';
import { findModel, MODELS } from '../models/registry.js';
import { asTraces } from '../tasks/registry.js';
import type { DatasetSpec } from '../tasks/spec.js';
import { type JobData, type Model, type ModelEntry, notesOnNamed } from '../tasks/task.js';
import type { FittedModel } from './trainer.js';
import { TRAINABLE, trainerOf } from './trainers.js';

export interface TrainingRequest extends Omit<DatasetSpec, 'source'> {
  /** A table, or normal traces. */
  sources: readonly string[];
  /** Picks the table detector where a classifier has the same name. */
  detector?: boolean;
  /** As in a comparison. By default, the model that leads its line-up. */
  model?: ModelSpec['name'];
  seed: number;
  /** How many cores may share a large fit; all of them by default. */
  jobs?: number;
}

/** Fits a model on all the data, exactly as a comparison would to test it on other data. */
export async function trainModel(
  { model: named, seed, jobs, sources: given, ...reading }: TrainingRequest,
  note: (text: string) => void,
): Promise<FittedModel> {
  const sources: string[] = [];
  for (const source of given) {
    const group = await expandGroup(source, note);
    sources.push(...(group?.sources ?? [source]));
    for (const [reason, members] of groupBy(group?.passedOver ?? [], (member) => member.reason)) {
      const names = members.map(({ name }) => name);
      note(`Passed over ${listed(names, Infinity)}: ${reason}`);
    }
  }
  const [asked] = named === undefined ? [] : await entriesOf({ name: named });
  if (asked?.python)
    throw new UserError(`${asked.name} cannot be saved, since a model file runs no code. Train it in Python.`);
  const { kind, spec } = await chooseTraining({ ...reading, sources }, asked ? await kindsOf(asked) : TRAINABLE);
  const trainer = await trainerOf(kind);
  const { data, lineUp, notes } = await trainer.load(spec);
  const [entry] = asked ? [asked] : await entriesOf({ name: lineUp.models[0], params: lineUp.params });
  if (!asked && lineUp.note) notes.push(lineUp.note);
  const model = await buildModel(entry, kind);
  if (asked) notes.push(...notesOnNamed(lineUp, [entry]));
  try {
    const fitted = (await fitShared(data, model, entry, seed, jobs)) ?? trainer.fit(data, model, randomOfSplit(seed));
    notes.push(...trainer.notesOn(fitted));
    // Marks the model as the user's, so that `load` never takes a built-in one of the same name for it.
    if (entry.module) Object.assign(fitted.snapshot, { module: basename(entry.module.path) });
    return fitted;
  } finally {
    note(notes.join('\n  '));
  }
}

/** Fits on several cores. Undefined if the model cannot, or the data is too small to gain. */
async function fitShared(
  data: JobData,
  model: Model,
  entry: ModelEntry,
  seed: number,
  jobs: number | undefined,
): Promise<FittedModel | undefined> {
  const fitsInPieces = 'fitsInPieces' in model.definition && model.definition.fitsInPieces;
  if (entry.module || entry.live || !fitsInPieces || !('restore' in model)) return;
  const { countProcesses, fitTogether } = await import('./shared-fit.js');
  const processes = countProcesses(data, jobs);
  if (processes < 2) return;
  return model.restore((await fitTogether(processes, data, { entry, seed })) as never);
}

/** The kinds of model that go by a name, or that a user's own may be. */
async function kindsOf(entry: ModelEntry): Promise<readonly ModelKind[]> {
  if (entry.module ?? entry.live) {
    const exported = await exportOf(entry);
    return isDefined(exported) ? [exported.kind] : ['classifier', 'table-detector'];
  }
  findModel(TRAINABLE, entry.name);
  return MODELS.filter(({ definition }) => definition.name === entry.name).map(({ kind }) => kind);
}

/** The kind of model to train, out of the `kinds` that go by the name asked for, and the data as its task takes it. */
async function chooseTraining(
  { sources, detector, ...spec }: Omit<TrainingRequest, 'seed'>,
  kinds: readonly ModelKind[],
): Promise<{ kind: ModelKind; spec: DatasetSpec }> {
  const [source] = sources;
  const named = sources.length > 1 ? undefined : asTraces({ ...spec, source });
  if (named) return { kind: 'trace-detector', spec: named };
  const { looksLikeTraces } = await import('../data/traces/read.js');
  const tableKinds = kinds.filter((kind) => kind !== 'trace-detector');
  if (
    tableKinds.length < kinds.length &&
    (tableKinds.length === 0 ||
      (spec.traceFormat ?? spec.call ?? spec.process) !== undefined ||
      (await looksLikeTraces(source)))
  ) {
    if (isCataloguedTable(source)) throw new UserError(`${source} is a table, where traces are needed.`);
    return { kind: 'trace-detector', spec: { ...spec, self: [...sources] } };
  }
  if (sources.length > 1) throw new UserError(`A model trains on one table, not on ${sources.length} files.`);
  const isDetector = detector || (kinds.includes('table-detector') && !kinds.includes('classifier'));
  return { kind: isDetector ? 'table-detector' : 'classifier', spec: { ...spec, source } };
}
