import { existsSync, statSync } from 'node:fs';
import { UnsuitableData, UserError } from '../../core/errors.js';
import { resolveTable, type TableSource } from '../catalog/table-source.js';
import { inputName, readBytes } from '../input.js';
import { readParquetFolder } from './formats/parquet-folder.js';
import { readAnyFormat } from './formats/recognise.js';
import { matchNames, namesOf, quote, type Sheet, type SheetOptions } from './sheet.js';

export interface OpenSheet extends Sheet, Omit<TableSource, 'roles'> {
  /** Lets go of the file, whether or not it was read to its end. */
  close(): Promise<unknown>;
}

/** Opens a path, a catalog name or `-`. */
export async function openSheet(source: string, options: SheetOptions): Promise<OpenSheet> {
  checkEncoding(options.encoding);
  const { roles, notes, ...located } = await resolveTable(source);
  const { path } = located;
  const closers: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  try {
    const [file, isOnDisk] = [inputName(source), path !== '-' && existsSync(path) && statSync(path).isFile()];
    const input = { file, ending: file, bytes: () => readBytes(path), path: isOnDisk ? path : undefined, closers };
    const sheet = (path !== '-' && (await readParquetFolder(path))) || (await readAnyFormat(input, options));
    sheet.notes.push(...notes);
    if (roles) declareRoles(sheet, roles, options);
    return { ...sheet, ...located, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function declareRoles({ file, fields }: Sheet, roles: NonNullable<TableSource['roles']>, options: SheetOptions): void {
  const names = namesOf(fields);
  for (const role of ['aside', 'target'] as const) {
    const wanted = roles[role].flatMap((text) => (names.includes(text) ? text : text.split(',')));
    for (const [at, position] of matchNames(wanted, names).entries()) {
      if (position >= 0) fields[position].role = role;
      else if (role === 'target' && wanted[at] !== '' && options.target === undefined) {
        const problem = `declares the target ${quote(wanted[at])}, but has no such column`;
        throw new UnsuitableData(`${file} ${problem}. Name the target with --target.`);
      }
    }
  }
}

function checkEncoding(encoding: string | undefined): void {
  try {
    if (encoding !== undefined) new TextDecoder(encoding);
  } catch {
    throw new UserError(`Unknown encoding "${encoding}". Usual ones are utf-8, utf-16 and windows-1252.`);
  }
}
