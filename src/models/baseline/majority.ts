import { defineClassifier } from '../../estimators/classifier.js';
import { classPriors } from './class-scores.js';

export const majority = defineClassifier({
  name: 'majority',
  summary: 'Always the most frequent training class: the floor that any classifier must beat',
  citation: 'Witten and Frank, Data Mining: Practical Machine Learning Tools and Techniques (ZeroR)',
  baseline: true,
  params: {},
  space: { scale: 'none', nominal: 'codes' },
  ignoresRowOrder: true,
  fit: (training) => ({ priors: classPriors(training) }),
  scorer:
    ({ priors }) =>
    ({ rows }) =>
      repeat(priors, rows),
  pathScorer:
    ({ priors }) =>
    ({ paths }) =>
      paths.map(({ ends }) => repeat(priors, ends.length)),
});

function repeat(priors: Float64Array, rows: number): Float64Array {
  const scores = new Float64Array(rows * priors.length);
  for (let row = 0; row < rows; row++) scores.set(priors, row * priors.length);
  return scores;
}
