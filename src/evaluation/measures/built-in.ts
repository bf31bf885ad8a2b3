import * as counts from './counts.js';
import { ifa, popt, recallAt20 } from './effort.js';
import type { AnyMeasure } from './measure.js';
import { brier, logLoss } from './probabilities.js';
import { auc, aucWithoutCopies, detectionRate, prAuc } from './rankings.js';
import { detectionDelay, falseAlarmsPer1000, falseAlarmsPerDay, intrusionsFound } from './streams.js';

const BUILT_IN = [
  counts.accuracy,
  counts.balancedAccuracy,
  counts.precision,
  counts.recall,
  counts.f1,
  counts.specificity,
  counts.mcc,
  counts.kappa,
  counts.macroPrecision,
  counts.macroRecall,
  counts.macroF1,
  counts.pd,
  counts.pf,
  counts.gMean,
  auc,
  prAuc,
  logLoss,
  brier,
  popt,
  recallAt20,
  ifa,
  ...([1, 5, 10] as const).map(detectionRate),
  aucWithoutCopies,
  intrusionsFound,
  detectionDelay,
  falseAlarmsPer1000,
  falseAlarmsPerDay,
];

/** In the order that results hold them. */
export const MEASURES: readonly AnyMeasure[] = BUILT_IN;

export type BuiltInMetric = (typeof BUILT_IN)[number]['key'];
