import { readFile, realpath } from 'node:fs/promises';
import { messageOf, UserError } from '../core/errors.js';
import { save } from './model-file.js';
import type { FittedModel } from './trainer.js';

/** Waits for longer than the ten seconds after which the lock of a killed process is taken over. */
const LOCK_RETRIES = { retries: 200, minTimeout: 20, maxTimeout: 200 };

/**
 * Saves to `output` the model that `update` makes from the one at `input`. Where these are one file, no other update is
 * lost: if the file has changed meanwhile, `update` runs again. The lock is held only to compare and write, as a long fit
 * could not keep it fresh.
 */
export async function updateModel<Model extends FittedModel>(
  input: string,
  output: string,
  update: () => Promise<Model>,
): Promise<Model> {
  // Whatever is wrong with a path is reported when it is read or written.
  const [source, target] = await Promise.all([input, output].map((path) => realpath(path).catch(() => undefined)));
  for (;;) {
    const before = source === target ? await readFile(input).catch(() => undefined) : undefined;
    const model = await update();
    const release = before && (await lock(output));
    try {
      if (before && !before.equals(await readFile(input))) continue;
      await save(model, output);
      return model;
    } finally {
      await release?.();
    }
  }
}

async function lock(path: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  return lockfile.lock(path, { retries: LOCK_RETRIES }).catch((error) => {
    throw new UserError(`Cannot write ${path}: ${messageOf(error)}.`, { cause: error });
  });
}
