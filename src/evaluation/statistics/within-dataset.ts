import { mean } from '../../core/arrays.js';
import type { DatasetSummary, Study } from '../../core/study.js';
import { directionOf } from '../measures/descriptions.js';
import { comparableMean, possible } from './contenders.js';
import { correctedTTest, type TTest } from './corrected-t.js';
import { withoutNoise } from './ranks.js';
import { scottKnottRanks } from './scott-knott.js';
import { ALPHA, holm, pairsAmong } from './significance.js';
import { meanOfEachTestSet } from './test-sets.js';
import { isSignificantlyPositive } from './wilcoxon.js';

export interface Standing {
  label: string;
  mean: number;
  /** The corrected 95% confidence interval of the mean. */
  interval: number[] | null;
  scottKnottGroup: number;
  /** This model minus the reference, on the splits where both are defined; null for the reference. */
  difference: number | null;
  /** Null for the reference, and when the difference is the same on every split. */
  test: (TTest & { adjustedP: number }) | null;
}

export interface WithinDataset {
  dataset: string;
  metric: string;
  testTrainRatio: number;
  /** The label of the reference, if the user chose it. Otherwise the reference is the leader. */
  reference?: string;
  /** Best first. Empty when the protocol allows no test, or the measure is defined on one split only. */
  standings: Standing[];
}

/**
 * Tests each model against the one labelled `reference`, or else against the leader. The leader is chosen from the
 * same figures, so Holm's correction then counts every pair of models, and not only the pairs tested. Undefined when
 * fewer than two models can be compared.
 */
export function compareWithin(
  dataset: DatasetSummary,
  results: Study['results'],
  metric: string,
  reference?: string,
): WithinDataset | undefined {
  const { name, testTrainRatio } = dataset;
  const direction = directionOf(metric);
  const models = results
    .filter((result) => comparableMean(result, metric) !== null)
    .map(({ label, details }) => {
      const splits = meanOfEachTestSet(details.splits[metric] ?? [], dataset.testSets);
      return { label, splits, values: splits.filter((value) => value !== null) };
    })
    .sort((a, b) => direction * withoutNoise(mean(b.values) - mean(a.values)));
  if (models.length < 2) return undefined;
  if (!dataset.variesTestData || models.every(({ values }) => values.length < 2)) {
    return { dataset: name, metric, testTrainRatio, standings: [] };
  }

  const chosen = models.find(({ label }) => label === reference);
  const control = chosen ?? models[0];
  const differences = models.map((model) => (model === control ? [] : pairedDifferences(model.splits, control.splits)));
  const tests = differences.map((values) => correctedTTest(values, testTrainRatio));
  const adjusted = holm(
    tests.map((test) => test?.p ?? 1),
    chosen ? models.length - 1 : pairsAmong(models.length),
  );
  const groups = scottKnottRanks(
    models.map(({ values }) => values.map((value) => direction * value)),
    (...sides) => {
      const [upper, lower] = sides.map((side) => meanOfEachSplit(side.map((index) => models[index].splits)));
      const gains = pairedDifferences(upper, lower).map((difference) => direction * difference);
      const test = correctedTTest(gains, testTrainRatio);
      // The t-test is undefined for a constant difference, so the signed-rank test is used instead.
      return test ? test.t > 0 && test.p < ALPHA : isSignificantlyPositive(gains);
    },
  );
  const standings = models.map(({ label, values }, place) => ({
    label,
    mean: mean(values),
    interval: correctedTTest(values, testTrainRatio)?.interval.map((end) => possible(metric, end)) ?? null,
    scottKnottGroup: groups[place],
    difference: differences[place].length > 0 ? mean(differences[place]) : null,
    test: tests[place] && { ...tests[place], adjustedP: adjusted[place] },
  }));
  return { dataset: name, metric, testTrainRatio, ...(chosen && { reference }), standings };
}

/** Null on a split where any of the models is undefined. */
function meanOfEachSplit(models: readonly (readonly (number | null)[])[]): (number | null)[] {
  return models[0].map((_, split) => {
    const values = models.flatMap((own) => own[split] ?? []);
    return values.length === models.length ? mean(values) : null;
  });
}

function pairedDifferences(splits: readonly (number | null)[], others: readonly (number | null)[]): number[] {
  return splits.flatMap((value, split) => {
    const other = others[split] ?? null;
    return value === null || other === null ? [] : value - other;
  });
}
