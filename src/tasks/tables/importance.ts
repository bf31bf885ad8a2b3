/** Permutation importance (Breiman, "Random Forests", 2001). */
import { range } from '../../core/arrays.js';
import { Random } from '../../core/random.js';
import type { Features } from '../../core/table.js';
import { countConfusion } from '../../evaluation/confusion.js';
import { MEASURES } from '../../evaluation/measures/built-in.js';
import { directionOf } from '../../evaluation/measures/descriptions.js';
import { confusionEvidence, measureAll } from '../../evaluation/measures/evidence.js';
import type { Evidence } from '../../evaluation/measures/measure.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import type { Job } from '../task.js';
import { answerShuffled, type ShuffledModel } from './shuffled-answers.js';

/** Of so few columns, a prediction costs little more than an update. */
const FEW_COLUMNS = 16;
/** As many columns are shuffled together as have about this many scores. */
const GROUP_SCORES = 2 ** 22;

/**
 * If the job asks for it: for each column, how much worse than `answers` the model does when that column alone is
 * shuffled among the test rows. Every model meets the same shuffles. NaN where the measure is undefined.
 */
export function permutationImportance(
  { importanceBy: key, seed, split }: Pick<Job, 'importanceBy' | 'seed' | 'split'>,
  testing: Features,
  answers: Classified,
  model: ShuffledModel & { usedColumns: ReadonlySet<number> },
  evidenceOf: (answers: Classified) => Evidence,
): Float64Array | undefined {
  if (key === undefined) return undefined;
  const measure = MEASURES.filter((one) => one.key === key);
  const { confusion, actual, positive } = evidenceOf(answers);
  // A measure that counts classes is spared the sorting of every class's scores.
  const countsClasses = measure.every(({ needs = [] }) => needs.every((need) => need === 'positive'));
  const evidenceFor = (given: Classified) =>
    countsClasses && actual
      ? confusionEvidence(countConfusion(confusion.labels, actual, given.predicted), positive)
      : evidenceOf(given);
  const merit = (given: Classified) => directionOf(key) * (measureAll(evidenceFor(given), measure)[key] ?? Number.NaN);
  const unshuffled = merit(answers);
  const width = testing.columns.length;
  const falls = new Float64Array(width).fill(Number.isNaN(unshuffled) ? unshuffled : 0);
  const answering = width > FEW_COLUMNS ? model : { answer: model.answer };
  const group = Math.max(FEW_COLUMNS, Math.floor(GROUP_SCORES / answers.scores.length));
  const random = new Random(seed, 'importance', split.repeat, split.fold);
  for (let first = 0; first < width; first += group) {
    const shuffles = Array.from(range(Math.min(group, width - first)), (at) => ({
      column: first + at,
      donors: random.shuffle(range(testing.rows)),
    })).filter(({ column }) => model.usedColumns.has(column));
    for (const [at, shuffled] of answerShuffled(testing, answers, answering, shuffles).entries())
      falls[shuffles[at].column] = unshuffled - merit(shuffled);
  }
  return falls;
}
