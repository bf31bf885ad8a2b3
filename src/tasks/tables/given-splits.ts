/** A folds file: one fold number a row, or lines that name their rows, as `--out` writes them. */
import { statSync } from 'node:fs';
import { gather } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Table } from '../../core/table.js';
import { readLines } from '../../data/input.js';
import { readFolds } from '../../data/tables/load.js';
import { parseNumber } from '../../data/tables/numbers.js';
import { openSheet } from '../../data/tables/open.js';
import { errorAt, matchNames, namesOf, quote } from '../../data/tables/sheet.js';
import { makeSplit, type SplitPlan, type SplitRecipe, TRAINING_ONLY } from '../../evaluation/protocols.js';
import { earliestOf } from '../../evaluation/splits.js';

/** Either each row's fold, or an explicit list of splits. */
export interface GivenSplits {
  folds?: Int32Array;
  listed?: SplitPlan;
}

interface SplitLine {
  line: number;
  repeat: number;
  fold: number;
  /** As the file numbers it. */
  row: number;
  trains: boolean;
}

/** A title or comments may come before the header. */
const OPENING_LINES = 20;

type Listed = Extract<SplitRecipe, { type: 'rows' }>;

export async function readGivenSplits(path: string, table: Table): Promise<GivenSplits> {
  if (await namesRows(path)) return splitsOf(await readLinesOf(path), table, path);
  const folds = await readFolds(path);
  if (folds.length !== table.rows) {
    throw new UserError(`${path} has ${folds.length} fold numbers, but ${table.name} has ${table.rows} rows.`);
  }
  return { folds };
}

/** A pipe cannot be read twice, so it is taken for one fold number a row. */
async function namesRows(path: string): Promise<boolean> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  for await (const lines of readLines(path)) {
    return lines.slice(0, OPENING_LINES).some(isHeader);
  }
  return false;
}

function isHeader(header: string): boolean {
  const names = header
    .toLowerCase()
    .split(/[,;\t]/)
    .map((name) => name.replace(/\W/g, ''));
  return !header.startsWith('#') && names.includes('row') && names.includes('fold');
}

async function readLinesOf(path: string): Promise<SplitLine[]> {
  const sheet = await openSheet(path, { expectedNames: ['row', 'fold'] });
  try {
    const { file, fields } = sheet;
    const [repeat, fold, row, set] = matchNames(['repeat', 'fold', 'row', 'set'], namesOf(fields));
    const lines: SplitLine[] = [];
    for await (const batch of sheet.batches) {
      for (const { line, cells } of batch) {
        const refuse = (at: number, problem: string) =>
          errorAt(file, line, `${quote(cells[at])} ${problem}`, fields[at].name);
        const whole = (at: number, least: number, most: number) => {
          const value = at < 0 ? 0 : parseNumber(cells[at].trim(), fields[at].decimal);
          if (Number.isInteger(value) && value >= least && value <= most) return value;
          throw refuse(at, `is not a whole number from ${least} to ${most}.`);
        };
        const side = set < 0 ? 'test' : cells[set].trim().toLowerCase();
        if (side !== 'test' && side !== 'train') throw refuse(set, 'is neither train nor test.');
        lines.push({
          line,
          repeat: whole(repeat, 0, LIMITS.jobs),
          fold: whole(fold, TRAINING_ONLY, LIMITS.jobs),
          row: whole(row, 0, LIMITS.rows),
          trains: side === 'train',
        });
      }
      checkLimit('rows', lines.length, `or more lines in ${file}`);
    }
    return lines;
  } finally {
    await sheet.close();
  }
}

function splitsOf(lines: readonly SplitLine[], table: Table, file: string): GivenSplits {
  const first = lines.some(({ row }) => row === 0) ? 0 : 1;
  const places = table.sourceRows && new Map(Array.from(table.sourceRows, (row, place) => [row, place]));
  const splits = new Map<string, Listed>();
  const folds = new Int32Array(table.rows);
  const linesOfRow = new Int32Array(table.rows);
  for (const { line, repeat, fold, row: number, trains } of lines) {
    const row = places ? places.get(number - first) : number - first;
    if (row === undefined || row >= table.rows)
      throw errorAt(file, line, `${table.name} has no labelled row ${number}.`);
    folds[row] = fold;
    linesOfRow[row]++;
    if (fold === TRAINING_ONLY) continue;
    const split = splits.get(`${repeat} ${fold}`) ?? { type: 'rows', repeat, fold, test: [] };
    splits.set(`${repeat} ${fold}`, split);
    if (trains) split.train ??= [];
    (trains ? split.train : split.test)?.push(row);
  }
  const recipes = [...splits.values()].sort((a, b) => a.repeat - b.repeat || a.fold - b.fold);
  if (recipes.length === 0) throw new UserError(`${file} tests no row.`);
  const listsTraining = recipes.some(({ train }) => train);
  const repeats = new Set(recipes.map(({ repeat }) => repeat)).size;
  if (!listsTraining && repeats === 1 && recipes.length > 1 && linesOfRow.includes(0)) {
    const row = linesOfRow.indexOf(0);
    const number = (table.sourceRows?.[row] ?? row) + first;
    throw new UserError(`${file} has no line for row ${number}. A row that is never tested has fold -1.`);
  }
  if (!listsTraining && repeats === 1 && linesOfRow.every((count) => count === 1)) return { folds };
  checkLimit('jobs', recipes.length, 'splits');
  for (const recipe of recipes) {
    recipe.test.sort((a, b) => a - b);
    const problem = faultOf(recipe, table);
    if (problem) throw new UserError(`${file}: fold ${recipe.fold} of repeat ${recipe.repeat} ${problem}.`);
  }
  const description = `${recipes.length} given split${recipes.length > 1 ? 's' : ''}${repeats > 1 ? ` in ${repeats} repeats` : ''}`;
  return { listed: { recipes, description, poolsPredictions: recipes.length >= repeats * table.rows, notes: [] } };
}

/** Why a split is invalid, as when test rows leak into training. Undefined if it is valid. */
function faultOf(recipe: Listed, table: Table): string | undefined {
  const { groups, times, timing } = table;
  const { train, test } = makeSplit(table, recipe, 0);
  if (train.length === 0 || test.length === 0) return `has no row to ${test.length ? 'train' : 'test'} on`;
  if (new Set(recipe.test).size < recipe.test.length) return 'tests a row twice';
  const tested = new Set(test.map((row) => groups?.[row] ?? row));
  if (train.some((row) => tested.has(groups?.[row] ?? row)))
    return `trains on a ${groups ? 'group' : 'row'} that it tests`;
  if (!times) return undefined;
  const start = earliestOf(gather(times, test));
  if (train.some((row) => times[row] > start)) return 'trains on rows later than those that it tests';
  return train.some((row) => times[row] + (timing?.gap ?? 0) > start)
    ? 'trains on rows within the gap before those that it tests'
    : undefined;
}
