import type { Brood } from '../../affinity/brood.js';
import { type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineClassifier } from '../classifier.js';
import { nearestCellVote } from '../nearest-cells.js';
import { type AirsVersion, trainAirs } from './airs-memory.js';
import { airsParams } from './airs-params.js';
import { Competition, normaliseStimulation } from './airs-resources.js';

const airs1Params = {
  ...airsParams,
  stimulationThreshold: { ...airsParams.stimulationThreshold, default: 0.9 },
  mutationRate: real({
    summary: "the chance that a clone's value, or its class, is redrawn",
    default: 0.1,
    min: 0.001,
    max: 1,
  }),
};

/** One population of ARBs, of every class, lives on from antigen to antigen. Mutation is blind to affinity. */
function firstVersion(
  arbs: Brood,
  classCount: number,
  params: Params<typeof airs1Params>,
  random: Random,
): AirsVersion {
  const { clonalRate, resources, stimulationThreshold, maxRounds, mutationRate } = params;
  const classes = Array.from({ length: classCount }, () => new Competition());
  const stimulations: number[] = [];
  const ownBudget = resources / clonalRate / 2;
  const clonesToNextSwitch = () => Math.floor(Math.log(1 - random.next()) / Math.log(1 - mutationRate));
  let unswitched = clonesToNextSwitch();

  function addMutants(parent: number, count: number): void {
    arbs.addPointMutants(parent, count, mutationRate);
    for (; unswitched < count; unswitched += 1 + clonesToNextSwitch()) {
      arbs.relabel(arbs.size - count + unswitched, random.integer(classCount));
    }
    unswitched -= count;
  }

  /** ARBs of the antigen's class are rewarded for being near it, and the others for being far. */
  function competeForResources(own: number): void {
    normaliseStimulation(arbs, stimulations);
    for (let label = 0; label < classCount; label++) {
      classes[label].open(label === own ? ownBudget : ownBudget / (classCount - 1));
    }
    for (let arb = 0; arb < arbs.size; arb++) {
      const label = arbs.label(arb);
      classes[label].enter(arb, label === own ? stimulations[arb] : 1 - stimulations[arb]);
    }
    const living: number[] = [];
    for (const survivors of classes) {
      for (let rank = 0; rank < survivors.count; rank++) survivors.arbs[rank] = living.push(survivors.arbs[rank]) - 1;
    }
    arbs.keep(living);
  }

  function cloneAndMutate(): void {
    for (const survivors of classes) {
      for (let rank = 0; rank < survivors.count; rank++) {
        addMutants(survivors.arbs[rank], Math.round(survivors.stimulations[rank] * clonalRate));
      }
    }
  }

  const isStimulatedEnough = ({ count, meanStimulation }: Competition) =>
    count === 0 || meanStimulation >= stimulationThreshold;

  return {
    keepsArbs: true,
    hypermutate: addMutants,
    refine(label) {
      competeForResources(label);
      for (let round = 0; round < maxRounds; round++) {
        cloneAndMutate();
        competeForResources(label);
        if (classes.every(isStimulatedEnough)) break;
      }
      return classes[label].arbs[0];
    },
  };
}

export const airs1 = defineClassifier({
  name: 'airs1',
  summary: 'The first AIRS: one lasting population of clones of every class competes to supply memory cells.',
  citation: 'Watkins (2001), AIRS: A Resource Limited Artificial Immune Classifier',
  params: airs1Params,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: (training, params, random) =>
    trainAirs(training, params, random, (arbs, stream) => firstVersion(arbs, training.classCount, params, stream)),
  ...nearestCellVote,
});
