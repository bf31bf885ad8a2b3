import type { DatasetSummary } from '../core/study.js';
import { directionOf } from '../evaluation/measures/descriptions.js';
import type { AcrossDatasets, ModelPair } from '../evaluation/statistics/across-datasets.js';
import { withoutNoise } from '../evaluation/statistics/ranks.js';
import { ALPHA, pairsAmong } from '../evaluation/statistics/significance.js';
import type { Standing, WithinDataset } from '../evaluation/statistics/within-dataset.js';
import { counted, listed, metricName, pFigure } from './phrases.js';
import { splitNoun } from './tables/results.js';

const NOT_EQUAL = 'which does not show that they are equal';
const MOST_NAMED = 6;

interface Named {
  label: string;
}

/** Splits share training rows, and runs of a stream share nothing. */
export function testName({ testTrainRatio }: WithinDataset): string {
  return `${testTrainRatio > 0 ? 'corrected resampled' : 'paired'} t-test`;
}

export function isBeaten({ test }: Standing, metric: string): boolean {
  return test !== null && test.adjustedP < ALPHA && directionOf(metric) * test.t < 0;
}

export function verdictWithin(within: WithinDataset, dataset: DatasetSummary): string {
  const { metric, standings, reference } = within;
  if (standings.length === 0) {
    const cause = dataset.variesTestData
      ? `Only one ${splitNoun(dataset)} has a defined ${metricName(metric)}`
      : 'Every figure comes from the same test data';
    return `${cause}, so no difference is tested and the order may be chance.`;
  }
  const [leader] = standings;
  const others = standings.filter(({ label }) => label !== (reference ?? leader.label));
  const method = `${testName(within)}${others.length > 1 ? " with Holm's correction" : ''}, 5% level`;
  const beaten = others.filter((other) => isBeaten(other, metric));
  const better = others.filter((other) => other.test && other.test.adjustedP < ALPHA && !beaten.includes(other));
  const constant = others.filter(({ test, difference }) => !test && withoutNoise(difference ?? 0) !== 0);
  const tested = others.filter((other) => !constant.includes(other));
  const tied = standings.slice(1).filter(({ mean }) => withoutNoise(leader.mean - mean) === 0);
  const opening = bestText(leader, tied, `mean ${metricName(metric)}`);
  const found =
    reference === undefined ? leadOver(tested, beaten, method) : against(reference, tested, better, beaten, method);
  const gap = reference === undefined ? 'Its lead over' : `The gap between ${reference} and`;
  const untested = `${gap} ${names(constant)} does not vary between ${splitNoun(dataset)}s, so it has no test.`;
  return [`${opening}.`, ...(tested.length > 0 ? [found] : []), ...(constant.length > 0 ? [untested] : [])].join(' ');
}

/** The fewest data sets on which one of `tests` Wilcoxon tests can pass: winning on all n gives p = 2 / 2^n. */
const fewestDatasets = (tests: number): number => Math.floor(Math.log2((2 * tests) / ALPHA)) + 1;

/** How many tests Holm's correction counts. */
export function familySize({ models, reference }: AcrossDatasets): number {
  return reference === undefined ? pairsAmong(models.length) : models.length - 1;
}

export function canWilcoxonDecide(across: AcrossDatasets): boolean {
  return across.distinct >= fewestDatasets(familySize(across));
}

export function tooFewText(across: AcrossDatasets): string {
  return `With so few data sets for these comparisons, not even winning on all of them is significant: that takes ${fewestDatasets(familySize(across))}.`;
}

/** If not, all models have rank 1 whatever their scores, and showing that would suggest that they are equal. */
export function canScottKnottSplit({ distinct }: AcrossDatasets): boolean {
  return distinct >= fewestDatasets(1);
}

