import { range } from '../../core/arrays.js';
import { Random } from '../../core/random.js';
import type { Features } from '../../core/table.js';
import { MEASURES } from '../../evaluation/measures/built-in.js';
import { directionOf } from '../../evaluation/measures/descriptions.js';
import { measureAll } from '../../evaluation/measures/evidence.js';
import type { Evidence } from '../../evaluation/measures/measure.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import type { Job } from '../task.js';

/**
 * Permutation importance (Breiman, "Random Forests", 2001), if the job asks for it: for each column, how much worse
 * than `answers` the model does when that column alone is shuffled among the test rows. It takes one prediction pass
 * a column, and every model meets the same shuffles. NaN where the measure is undefined.
 */
export function permutationImportance(
  { importanceBy: key, seed, split }: Pick<Job, 'importanceBy' | 'seed' | 'split'>,
  testing: Features,
  answers: Classified,
  answer: (rows: Features) => Classified,
  evidenceOf: (answers: Classified) => Evidence,
): Float64Array | undefined {
  if (key === undefined) return undefined;
  const measure = MEASURES.filter((one) => one.key === key);
  const merit = (given: Classified) => directionOf(key) * (measureAll(evidenceOf(given), measure)[key] ?? Number.NaN);
  const unshuffled = merit(answers);
  const random = new Random(seed, 'importance', split.repeat, split.fold);
  const { rows, columns, values } = testing;
  const shuffled = { ...testing, values: values.slice() };
  return Float64Array.from(columns, (_, column) => {
    const fill = (sourceOf: (row: number) => number) => {
      for (let row = 0; row < rows; row++)
        shuffled.values[row * columns.length + column] = values[sourceOf(row) * columns.length + column];
    };
    const order = random.shuffle(range(rows));
    fill((row) => order[row]);
    const fall = unshuffled - merit(answer(shuffled));
    fill((row) => row);
    return fall;
  });
}
