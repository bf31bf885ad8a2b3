import { mean } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { DatasetSummary, Result, TaskName } from '../../core/study.js';
import { directionOf } from '../measures/descriptions.js';
import { cliffsDelta, type Magnitude, magnitudeOf } from './cliffs-delta.js';
import { comparableMean, identityOf, sharedLabel } from './contenders.js';
import { criticalDifference, friedman } from './friedman.js';
import { type WinTieLoss, winTieLoss } from './ranks.js';
import { scottKnottRanks } from './scott-knott.js';
import { holm, pairsAmong } from './significance.js';
import { meanOfEachTestSet } from './test-sets.js';
import { isSignificantlyPositive, wilcoxon } from './wilcoxon.js';

/** With more models, only the leader's pairs are tested. The correction still counts them all. */
const MOST_MODELS_FOR_ALL_PAIRS = 30;

export interface RankedModel {
  label: string;
  meanRank: number;
  /** Scott-Knott ESD on the model's ranks on the data sets, with boundaries that pass Wilcoxon's test; 1 is the best. */
  scottKnottGroup: number;
  /** Over the distinct data sets. */
  mean: number;
  /** The mean on each data set. */
  scores: number[];
}

/** Wins are those of `model`, and count data sets. `other` is the reference, or else has the worse mean rank. */
export interface ModelPair extends WinTieLoss {
  model: string;
  other: string;
  /** Whether the signed ranks lean to `model`. Many small wins can lose to a few large ones. */
  favoursModel: boolean;
  wilcoxonP: number;
  adjustedP: number;
  /** Between the two models' means on the data sets; above 0 favours `model`. */
  cliffsDelta: number;
  magnitude: Magnitude;
}

export interface AcrossDatasets {
  task: TaskName;
  across?: DatasetSummary['across'];
  metric: string;
  datasets: string[];
  /** How many of them differ. The same data under several names counts once in ranks and tests, by its mean. */
  distinct: number;
  /** Each list of data sets that count as one. */
  sameData: string[][];
  /** The label of the model that the others are tested against, if the user chose one. */
  reference?: string;
  /** Best mean rank first. */
  models: RankedModel[];
  /** Models that failed, were undefined or did not run on one of the data sets. */
  leftOut: string[];
  /** Null for two models, where Wilcoxon's test decides. */
  friedman: { chiSquare: number; p: number; criticalDifference: number } | null;
  pairs: ModelPair[];
}

/** A higher merit is better, whatever the measure's direction. There is one for each distinct data set. */
interface Contender {
  label: string;
  merits: number[];
}

/**
 * Follows Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets". The data sets must share a task
 * and a protocol. Undefined unless there are two of them and they share two models.
 */
export function compareAcross(
  datasets: readonly DatasetSummary[],
  results: readonly (readonly Result[])[],
  metric: string,
  reference?: string,
): AcrossDatasets | undefined {
  const [{ task, across }] = datasets;
  const direction = directionOf(metric);
  const means = results.map((own) => new Map(own.map((one) => [sharedLabel(one), comparableMean(one, metric)])));
  const labels = [...new Set(results.flat().map(sharedLabel))];
  const candidates = labels.map((label) => ({ label, scores: means.flatMap((own) => own.get(label) ?? []) }));
  const identities = datasets.map(identityOf);
  const alike = [...groupBy(datasets, identityOf).values()];
  const shared = candidates
    .filter(({ scores }) => scores.length === datasets.length)
    .map((model) => ({
      ...model,
      merits: (meanOfEachTestSet(model.scores, identities) as number[]).map((score) => direction * score),
    }));
  if (alike.length < 2 || shared.length < 2) return undefined;

  const { ranks, meanRanks, ...test } = friedman(alike.map((_, row) => shared.map(({ merits }) => merits[row])));
  const ranked = shared
    .map((model, index) => ({ ...model, meanRank: meanRanks[index], negatedRanks: ranks.map((row) => -row[index]) }))
    .sort((a, b) => a.meanRank - b.meanRank || mean(b.merits) - mean(a.merits));
  const groups = scottKnottRanks(
    ranked.map(({ negatedRanks }) => negatedRanks),
    (upper, lower) => {
      const meritOf = (side: number[], row: number) => mean(side.map((place) => ranked[place].merits[row]));
      return isSignificantlyPositive(alike.map((_, row) => meritOf(upper, row) - meritOf(lower, row)));
    },
  );
  const chosen = ranked.find(({ label }) => label === reference);
  return {
    task,
    across,
    metric,
    datasets: datasets.map(({ name }) => name),
    distinct: alike.length,
    sameData: alike.filter(({ length }) => length > 1).map((same) => same.map(({ name }) => name)),
    ...(chosen && { reference }),
    models: ranked.map(({ label, meanRank, merits, scores }, place) => ({
      label,
      meanRank,
      scottKnottGroup: groups[place],
      mean: direction * mean(merits),
      scores,
    })),
    leftOut: candidates.filter(({ scores }) => scores.length < datasets.length).map(({ label }) => label),
    friedman:
      ranked.length > 2 ? { ...test, criticalDifference: criticalDifference(ranked.length, alike.length) } : null,
    pairs: comparePairs(ranked, chosen),
  };
}

/** Each model with the reference, or else with each one below it. */
function comparePairs(models: readonly Contender[], reference: Contender | undefined): ModelPair[] {
  const firsts = models.length > MOST_MODELS_FOR_ALL_PAIRS ? models.slice(0, 1) : models;
  const pairs = reference
    ? models.filter((model) => model !== reference).map((model) => comparePair(model, reference))
    : firsts.flatMap((model, place) => models.slice(place + 1).map((other) => comparePair(model, other)));
  const adjusted = holm(
    pairs.map(({ wilcoxonP }) => wilcoxonP),
    reference ? pairs.length : pairsAmong(models.length),
  );
  return pairs.map((pair, index) => ({ ...pair, adjustedP: adjusted[index] }));
}

function comparePair(model: Contender, other: Contender): Omit<ModelPair, 'adjustedP'> {
  const gains = model.merits.map((merit, row) => merit - other.merits[row]);
  const delta = cliffsDelta(model.merits, other.merits);
  const { p: wilcoxonP, isPositive: favoursModel } = wilcoxon(gains);
  return {
    model: model.label,
    other: other.label,
    ...winTieLoss(gains),
    favoursModel,
    wilcoxonP,
    cliffsDelta: delta,
    magnitude: magnitudeOf(delta),
  };
}
