import { mean } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { choice } from '../../core/params.js';
import { findSizeColumns } from '../../core/table.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { classPriors } from './class-scores.js';

const sizeOf = (values: Float64Array, start: number, parts: readonly number[]): number =>
  parts.reduce((total, column) => total + values[start + column], 0);

export const size = defineClassifier({
  name: 'size',
  summary: 'Ranks modules by their lines of code alone, and flags the first half',
  citation: 'Zhou et al., How Far We Have Progressed in the Journey? An Examination of Cross-Project Defect Prediction',
  baseline: true,
  ranksByEffort: true,
  params: {
    first: choice({
      summary: 'which modules are most suspect',
      default: 'largest',
      choices: ['largest', 'smallest'],
      tune: ['largest', 'smallest'],
    }),
  },
  space: { scale: 'none', nominal: 'codes' },
  fit(training, { first }) {
    const { rows, width, values, columns, positive } = training;
    const parts = findSizeColumns(columns);
    if (parts.length === 0)
      throw new UserError(
        'size needs a numeric column of lines of code, named like loc or with --effort. A saved model needs it as a feature.',
      );
    const sizes = Float64Array.from({ length: rows }, (_, row) => sizeOf(values, row * width, parts)).sort();
    const median = (sizes[(rows - 1) >> 1] + sizes[rows >> 1]) / 2;
    const spread = mean(sizes.map((lines) => Math.abs(lines - median))) || 1;
    const otherShares = classPriors(training).map((prior, _, priors) => prior / (1 - priors[positive]));
    return { parts, median, spread, direction: first === 'largest' ? 1 : -1, positive, otherShares };
  },
  scorer:
    ({ parts, median, spread, direction, positive, otherShares }) =>
    ({ rows, width, values }) => {
      const classCount = otherShares.length;
      const scores = new Float64Array(rows * classCount);
      for (let row = 0; row < rows; row++) {
        // Strictly monotone, so that sizes beyond the training range keep their order.
        const lead = direction * (sizeOf(values, row * width, parts) - median);
        const suspicion = (1 + lead / (Math.abs(lead) + spread)) / 2;
        for (let label = 0; label < classCount; label++) {
          scores[row * classCount + label] = label === positive ? suspicion : (1 - suspicion) * otherShares[label];
        }
      }
      return scores;
    },
});
