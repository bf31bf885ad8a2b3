import { choice, integer } from '../../../core/params.js';
import { defineClassifier } from '../../../estimators/classifier.js';
import { ensembleScorer, fitEnsemble } from './ensemble.js';
import { ensembleExplainer } from './firings.js';
import { listCells } from './inspect.js';
import { ensemblePathScorer } from './path-scorer.js';

export const repertoire = defineClassifier({
  name: 'repertoire',
  summary: 'Boosted rules found by clonal selection, stacked with kernel ridge regression over memory cells',
  citation: 'This project, after the rule ensembles of Dembczyński, Kotłowski and Słowiński (2008)',
  space: { scale: 'standard', nominal: 'one-hot', missing: 'keep', encodesPairs: true },
  holdsOutInFit: true,
  fitsInPieces: true,
  params: {
    cells: integer({
      summary: 'most rules; each is a cell that sees a few features',
      default: 5120,
      min: 4,
      max: 65_536,
    }),
    features: integer({
      summary: 'most conditions in a rule',
      default: 4,
      min: 1,
      max: 16,
      tune: '2..8',
    }),
    rounds: integer({
      summary: 'most rounds of clonal selection for one rule',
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
      summary: 'which kernel models over memory cells join the rules; none leaves the rules alone',
      choices: ['both', 'axial', 'oblique', 'none'],
      default: 'both',
    }),
    nicheSize: integer({
      summary: 'rows in one local kernel regression; a table of up to 2.5 times as many is not divided',
      default: 400,
      min: 16,
      max: 4096,
    }),
  },
  fit: (training, params, random) => fitEnsemble(training, params, random).ensemble,
  fitHoldingOut(training, params, random) {
    const { ensemble, heldOut } = fitEnsemble(training, params, random);
    return { state: ensemble, scores: heldOut };
  },
  scorer: ensembleScorer,
  pathScorer: ensemblePathScorer,
  cells: listCells,
  explainer: ensembleExplainer,
});
