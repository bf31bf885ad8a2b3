/** The population as users see it: the degenerate cells first, then one memory cell for each training row. */
import { argMax, concatenate, mean, range } from '../../../core/arrays.js';
import type { Cells, Firing } from '../../../core/definitions.js';
import type { FeatureMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import { undoScale } from '../../../preprocess/scale.js';
import { respond } from './degenerate-cells.js';
import { inNiches } from './kernel-ridge.js';
import type { Lens } from './lenses.js';
import { type Population, perceive, populationScorer } from './population.js';

const EXPLAINING_CELLS = 5;

/** A degenerate cell's label is the class that its firing helps most. */
export function listCells({ degenerate, antigens, lenses, width, consensus }: Population): Cells {
  const { receptors, weights } = degenerate;
  const count = receptors.starts.length - 1;
  const centres = new Float32Array((count + antigens.rows) * width).fill(Number.NaN, 0, count * width);
  centres.set(antigens.values, count * width);
  const labels = range(count).map((cell) => {
    const centre = centres.subarray(cell * width, (cell + 1) * width);
    for (let gene = receptors.starts[cell]; gene < receptors.starts[cell + 1]; gene++) {
      placeGene(centre, lenses, receptors.features[gene], receptors.centres[gene]);
    }
    return argMax(consensus.shares.map((_, label) => weights[label * count + cell]));
  });
  return { count: count + antigens.rows, centres, labels: concatenate([labels, antigens.labels]) };
}

/** A gene in a contrast lies where its border is nearest to the middle of both columns. One in a gap has no place. */
function placeGene(centre: Float32Array, lenses: readonly Lens[], lens: number, rank: number): void {
  const { feature } = lenses[lens];
  const value = undoScale(lenses[lens].rank, rank);
  if (feature.kind === 'value') centre[feature.column] = value;
  else if (feature.kind === 'contrast') {
    const half = (value - (1 - feature.sign) / 2) / 2;
    placeGene(centre, lenses, feature.first, 0.5 + half);
    placeGene(centre, lenses, feature.second, 0.5 - feature.sign * half);
  }
}

/** The cells that add most to the winning class's logit by firing. */
export function explainRow(population: Population, row: FeatureMatrix): Firing[] {
  const { degenerate, memory, antigens, consensus } = population;
  const { trust, sharpness, degenerateWeight } = consensus;
  const count = degenerate.gains.length;
  const chances = populationScorer(population)(row);
  const winner = argMax(chances);
  const support = new Float64Array(count + antigens.rows);
  const responses = new Float64Array(support.length);
  // The pooled vote is near the chance, and enters the logit by its logarithm.
  const worthOfVote = sharpness / chances[winner];

  const { ranks, points } = perceive(population, row);
  responses.set(withScratch(() => respond(degenerate, ranks, range(1)).toArray()));
  for (let cell = 0; cell < count; cell++) {
    const weight = degenerate.weights[winner * count + cell] * degenerate.gains[cell];
    support[cell] = (degenerateWeight + worthOfVote * trust[0]) * weight * responses[cell];
  }
  for (const [lineage, ridge] of memory.entries()) {
    inNiches(ridge, antigens.points[ridge.space], points[ridge.space], (fired, niche) => {
      const label = niche.classes.indexOf(winner);
      if (label < 0) return;
      const firing = fired.row(0);
      // Memory cells respond broadly and their weights sum to about 0, so only an unusual response says anything.
      const usual = mean(firing);
      for (const [at, response] of firing.entries()) {
        const cell = count + niche.cells[at];
        const weight = niche.weights[label * firing.length + at];
        support[cell] += worthOfVote * trust[1 + lineage] * weight * Math.max(0, response - usual);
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
