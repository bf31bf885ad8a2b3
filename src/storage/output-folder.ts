import { createHash } from 'node:crypto';
import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '../core/errors.js';
import { writeWhole } from './write-whole.js';

/** Holds what `verify` needs. */
export const RECORD_FOLDER = 'record';

export interface OutputFile {
  /** Relative to the output folder. */
  path: string;
  /** In pieces, where it may be too large for one string. */
  content: string | Uint8Array | Iterable<string>;
}

export const piecesOf = ({ content }: OutputFile): Iterable<string | Uint8Array> =>
  typeof content === 'string' || content instanceof Uint8Array ? [content] : content;

/**
 * A receipt is an empty file, named by the hash of an output file's path and content, that shows that aisbench wrote it.
 * It is made first, so a run that is killed or races another still knows its own files. An edited file has no receipt.
 */
function startReceipt(folder: string, path: string) {
  const hash = createHash('sha256').update(`${path}\0`);
  return {
    add: (piece: string | Uint8Array) => hash.update(piece),
    path: () => join(folder, 'store', 'written', hash.digest('hex')),
  };
}

function* withReceipt(folder: string, file: OutputFile): Generator<string | Uint8Array> {
  const receipt = startReceipt(folder, file.path);
  for (const piece of piecesOf(file)) {
    receipt.add(piece);
    yield piece;
  }
  writeFileSync(receipt.path(), '');
}

const PIECE_BYTES = 2 ** 16;

function hasReceipt(folder: string, path: string): boolean {
  const [receipt, piece, file] = [
    startReceipt(folder, path),
    Buffer.alloc(PIECE_BYTES),
    openSync(join(folder, path), 'r'),
  ];
  try {
    for (let read = readSync(file, piece); read > 0; read = readSync(file, piece)) receipt.add(piece.subarray(0, read));
  } finally {
    closeSync(file);
  }
  return existsSync(receipt.path());
}

/** Reads without checking that the file exists, since another run may remove it in between. */
function ownerOf(folder: string, path: string): 'aisbench' | 'user' | 'nobody' {
  try {
    return hasReceipt(folder, path) ? 'aisbench' : 'user';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'nobody' : 'user';
  }
}

export const wroteFile = (folder: string, path: string): boolean => ownerOf(folder, path) === 'aisbench';

/** Makes the folder, and refuses it if writing any of `paths` would replace something of the user's. */
export function checkOutput(folder: string, paths: readonly string[]): void {
  // An unset shell variable gives this, and would fill the current folder.
  if (folder === '') throw new UserError('The name of the output folder is empty. For the current folder, give ".".');
  try {
    mkdirSync(join(folder, 'store', 'written'), { recursive: true });
  } catch (error) {
    throw new UserError(`Cannot use ${folder} as the output folder: ${messageOf(error)}`);
  }
  for (const path of paths) {
    if (ownerOf(folder, path) !== 'user') continue;
    const file = join(folder, path);
    throw new UserError(`${file} was not written by aisbench, or was edited since. Move it, or choose another folder.`);
  }
}

/** Writes each file whole or not at all. */
export function writeOutput(folder: string, files: readonly OutputFile[]): void {
  checkOutput(
    folder,
    files.map(({ path }) => path),
  );
  for (const file of files) {
    mkdirSync(dirname(join(folder, file.path)), { recursive: true });
    writeWhole(join(folder, file.path), withReceipt(folder, file));
  }
}

/** Removes what an earlier run wrote at or in `places` and this one did not, since it would pass for a new result. */
export function removeLeftovers(folder: string, places: readonly string[], current: readonly string[]): void {
  const kept = new Set(current);
  const filesAt = (place: string): string[] =>
    statSync(join(folder, place), { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(join(folder, place), { withFileTypes: true }).flatMap((entry) =>
          entry.isDirectory() ? filesAt(`${place}/${entry.name}`) : `${place}/${entry.name}`,
        )
      : [place];
  for (const path of places.flatMap(filesAt)) {
    if (!kept.has(path) && wroteFile(folder, path)) rmSync(join(folder, path), { force: true });
  }
}

const unfinishedPath = (folder: string): string => join(folder, 'store', 'unfinished');

/** Marks the folder's last run as unfinished, until the function that this returns is called. */
export function beginRun(folder: string): () => void {
  writeFileSync(unfinishedPath(folder), '');
  return () => rmSync(unfinishedPath(folder), { force: true });
}

/** A stored job is keyed by the code that ran it, so after an upgrade every job runs again. */
export const HOW_TO_RESUME = 'Run it again: jobs that this version of aisbench finished are reused.';

export function isUnfinished(folder: string): boolean {
  return existsSync(unfinishedPath(folder));
}
