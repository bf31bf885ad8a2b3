import { readFile } from 'node:fs/promises';
import { isUserError, messageOf, UserError } from '../core/errors.js';
import { checkPath } from '../core/options.js';
import { MODELS } from '../models/registry.js';
import type { Label, Rows } from '../preprocess/rows.js';
import { MODEL_FORMAT } from '../storage/formats.js';
import { pack, unpack } from '../storage/stored.js';
import { writeWhole } from '../storage/write-whole.js';
import { taskOf } from '../tasks/registry.js';
import type { FittedModel } from './trainer.js';
import { TRAINABLE, trainerOf } from './trainers.js';

type Snapshot = FittedModel['snapshot'];

type StoredModel = Snapshot & {
  /** The file name of the user's module that `aisbench train` fitted. */
  module?: string;
};

type Traces = Parameters<Extract<FittedModel, { kind: 'trace-detector' }>['predict']>[0];

/** A model of any kind. `predict` and `score` can be called as it is; check `kind` for their exact types. */
export type LoadedModel = FittedModel & {
  predict(input: Rows | Traces): Label[];
  score(input: Rows | Traces): number[] | number[][];
};

/** What is needed of a model's factory. */
interface Restorer {
  kind: string;
  definition: { name: string };
  restore(snapshot: never): FittedModel;
}

/**
 * Writes a fitted model as JSON, whole or not at all.
 * @example await save(airs2().fit(await loadTable('iris')), 'iris-model.json');
 */
export async function save(model: FittedModel, path: string): Promise<void> {
  if (!model?.snapshot) throw new UserError('Only a fitted model can be saved: call fit first.');
  checkPath('save', path, 'the path of the file to write');
  const text = packModel(model);
  try {
    writeWhole(path, text, true);
  } catch (error) {
    if (isUserError(error)) throw error;
    // The system's message names the draft, not the user's file.
    throw new UserError(`Cannot write ${path}: ${messageOf(error).replace(/, \w+ '.*/, '')}.`, { cause: error });
  }
}

function packModel({ snapshot }: FittedModel): string {
  try {
    return pack(MODEL_FORMAT, snapshot);
  } catch (error) {
    if (isUserError(error)) throw error;
    throw new UserError(`This ${snapshot.name} model is too large for a model file, which holds up to 500 MB.`, {
      cause: error,
    });
  }
}

/**
 * Reads a model that `save` or `aisbench train` wrote. A model file is only data, so a model of your own needs its
 * code passed in: what its module exports. `kind` tells the three kinds of model apart.
 * @example
 * const model = await load('iris-model.json');
 * model.predict([[5.1, 3.5, 1.4, 0.2]]);
 */
export async function load(path: string, own?: object): Promise<LoadedModel> {
  const text = await readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    throw new UserError(
      error.code === 'ENOENT' ? `There is no model file ${path}.` : `Cannot read ${path}: ${messageOf(error)}`,
    );
  });
  return restore((unpack(MODEL_FORMAT, text, path) ?? {}) as StoredModel, path, own);
}

/** @internal The model that a file holds, from its unpacked contents. */
export async function restore(stored: StoredModel, path: string, own?: object): Promise<LoadedModel> {
  if (typeof stored.name !== 'string' || !TRAINABLE.includes(stored.kind))
    throw new UserError(`${path} holds no model.`);
  const trainer = await trainerOf(stored.kind);
  const restorer = own ? await ownRestorer(own, stored, path) : builtInRestorer(stored, path);
  try {
    const model = restorer.restore(stored as never);
    trainer.tryOut(model);
    return model as LoadedModel;
  } catch (error) {
    throw new UserError(`${path} does not hold a whole ${stored.name} model: ${messageOf(error)}`);
  }
}

function builtInRestorer({ kind, name, module }: StoredModel, path: string): Restorer {
  const found = MODELS.find((model) => model.kind === kind && model.definition.name === name);
  if (found && module === undefined) return found as Restorer;
  throw new UserError(
    `${path} holds a model of your own${module === undefined ? `, ${name}` : ` from ${module}`}, and a model file runs no code. Name its module with --allow-model, or pass what that exports to load.`,
  );
}

async function ownRestorer(own: object, { kind, name }: StoredModel, path: string): Promise<Restorer> {
  if (typeof own === 'string') throw new UserError('load takes what your module exports, not its path.');
  const { asDefined, isDefined } = await import('../experiment/user-model.js');
  const defined = isDefined(own) ? own : asDefined(own, await taskOf(kind));
  if (defined.kind === kind && defined.definition.name === name) return defined as Restorer;
  throw new UserError(`${path} holds the ${kind} ${name}, not the ${defined.kind} ${defined.definition.name}.`);
}
