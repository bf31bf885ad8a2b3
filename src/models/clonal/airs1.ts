import { type Brood, boxMutation } from '../../affinity/brood.js';
import { type Params, real } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { nearestCellVote } from '../nearest-cells.js';
import { type AirsVersion, trainAirs } from './airs-memory.js';
import { airsParams } from './airs-params.js';

const airs1Params = {
  ...airsParams,
  stimulationThreshold: { ...airsParams.stimulationThreshold, default: 0.9 },
  mutationRate: real({
    summary: "the chance that a clone's value, or its class, is redrawn",
    default: 0.1,
    min: 0.001,
    max: 1,
    tune: 'log:0.03..0.3',
  }),
};

/** One population of ARBs, of every class, lives on from antigen to antigen. Mutation is blind to affinity. */
function firstVersion(params: Params<typeof airs1Params>, classCount: number): AirsVersion {
  const { clonalRate, resources, stimulationThreshold, maxRounds, mutationRate } = params;
  // The antigen's class has half of the resources, and the other classes share the rest.
  const half = resources / clonalRate / 2;
  const competeForResources = (arbs: Brood, label: number) =>
    arbs.compete(label, classCount, half, half / (classCount - 1));
  return {
    keepsArbs: true,
    mutation: boxMutation,
    hypermutate: (arbs, match, count) => arbs.addPointMutants(match, count, mutationRate, classCount),
    refine(arbs, label) {
      competeForResources(arbs, label);
      for (let round = 0; round < maxRounds; round++) {
        arbs.breedByPoint(clonalRate, mutationRate, classCount);
        competeForResources(arbs, label);
        if (arbs.lowestMeanStimulation >= stimulationThreshold) break;
      }
      return 'first ARB';
    },
  };
}

export const airs1 = defineClassifier({
  name: 'airs1',
  summary: 'The first AIRS: one lasting population of clones of every class competes to supply memory cells.',
  citation: 'Watkins (2001), AIRS: A Resource Limited Artificial Immune Classifier',
  params: airs1Params,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: (training, params, random) => trainAirs(training, params, random, firstVersion(params, training.classCount)),
  ...nearestCellVote,
});
