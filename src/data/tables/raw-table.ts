import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { isMissing } from '../cell-policy.js';
import { applyProfile } from './apply-profile.js';
import { RawColumn, type RawTable } from './cells.js';
import { openSheet } from './open.js';
import type { TableOptions } from './options.js';
import { isOutcomeName, mayNameRows, mentionsKind } from './roles/names.js';
import {
  checkSize,
  type Field,
  findField,
  matchNames,
  namesOf,
  type Sheet,
  type SheetRow,
  type SparseRow,
} from './sheet.js';

/** `first` is a table whose columns this one should share. */
export async function readRawTable(source: string, options: TableOptions, first?: RawTable): Promise<RawTable> {
  const sheet = await openSheet(source, { ...options, expectedNames: first && namesOf(first.fields) });
  const { file, fields, notes, name, cautions } = sheet;
  const columns = emptyColumns(sheet, options, first);
  const rows = await fill(columns, sheet).finally(sheet.close);
  if (rows === 0) throw new UserError(`${file} has no rows of data.`);
  for (const [at, cells] of columns.entries()) cells.end(rows, sheet.sparse?.omitted[at]);
  const table = { file, name, fields, notes, cautions, rows, columns };
  return { ...table, profile: applyProfile(table, options) };
}

/** Gives the number of rows. */
async function fill(columns: RawColumn[], sheet: Sheet): Promise<number> {
  const { typed, sparse, batches } = sheet;
  for (const cells of columns) cells.reserve(typed?.rows ?? sheet.likelyRows ?? 0);
  if (typed) {
    for await (const { runs } of typed.blocks) {
      for await (const { column, values } of runs) columns[column].addValues(values);
    }
    return typed.rows;
  }
  let rows = 0;
  let waiting: SheetRow[] = [];
  const largeFrom = Math.min(LIMITS.rows, LIMITS.values / columns.length) / 40;
  for await (const batch of sparse?.batches ?? batches) {
    if (rows <= largeFrom && rows + batch.length > largeFrom) await checkWholeFile(sheet, batch[0].line - rows);
    checkSize(sheet, rows + batch.length);
    if (sparse) {
      for (const [place, { cells, line, columns: places }] of (batch as SparseRow[]).entries()) {
        for (let at = 0; at < cells.length; at++) columns[places?.[at] ?? at].addAt(rows + place, cells[at], line);
      }
    } else {
      waiting = waiting.concat(batch);
      if (waiting.length >= BLOCK_ROWS) addRows(columns, waiting.splice(0));
    }
    rows += batch.length;
  }
  addRows(columns, waiting);
  return rows;
}

/** A column takes at least this many cells in turn. Row by row, a wide table would miss the cache at every cell. */
const BLOCK_ROWS = 32;

function addRows(columns: RawColumn[], rows: SheetRow[]): void {
  for (const [at, cells] of columns.entries()) cells.addFrom(rows, at);
}

/** A file is read once, so what a column must remember for any role that it may get is settled now. */
function emptyColumns({ file, fields }: Sheet, options: TableOptions, first?: RawTable): RawColumn[] {
  const positionOf = (name?: string): number => (name === undefined ? -1 : findField(fields, name));
  const nominal = new Set(options.nominal?.map(positionOf));
  const [target, group, time] = [options.target, options.group, options.time].map(positionOf);
  const namesakes = first ? matchNames(namesOf(fields), namesOf(first.fields)) : [];
  return fields.map((field, index) => {
    const style = { ...options, ...followFirst(field, first?.columns[namesakes[index]], options) };
    const isText = nominal.has(index) || index === group || (field.declared ?? 'numeric') !== 'numeric';
    const cells = new RawColumn(field, file, isText, index === group ? LIMITS.rows : LIMITS.categories, style);
    if (index === time || mayNameRows(field.name)) cells.texts = [];
    const mayBeTarget = index === fields.length - 1 || mentionsKind(field.name) || isOutcomeName(field.name);
    if (target >= 0 ? index === target : mayBeTarget || field.role === 'target') cells.paddedNumbers = new Map();
    return cells;
  });
}

/** The first file says what is a number, a category or missing in the later ones, as it does for a model trained on it. */
function followFirst(field: Field, first: RawColumn | undefined, { notMissing = [] }: TableOptions): TableOptions {
  if (first?.field.declared === 'nominal') {
    return { notMissing: [...notMissing, ...first.words.map(({ text }) => text).filter(isMissing)] };
  }
  if (first && (field.declared === 'nominal' || (field.declared === 'string' && !first.isText)))
    field.declared = undefined;
  return {};
}

/** Counts a large file's lines before its values fill the memory. */
async function checkWholeFile(sheet: Sheet, linesAboveData: number): Promise<void> {
  let rows = 1 - linesAboveData;
  for await (const lines of sheet.rereadLines?.() ?? []) {
    for (const line of lines) if (line.length > 1) rows++;
    checkSize(sheet, rows);
  }
}
