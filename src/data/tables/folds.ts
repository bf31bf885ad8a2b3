import { UserError } from '../../core/errors.js';
import { inputName, readAllLines } from '../input.js';
import { parseNumber } from './numbers.js';
import { errorAt, quote } from './sheet.js';

/** Reads one fold number a row, as written. Empty lines, `#` comments and a one-word header are skipped. */
export async function readFolds(path: string): Promise<Int32Array> {
  const folds: number[] = [];
  let isFirst = true;
  for (const [index, line] of (await readAllLines(path)).entries()) {
    const cell = line.replace(/["',;]/g, ' ').trim();
    if (cell === '' || /^(#|```)/.test(cell)) continue;
    const fold = parseNumber(cell);
    if (Number.isInteger(fold) && fold >= -1 && fold < 2 ** 31) folds.push(fold);
    else if (!isFirst || !/^\p{L}[\p{L} _-]*$/u.test(cell)) {
      const problem = `${quote(line)} is not a fold number. A folds file has one whole number on each line: 0 or more, or -1 for a row that is never tested.`;
      throw errorAt(inputName(path), index + 1, problem);
    }
    isFirst = false;
  }
  if (folds.length === 0) throw new UserError(`${inputName(path)} has no fold numbers.`);
  return Int32Array.from(folds);
}
