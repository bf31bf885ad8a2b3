/** The cells that add most to the winning class's logit by firing, numbered as `listCells` numbers them. */
import { argMax, mean, range } from '../../../core/arrays.js';
import type { Firing } from '../../../core/definitions.js';
import { type FeatureMatrix, selectMatrix } from '../../../core/matrix.js';
import { withScratch } from '../../../kernels/heap.js';
import { type Ensemble, ensembleScorer, transformRows } from './ensemble.js';
import type { Niche } from './kernel-ridge.js';
import { countRules, ruleResponses } from './rules.js';
import { FIRST_KERNEL } from './stacking.js';

const EXPLAINING_CELLS = 5;
const BATCH = 256;

/** The responses of a niche's cells to one row. */
interface NicheResponses {
  niche: Niche;
  responses: Float32Array;
}

export function ensembleExplainer(ensemble: Ensemble): (rows: FeatureMatrix) => Firing[][] {
  const { rules, trainingRows, stacking } = ensemble;
  const { voters, sharpness, ruleWeight, shares } = stacking;
  const count = countRules(rules);
  const score = ensembleScorer(ensemble);
  const tally = new Tally(count + trainingRows.rows);

  function explainRow(chances: Float64Array, ofRules: Float32Array, ofKernels: NicheResponses[]): Firing[] {
    const winner = argMax(chances);
    // The slope of the logit in one model's vote: the pooled vote enters by its logarithm, and is near the probability.
    const slopeOf = (output: number) =>
      (sharpness / chances[winner]) * (voters.find((voter) => voter.output === output)?.weight ?? 0);
    const ruleSlope = ruleWeight + slopeOf(0);
    for (let cell = 0; cell < count; cell++)
      tally.add(cell, ruleSlope * rules.weights[winner * count + cell] * ofRules[cell], ofRules[cell]);
    for (const [kernel, { niche, responses }] of ofKernels.entries()) {
      const label = niche.classes.indexOf(winner);
      if (label < 0) continue;
      // Memory cells respond broadly and their weights sum to about 0, so only a response above the mean counts.
      const [usual, slope] = [mean(responses), slopeOf(FIRST_KERNEL + kernel)];
      for (let at = 0; at < responses.length; at++) {
        const weight = niche.weights[label * responses.length + at];
        tally.add(count + niche.cells[at], slope * weight * Math.max(0, responses[at] - usual), responses[at]);
      }
    }
    return tally.takeStrongest().sort((a, b) => b.response - a.response);
  }

  return (matrix) =>
    Array.from(range(Math.ceil(matrix.rows / BATCH))).flatMap((batch) => {
      const rows = selectMatrix(matrix, range(matrix.rows).subarray(batch * BATCH, (batch + 1) * BATCH));
      const transformed = transformRows(ensemble, rows);
      const ofRules = withScratch(() =>
        ruleResponses(rules, transformed.ranks, range(rows.rows)).transposed().toArray(),
      );
      const ofKernels = Array.from({ length: rows.rows }, (): NicheResponses[] => []);
      const chances = score(rows, transformed, (fired, niche, members) => {
        for (const [place, row] of members.entries())
          ofKernels[row].push({ niche, responses: fired.row(place).slice() });
      });
      return ofKernels.map((own, row) =>
        explainRow(
          chances.subarray(row * shares.length, (row + 1) * shares.length),
          ofRules.subarray(row * count),
          own,
        ),
      );
    });
}

/** Adds up each cell's support for one row at a time, at a cost that depends only on the cells that are added. */
class Tally {
  private readonly support: Float64Array;
  private readonly responses: Float64Array;
  private readonly added: number[] = [];

  constructor(cells: number) {
    this.support = new Float64Array(cells);
    this.responses = new Float64Array(cells);
  }

  add(cell: number, support: number, response: number): void {
    if (response === 0) return;
    if (this.responses[cell] === 0) this.added.push(cell);
    this.support[cell] += support;
    this.responses[cell] = Math.max(this.responses[cell], response);
  }

  /** Starts afresh. */
  takeStrongest(): Firing[] {
    const { support, responses, added } = this;
    let best: number[] = [];
    for (const cell of added) {
      if (support[cell] <= 0 || support[cell] < support[best[EXPLAINING_CELLS - 1] ?? cell]) continue;
      best = [...best, cell].sort((a, b) => support[b] - support[a] || a - b).slice(0, EXPLAINING_CELLS);
    }
    const firings = best.map((cell) => ({ cell, response: responses[cell] }));
    for (const cell of added.splice(0)) support[cell] = responses[cell] = 0;
    return firings;
  }
}
