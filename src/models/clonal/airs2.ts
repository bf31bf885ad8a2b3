import type { Brood } from '../../affinity/brood.js';
import { defineClassifier } from '../classifier.js';
import { nearestCellVote } from '../nearest-cells.js';
import { type AirsVersion, trainAirs } from './airs-memory.js';
import { type AirsParams, airsParams } from './airs-params.js';
import { Competition, normaliseStimulation } from './airs-resources.js';

/** Each antigen gets ARBs of its own, all of its class, and the nearer an ARB is the less its clones mutate. */
function secondVersion(arbs: Brood, params: AirsParams): AirsVersion {
  const { clonalRate, resources, stimulationThreshold, maxRounds } = params;
  const survivors = new Competition();
  const stimulations: number[] = [];

  function competeForResources(): void {
    normaliseStimulation(arbs, stimulations);
    survivors.open(resources / clonalRate);
    for (let arb = 0; arb < arbs.size; arb++) survivors.enter(arb, stimulations[arb]);
    arbs.keep(survivors.arbs.slice(0, survivors.count));
  }

  function isStimulatedEnough(): boolean {
    let total = 0;
    for (let arb = 0; arb < arbs.size; arb++) total += 1 - arbs.affinity(arb);
    return total / arbs.size >= stimulationThreshold || arbs.affinity(0) === 0;
  }

  function cloneAndMutate(): void {
    for (let arb = 0; arb < survivors.count; arb++) {
      arbs.addBoxMutants(arb, Math.round(survivors.stimulations[arb] * clonalRate), arbs.affinity(arb));
    }
  }

  return {
    keepsArbs: false,
    hypermutate: (match, count) => arbs.addBoxMutants(match, count, arbs.affinity(match)),
    refine() {
      competeForResources();
      for (let round = 0; round < maxRounds && !isStimulatedEnough(); round++) {
        cloneAndMutate();
        competeForResources();
      }
      return 0;
    },
  };
}

export const airs2 = defineClassifier({
  name: 'airs2',
  summary: 'Memory cells, evolved in one pass by clones that compete for resources; the k nearest vote.',
  citation: 'Watkins, Timmis and Boggess (2004), Artificial Immune Recognition System (AIRS)',
  params: airsParams,
  space: { scale: 'minmax', nominal: 'codes' },
  fit: (training, params, random) => trainAirs(training, params, random, (arbs) => secondVersion(arbs, params)),
  ...nearestCellVote,
});
