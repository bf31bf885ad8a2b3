import { UserError } from '../../core/errors.js';
import { inputName } from '../input.js';
import { parseNumber } from './numbers.js';

function foldOf(text: string): number {
  const fold = parseNumber(text);
  return Number.isInteger(fold) && fold >= -1 && fold < 2 ** 31 ? fold : Number.NaN;
}

/** Reads one fold number a row, as written. */
export async function readFolds(path: string): Promise<Int32Array> {
  const { readSingleColumn } = await import('./single-column.js');
  const { values } = await readSingleColumn(path, {
    names: ['fold', 'folds', 'kfold', 'split'],
    read: foldOf,
    problem:
      'is not a fold number. A folds file has one whole number on each line: 0 or more, or -1 for a row that is never tested.',
  });
  if (values.length === 0) throw new UserError(`${inputName(path)} has no fold numbers.`);
  return values;
}
