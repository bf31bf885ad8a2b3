import { basename } from 'node:path';
import type { ModelKind } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { expandGroup } from '../data/catalog/groups.js';
import { buildModel, type ModelSource } from '../experiment/job.js';
import { sourcesOf } from '../experiment/plan-models.js';
import type { ModelSpec } from '../experiment/spec.js';
import { exportOf, isDefined } from '../experiment/user-model.js';
import { findModel, MODELS } from '../models/registry.js';
import { chooseTraining, type TrainingData, taskOf } from '../tasks/registry.js';
import { type FittedModel, type Model, randomOf, type Training } from '../tasks/task.js';

export interface TrainingRequest extends TrainingData {
  /** As in a comparison. By default, the model that leads its line-up. */
  model?: ModelSpec['name'];
  seed: number;
  /** How many cores may share a large fit; all of them by default. */
  jobs?: number;
}

const TRAINABLE = ['classifier', 'table-detector', 'trace-detector'] as const;

/** Fits a model on all the data, exactly as a comparison would to test it on other data. */
export async function trainModel(
  { model: named, seed, jobs, sources: given, ...data }: TrainingRequest,
  note: (text: string) => void,
): Promise<FittedModel> {
  const sources: string[] = [];
  for (const source of given) sources.push(...((await expandGroup(source, note))?.sources ?? [source]));
  const [asked] = named === undefined ? [] : await sourcesOf({ name: named });
  const { kind, spec } = await chooseTraining({ ...data, sources }, asked ? await kindsOf(asked) : TRAINABLE);
  const training = await (await taskOf(kind)).loadTraining?.(spec);
  if (!training) throw new UserError(`A ${kind} cannot be trained apart from its data.`);
  const { lineUp, notes } = training;
  const [source] = asked ? [asked] : await sourcesOf({ name: lineUp.models[0], params: lineUp.params });
  if (!asked && lineUp.note) notes.push(lineUp.note);
  const model = await buildModel(source, kind);
  try {
    const fitted = (await fitShared(training, model, source, seed, jobs)) ?? training.fit(model, randomOf(model, seed));
    // Its name alone could be that of a built-in model, which would then answer in its place.
    if (source.module) Object.assign(fitted.snapshot, { module: basename(source.module.path) });
    return fitted;
  } finally {
    note(notes.join('\n  '));
  }
}

/** Undefined where one process does as well. */
async function fitShared(
  { data }: Training,
  model: Model,
  source: ModelSource,
  seed: number,
  jobs: number | undefined,
): Promise<FittedModel | undefined> {
  const fitsInPieces = 'fitsInPieces' in model.definition && model.definition.fitsInPieces;
  if (!data || source.module || source.live || !fitsInPieces || !('restore' in model)) return;
  const { countMembers, fitTogether } = await import('../experiment/executors/shared-fit.js');
  const members = countMembers(data, jobs);
  if (members < 2) return;
  return model.restore((await fitTogether(members, data, source, seed)) as never);
}

/** The kinds of model that go by a name, or that a user's own may be. */
async function kindsOf(source: ModelSource): Promise<readonly ModelKind[]> {
  if (source.module ?? source.live) {
    const exported = await exportOf(source);
    return isDefined(exported) ? [exported.kind] : ['classifier', 'table-detector'];
  }
  findModel(TRAINABLE, source.name);
  return MODELS.filter(({ definition }) => definition.name === source.name).map(({ kind }) => kind);
}
