import { type Brood, boxMutation } from '../../affinity/brood.js';
import { combineParams, type Mutation, type TunableMutation } from '../../affinity/mutation.js';
import type { ClassifierDefinition } from '../../core/definitions.js';
import { choice, type ParamSchema, type Params } from '../../core/params.js';
import { defineClassifier } from '../../estimators/classifier.js';
import { type LabelledCells, nearestCellVote } from '../nearest-cells.js';
import { type AirsVersion, trainAirs } from './airs-memory.js';
import { airsParams } from './airs-params.js';

const airs2Params = {
  ...airsParams,
  stimulation: choice({
    summary:
      "what sets an ARB's mutation rate and stops refinement: its own stimulation, or that rescaled across the ARBs",
    choices: ['raw', 'rescaled'],
    default: 'raw',
  }),
  onStall: choice({
    summary: 'after a round that brings no nearer ARB, a copy of the antigen is the candidate, or refinement goes on',
    choices: ['copy', 'continue'],
    default: 'copy',
  }),
};

/** Each antigen gets ARBs of its own, all of its class, and the nearer an ARB is the less its clones mutate. */
function secondVersion(params: Params<typeof airs2Params>, classCount: number, mutation: Mutation): AirsVersion {
  const { clonalRate, resources, stimulationThreshold, maxRounds, onStall } = params;
  const competeForResources = (arbs: Brood, label: number) => arbs.compete(label, classCount, resources / clonalRate);
  const rescales = params.stimulation === 'rescaled';
  const isStimulatedEnough = (arbs: Brood) =>
    (rescales ? arbs.lowestMeanStimulation : 1 - arbs.meanSurvivorAffinity) >= stimulationThreshold ||
    arbs.affinity(0) === 0;
  return {
    keepsArbs: false,
    mutation,
    hypermutate: (arbs, match, count) => arbs.addMutants(match, count, arbs.affinity(match)),
    refine(arbs, label, matchAffinity) {
      for (let round = 0, best = matchAffinity; ; round++) {
        competeForResources(arbs, label);
        // In many columns a blind mutation hardly ever helps, and the memory would stay as it began.
        if (onStall === 'copy' && arbs.affinity(0) >= best) return 'antigen';
        if (round === maxRounds || isStimulatedEnough(arbs)) return 'first ARB';
        best = arbs.affinity(0);
        arbs.breed(clonalRate, rescales);
      }
    },
  };
}

/** AIRS2 with another mutation, to spread into `defineClassifier` beside a name of its own. */
export function airs2With<Added extends ParamSchema = Record<never, never>>(
  mutation: Mutation | TunableMutation<Added>,
): ClassifierDefinition<typeof airs2Params & Added, LabelledCells> & typeof nearestCellVote {
  const { params: schema, mutationFor } = combineParams(airs2Params, mutation);
  return {
    name: 'airs2',
    summary: 'Memory cells, evolved in one pass by clones that compete for resources; the k nearest vote.',
    citation: 'Watkins, Timmis and Boggess (2004), Artificial Immune Recognition System (AIRS)',
    params: schema,
    space: { scale: 'minmax', nominal: 'codes' },
    fit: (training, params, random) =>
      trainAirs(training, params, random, secondVersion(params, training.classCount, mutationFor(params))),
    ...nearestCellVote,
  };
}

export const airs2 = defineClassifier(airs2With(boxMutation));
