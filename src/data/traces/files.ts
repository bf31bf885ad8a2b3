import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { inputName, peek, readLines, splitLines } from '../input.js';
import type { ProcessId } from './sink.js';

/** What file managers, archivers and authors leave beside the traces. */
const CLUTTER = /^(?:\.|__MACOSX$|readme|licen[cs]e|thumbs\.db$|desktop\.ini$)|~$/i;
const SIDECAR = /\.(?:json|res|pcap|scap)$/;
/** LID-DS 2019 lists a scenario's recordings in this file, under this header. */
const [RUN_LIST, RUN_LIST_HEADER] = ['runs.csv', /^image_name, ?scenario_name/];
const HEAD_LINES = 200;
const HEAD_BATCHES = 4;

export async function isFolder(path: string): Promise<boolean> {
  // Whatever is wrong with the path is reported when it is read.
  return path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory() === true;
}

/** The path itself, or every file below a folder, in the order of their names. */
export async function filesAt(path: string): Promise<string[]> {
  if (!(await isFolder(path))) return [path];
  const files = await filesBelow(path);
  if (files.length === 0) throw new UserError(`${path}: the folder holds no trace files.`);
  return files;
}

async function filesBelow(folder: string): Promise<string[]> {
  const all = await readdir(folder, { withFileTypes: true });
  const names = new Set(all.map(({ name }) => name));
  // A recording of LID-DS has its calls in NAME.sc, beside its packets, resources and description.
  const isSidecar = (name: string): boolean => SIDECAR.test(name) && names.has(name.replace(SIDECAR, '.sc'));
  const entries = all.filter(({ name }) => !CLUTTER.test(name) && !isSidecar(name));
  const files: string[][] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.name === RUN_LIST && RUN_LIST_HEADER.test((await headOf(path))[0])) continue;
    files.push(entry.isDirectory() ? await filesBelow(path) : [path]);
  }
  return files.flat();
}

export const isZip = (path: string): boolean => /\.zip$/i.test(path);
const holdsCalls = ({ name }: { name: string }): boolean => name.endsWith('.sc') && !name.startsWith('__MACOSX');

async function openArchive(path: string) {
  const { openZip } = await import('../zip.js');
  return openZip(path, path);
}

/** LID-DS 2021 packs each recording as a zip file. */
export async function isZippedRecording(path: string): Promise<boolean> {
  const { members, close } = await openArchive(path);
  close();
  return members.some(holdsCalls);
}

async function* zippedLines(path: string): AsyncGenerator<string[]> {
  const { members, close } = await openArchive(path);
  try {
    const recordings = members.filter(holdsCalls);
    if (recordings.length !== 1) {
      throw new UserError(`${path} is not one recording of LID-DS, with its calls in a .sc file. Unpack it first.`);
    }
    yield* splitLines(recordings[0].bytes(), path);
  } finally {
    close();
  }
}

/** One run that was recorded in a file for each process. */
export interface ProcessFiles {
  /** That of the first process. */
  path: string;
  /** By process ID. */
  files: ReadonlyMap<ProcessId, string>;
  /** Those of all files in order of time, each behind its process's ID. */
  lines(): AsyncGenerator<string[]>;
}

export type TraceInput = string | ProcessFiles;

export interface OpenFile {
  name: string;
  /** If the lines are those of `ProcessFiles`. */
  files?: ProcessFiles['files'];
  /** Enough of the opening lines to tell the format. */
  head: string[];
  /** All lines, the opening ones included. */
  batches: AsyncGenerator<string[]>;
}

/** Reads batches of lines into the head until they are enough. */
export async function peekAt(input: TraceInput, isEnough: (head: string[][]) => boolean): Promise<OpenFile> {
  const isPath = typeof input === 'string';
  const lines = !isPath ? input.lines() : isZip(input) ? zippedLines(input) : readLines(input);
  const [head, batches] = await peek(lines, isEnough);
  return {
    name: inputName(isPath ? input : input.path),
    files: isPath ? undefined : input.files,
    head: head.flat(),
    batches,
  };
}

export async function openFile(input: TraceInput): Promise<OpenFile> {
  const file = await peekAt(input, (head) => head.length >= HEAD_BATCHES || head.flat().length >= HEAD_LINES);
  return { ...file, head: file.head.slice(0, 10 * HEAD_LINES) };
}

export async function headOf(path: string): Promise<string[]> {
  const file = await openFile(path);
  await closeFile(file);
  return file.head;
}

/** Closes a file that may not have been read. A generator cleans up only once it has started. */
export async function closeFile({ batches }: Pick<OpenFile, 'batches'>): Promise<void> {
  await batches.next();
  await batches.return(undefined);
}
