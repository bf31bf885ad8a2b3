import { choice, integer } from '../../../core/params.js';
import { defineClassifier } from '../../../estimators/classifier.js';
import { explainRow, listCells } from './inspect.js';
import { populationScorer, raisePopulation } from './population.js';
import { probabilities } from './stacking.js';

export const repertoire = defineClassifier({
  name: 'repertoire',
  summary: 'Rule-like cells grown by clonal selection, stacked with kernel ridge regression over memory cells',
  citation: 'This project, after the degenerate receptors of Cohen, Tending Adam’s Garden (2000)',
  space: { scale: 'standard', nominal: 'one-hot', missing: 'keep' },
  holdsOutInFit: true,
  fitsInPieces: true,
  params: {
    cells: integer({
      summary: 'most degenerate cells, which each see a few features',
      default: 2048,
      min: 4,
      max: 65_536,
    }),
    features: integer({
      summary: 'most features that a degenerate cell sees',
      default: 4,
      min: 1,
      max: 16,
      tune: [2, 4, 6],
    }),
    rounds: integer({
      summary: 'most rounds of clonal selection for one cell',
      default: 4,
      min: 0,
      max: 100,
      tune: [0, 2, 4, 8],
    }),
    selectionRows: integer({
      summary: 'most rows drawn afresh for each round of selection',
      default: 2048,
      min: 16,
      max: 10_000_000,
    }),
    memory: choice({
      summary: 'which lineages of memory cells join the response',
      choices: ['both', 'axial', 'oblique', 'none'],
      default: 'both',
    }),
    nicheSize: integer({
      summary: 'memory cells read out together; up to 2.5 times as many rows form one niche',
      default: 400,
      min: 16,
      max: 4096,
    }),
  },
  fit: (training, params, random) => raisePopulation(training, params, random).population,
  fitHoldingOut(training, params, random) {
    const { population, heldOut } = raisePopulation(training, params, random);
    return { state: population, scores: probabilities(population.consensus, heldOut) };
  },
  scorer: populationScorer,
  cells: listCells,
  explain: explainRow,
});
