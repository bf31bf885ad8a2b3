import { randomUUID } from 'node:crypto';
import { accessSync, appendFileSync, chmodSync, constants, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../core/errors.js';

/**
 * Writes a file whole or not at all. write-file-atomic is no help here: it ignores a short write, so on a full disk it
 * would put a cut file in place. `flush` also guards against a power cut, at some milliseconds a file.
 *
 * A file that is replaced keeps its mode, and a link to it stays a link.
 */
export function writeWhole(
  path: string,
  content: string | Uint8Array | Generator<string | Uint8Array>,
  flush = false,
): void {
  const draft = draftOf(path, flush);
  try {
    const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
    for (const piece of pieces) draft.append(piece);
    draft.replaceFile();
  } catch (error) {
    draft.discard();
    throw error;
  }
}

/** The same for text that is still being made. */
export async function writeWholeStream(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const draft = draftOf(path);
  try {
    draft.append('');
    for await (const piece of pieces) draft.append(piece);
    draft.replaceFile();
  } catch (error) {
    draft.discard();
    throw error;
  }
}

function draftOf(path: string, flush = false) {
  checkReplaceable(path);
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync(path) : path;
  const draft = join(dirname(target), `.aisbench-${randomUUID()}.tmp`);
  return {
    append: (piece: string | Uint8Array) => appendFileSync(draft, piece, { flush, mode: old?.mode }),
    replaceFile() {
      // The umask may have cleared some of the mode's bits.
      if (old) chmodSync(draft, old.mode);
      renameSync(draft, target);
    },
    discard: () => rmSync(draft, { force: true }),
  };
}

/** A rename needs no permission on the file that it replaces, and root may write any file, so the mode is checked too. */
export function checkReplaceable(path: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (!old) return;
  if (!old.isFile()) throw new UserError(`${path} is not an ordinary file.`);
  if ((old.mode & 0o222) === 0 || !mayWrite(path)) {
    throw new UserError(`${path} is read-only. Choose another name, or make it writable.`);
  }
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