export function verdictAcross(across: AcrossDatasets): string {
  const { metric, models, distinct, friedman, pairs, reference } = across;
  const [leader, ...others] = models;
  const tied = others.filter(({ meanRank }) => meanRank === leader.meanRank);
  const opening = bestText(leader, tied, `mean rank by ${metricName(metric)}`);
  const sets = counted(distinct, 'data set');
  if (reference !== undefined) {
    const rivals = pairs.map((pair) => ({ ...pair, label: pair.model }));
    const worse = rivals.filter(({ adjustedP, favoursModel }) => adjustedP < ALPHA && !favoursModel);
    const method = `Wilcoxon signed-rank test${pairs.length > 1 ? " with Holm's correction" : ''}, 5% level`;
    const overall = friedman ? ` (Friedman test, ${pText(friedman.p)})` : '';
    const found = against(reference, rivals, rivals.filter(isWon), worse, method);
    return `${opening} over ${sets}${overall}. ${found}${canWilcoxonDecide(across) ? '' : ` ${tooFewText(across)}`}`;
  }
  if (!friedman) {
    const method = `Wilcoxon signed-rank test, ${pText(pairs[0].wilcoxonP)}`;
    return `${opening} over ${sets}. ${leadOver(others, isWon(pairs[0]) ? others : [], method)}`;
  }
  if (friedman.p >= ALPHA) {
    return `${opening}, but over ${sets} the ranks cannot be told from chance (Friedman test, ${pText(friedman.p)}). That does not show that the models are equal.`;
  }
  const beaten = others.filter(({ meanRank }) => meanRank - leader.meanRank > friedman.criticalDifference);
  const method = `Nemenyi test, 5% level, critical difference ${friedman.criticalDifference.toFixed(2)}`;
  // The leader's pairs come first, in the order of the models.
  const disputed = others.filter((other, place) => !beaten.includes(other) && isWon(pairs[place]));
  const dispute = ` The tests disagree on ${names(disputed)}: by Wilcoxon's, with Holm's correction, that lead is significant.`;
  const differ = `The models differ over ${sets} (Friedman test, ${pText(friedman.p)}), and ${opening}.`;
  return `${differ} ${leadOver(others, beaten, method)}${disputed.length > 0 ? dispute : ''}`;
}

function bestText({ label }: Named, tied: readonly Named[], what: string): string {
  return tied.length > 0 ? `${label} shares the best ${what} with ${names(tied)}` : `${label} has the best ${what}`;
}

function isWon({ adjustedP, favoursModel }: ModelPair): boolean {
  return adjustedP < ALPHA && favoursModel;
}

function leadOver(others: readonly Named[], beaten: readonly Named[], method: string): string {
  const close = others.filter((other) => !beaten.includes(other));
  const all = others.length > 2 ? `the other ${others.length}` : names(others);
  if (close.length === 0) return `It is significantly better than ${all} (${method}).`;
  if (beaten.length === 0) return `It cannot be told apart from ${all} (${method}), ${NOT_EQUAL}.`;
  return `It is significantly better than ${names(beaten)} (${method}). It cannot be told apart from ${names(close)}, ${NOT_EQUAL}.`;
}

function against(
  reference: string,
  others: readonly Named[],
  better: readonly Named[],
  worse: readonly Named[],
  method: string,
): string {
  const close = others.filter((other) => !better.includes(other) && !worse.includes(other));
  const clause = (models: readonly Named[], words: string) =>
    models.length > 0 ? [`${names(models)} ${words.replace(/^is/, models.length > 1 ? 'are' : 'is')}`] : [];
  const clauses = [
    ...clause(better, 'is significantly better'),
    ...clause(worse, 'is significantly worse'),
    ...clause(close, `cannot be told apart from it, ${NOT_EQUAL}`),
  ];
  return `Against the reference, ${reference} (${method}): ${clauses.join('; ')}.`;
}

function names(models: readonly Named[]): string {
  return listed(
    models.map(({ label }) => label),
    MOST_NAMED,
  );
}

function pText(p: number): string {
  const { text } = pFigure(p);
  return text.startsWith('<') ? `p ${text}` : `p = ${text}`;
}
