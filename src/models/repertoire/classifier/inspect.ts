/** The model's cells as users see them: the rules first, then one memory cell for each training row. */
import { argMax, concatenate, mean, range } from '../../../core/arrays.js';
import type { Firing } from '../../../core/definitions.js';
import type { FeatureMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import { undoScale } from '../../../preprocess/scale.js';
import { type Ensemble, ensembleScorer, transformRows } from './ensemble.js';
import type { Feature } from './features.js';
import { inNiches } from './kernel-ridge.js';
import { countRules, ruleResponses } from './rules.js';
import { FIRST_KERNEL } from './stacking.js';

const EXPLAINING_CELLS = 5;

/** A rule's label is the class that it helps most. */
export function listCells({ rules, trainingRows, features, width, stacking }: Ensemble) {
  const { conditions, weights } = rules;
  const count = countRules(rules);
  const centres = new Float32Array((count + trainingRows.rows) * width).fill(Number.NaN, 0, count * width);
  centres.set(trainingRows.values, count * width);
  const labels = range(count).map((cell) => {
    const centre = centres.subarray(cell * width, (cell + 1) * width);
    for (let at = conditions.starts[cell]; at < conditions.starts[cell + 1]; at++) {
      placeThreshold(centre, features, conditions.features[at], conditions.centres[at]);
    }
    return argMax(stacking.shares.map((_, label) => weights[label * count + cell]));
  });
  return { count: count + trainingRows.rows, centres, labels: concatenate([labels, trainingRows.labels]) };
}

/** Writes a threshold in its column. One on a contrast is split evenly between two columns; one on a gap is left out. */
function placeThreshold(centre: Float32Array, features: readonly Feature[], feature: number, rank: number): void {
  const { source } = features[feature];
  const value = undoScale(features[feature].rank, rank);
  if (source.kind === 'value') centre[source.column] = value;
  else if (source.kind === 'contrast') {
    const half = (value - (1 - source.sign) / 2) / 2;
    placeThreshold(centre, features, source.first, 0.5 + half);
    placeThreshold(centre, features, source.second, 0.5 - source.sign * half);
  }
}

/** The cells that add most to the winning class's logit by firing. */
export function explainRow(ensemble: Ensemble, row: FeatureMatrix): Firing[] {
  const { rules, memory, trainingRows, stacking } = ensemble;
  const { voters, sharpness, ruleWeight } = stacking;
  const count = countRules(rules);
  const chances = ensembleScorer(ensemble)(row);
  const winner = argMax(chances);
  const support = new Float64Array(count + trainingRows.rows);
  const responses = new Float64Array(support.length);
  // The slope of the logit in one model's vote: the pooled vote enters by its logarithm, and is near the probability.
  const slopeOf = (output: number) =>
    (sharpness / chances[winner]) * (voters.find((voter) => voter.output === output)?.weight ?? 0);

  const { ranks, points } = transformRows(ensemble, row);
  responses.set(withScratch(() => ruleResponses(rules, ranks, range(1)).toArray()));
  for (let cell = 0; cell < count; cell++) {
    const weight = rules.weights[winner * count + cell];
    support[cell] = (ruleWeight + slopeOf(0)) * weight * responses[cell];
  }
  for (const [kernel, ridge] of memory.entries()) {
    inNiches(ridge, trainingRows.points[ridge.space], points[ridge.space], (fired, niche) => {
      const label = niche.classes.indexOf(winner);
      if (label < 0) return;
      const firing = fired.row(0);
      // Memory cells respond broadly and their weights sum to about 0, so only a response above the mean counts.
      const usual = mean(firing);
      for (const [at, response] of firing.entries()) {
        const cell = count + niche.cells[at];
        const weight = niche.weights[label * firing.length + at];
        support[cell] += slopeOf(FIRST_KERNEL + kernel) * weight * Math.max(0, response - usual);
        responses[cell] = Math.max(responses[cell], response);
      }
    });
  }
  const deciding = range(support.length)
    .filter((cell) => support[cell] > 0)
    .sort((a, b) => support[b] - support[a])
    .slice(0, EXPLAINING_CELLS);
  return Array.from(deciding, (cell) => ({ cell, response: responses[cell] })).sort((a, b) => b.response - a.response);
}
