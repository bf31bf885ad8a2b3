/** Proper scoring rules: they are least when the scores are the true probabilities. */
import { ratio } from '../confusion.js';
import { type EvidenceWith, measure } from './measure.js';

/** A user's model, or a file of predictions, may give margins or votes. Rounding in a file is allowed for. */
export function areProbabilities(probabilities: Float64Array, classes: number): boolean {
  for (let start = 0; start < probabilities.length; start += classes) {
    let total = 0;
    for (let at = start; at < start + classes; at++) total += probabilities[at] < 0 ? Infinity : probabilities[at];
    if (Math.abs(total - 1) > 0.01 * classes) return false;
  }
  return true;
}

/** A probability of 0 for the true class would make the loss infinite, so `floor` is the least that counts. */
export function meanLogLoss(evidence: EvidenceWith<'actual' | 'probabilities'>, floor: number): number | null {
  const { actual, probabilities, outcomes } = evidence;
  let total = 0;
  for (let row = 0; row < actual.length; row++) {
    total -= Math.log(Math.max(probabilities[row * outcomes.length + actual[row]], floor));
  }
  return ratio(total, actual.length);
}

export const logLoss = measure({
  key: 'logLoss',
  heading: 'Log loss',
  explanation: "The mean of -ln of the true class's probability, floored at 1e-15. It punishes confident mistakes.",
  lowerIsBetter: true,
  range: [0, null],
  needs: ['actual', 'probabilities'],
  compute: (evidence) => meanLogLoss(evidence, 1e-15),
});

export const brier = measure({
  key: 'brier',
  heading: 'Brier score',
  explanation:
    "The mean squared error of the positive class's probability. With more than two classes, summed over classes.",
  lowerIsBetter: true,
  range: [0, 2],
  needs: ['actual', 'probabilities'],
  compute(evidence) {
    const {
      actual,
      probabilities,
      outcomes: { length: classes },
    } = evidence;
    let total = 0;
    for (let row = 0; row < actual.length; row++) {
      for (let label = 0; label < classes; label++) {
        total += (probabilities[row * classes + label] - Number(label === actual[row])) ** 2;
      }
    }
    return ratio(classes === 2 ? total / 2 : total, actual.length);
  },
});
