/** The default classifiers on counts of words: a small file that is large once its zeros are written out. */
import { Random } from '../../dist/core/random.js';
import { CLASSIFIER_LINE_UP } from '../../dist/tasks/tables/classification.js';
import type { Case } from '../case.js';
import { sized } from '../options.js';
import { MEGABYTE, memory, time } from '../page/figures.js';
import { command } from '../run/ours.js';
import { textFile } from '../run/scratch.js';

const [ROWS, WORDS, CLASSES] = [sized(2000, 100), sized(15_000, 300), 4];
const WORDS_IN_A_ROW = 80;
/** The share of a row's words that come from its class's own ranking of the vocabulary. */
const TOPICAL = 0.2;
const [MOST_SECONDS, MOST_BYTES] = [10, 600 * MEGABYTE];

function* arffLines(): Generator<string> {
  const random = new Random('bench words');
  yield '@relation words';
  for (let word = 0; word < WORDS; word++) yield `@attribute w${word} numeric`;
  yield `@attribute class {${Array.from({ length: CLASSES }, (_, label) => `c${label}`)}}\n@data`;
  for (let row = 0; row < ROWS; row++) {
    const label = row % CLASSES;
    const counts = new Map<number, number>();
    for (let drawn = 0; drawn < WORDS_IN_A_ROW; drawn++) {
      const rank = Math.floor(WORDS * random.next() ** 4);
      const word = (rank + (random.chance(TOPICAL) ? Math.floor(((label + 1) * WORDS) / (CLASSES + 1)) : 0)) % WORDS;
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const cells = [...counts].sort(([a], [b]) => a - b).map(([word, count]) => `${word} ${count}`);
    yield `{${cells},${WORDS} c${label}}`;
  }
}

export const SPARSE_CASES = CLASSIFIER_LINE_UP.map(
  (model): Case => ({
    section: 'sparse',
    name: `${model} on a sparse 2,000 x 15,000 ARFF`,
    target: {
      goal: `${time(MOST_SECONDS)}, ${memory(MOST_BYTES)} for one split`,
      check: ({ ours: { seconds, peakBytes } }) => ({
        measured: `${time(seconds)}, ${memory(peakBytes)}`,
        met: seconds <= MOST_SECONDS && (peakBytes ?? 0) <= MOST_BYTES,
      }),
    },
    async measure() {
      const file = await textFile('words.arff', arffLines);
      return { ours: await command(['compare', file, '-m', model, '--holdout', 0.1, '--jobs', 1], { cap: 120 }) };
    },
  }),
);
