/** A user's own model: what a module exports by default, or what a program hands over. */
import { isUserError, UserError } from '../core/errors.js';
import type { ModelFactory } from '../models/registry.js';
import type { Model, ModelEntry, Task } from '../tasks/task.js';
import { importDefault } from './user-module.js';

/** The result of `defineClassifier` or a sibling, with or without its parameters set. */
export function isDefined(exported: unknown): exported is ModelFactory | Model {
  const { definition, kind } = (exported ?? {}) as Partial<Model>;
  return definition !== undefined && kind !== undefined;
}

export async function exportOf({ module, live }: ModelEntry, query?: string): Promise<unknown> {
  return module ? importDefault(module.path, query) : live;
}

/** Wraps a plain model if need be, and checks that `task` can use its kind. */
export function asDefined(exported: unknown, task: Task): ModelFactory | Model {
  const defined = isDefined(exported) ? exported : task.adopt(exported);
  if (task.modelKinds.includes(defined.kind)) return defined;
  throw new UserError(`It is a ${defined.kind}, not a ${task.modelKinds.join(' or ')}.`);
}

export async function buildUserModel(entry: ModelEntry, task: Task, query?: string): Promise<Model> {
  const { name, given, live } = entry;
  const exported = await exportOf(entry, query);
  try {
    // A module is loaded anew for each job, but what a program hands over is not.
    if (typeof live === 'object' && !isDefined(live))
      throw new UserError(
        'A single model object would be shared by all folds, and could remember earlier ones. Give a class or a function that makes a new one.',
      );
    if (isDefined(exported) && 'snapshot' in exported)
      throw new UserError('It is already fitted. Give the model as it was before fit.');
    const defined = asDefined(exported, task);
    if (typeof defined === 'function') return defined(given);
    const [key] = Object.keys(given);
    if (key !== undefined) throw new UserError(`Its parameters are already set, so it cannot take ${key}.`);
    return defined;
  } catch (error) {
    throw isUserError(error) ? new UserError(`${name}: ${error.message}`) : error;
  }
}
