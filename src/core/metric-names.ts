export interface MetricInfo {
  heading: string;
  /** A share of rows, shown as a percentage. */
  percent?: boolean;
  lowerIsBetter?: boolean;
}

/** Every metric key that a result can hold. */
export const METRICS: Readonly<Record<string, MetricInfo>> = {
  accuracy: { heading: 'Accuracy', percent: true },
  balancedAccuracy: { heading: 'Balanced accuracy', percent: true },
  precision: { heading: 'Precision', percent: true },
  recall: { heading: 'Recall', percent: true },
  f1: { heading: 'F1', percent: true },
  specificity: { heading: 'Specificity', percent: true },
  macroPrecision: { heading: 'Macro precision', percent: true },
  macroRecall: { heading: 'Macro recall', percent: true },
  macroF1: { heading: 'Macro F1', percent: true },
  mcc: { heading: 'MCC' },
  kappa: { heading: 'Kappa' },
  auc: { heading: 'AUC' },
  prAuc: { heading: 'PR AUC' },
  pd: { heading: 'pd', percent: true },
  pf: { heading: 'pf', percent: true, lowerIsBetter: true },
  gMean: { heading: 'G-mean' },
  popt: { heading: 'Popt' },
  recallAt20: { heading: 'Recall at 20% of lines', percent: true },
  detectionAt1: { heading: 'Found at 1% FA', percent: true },
  detectionAt5: { heading: 'Found at 5% FA', percent: true },
  detectionAt10: { heading: 'Found at 10% FA', percent: true },
  aucWithoutCopies: { heading: 'AUC without copies' },
  detectionDelay: { heading: 'Detection delay', lowerIsBetter: true },
  falseAlarmsPer1000: { heading: 'False alarms per 1,000', lowerIsBetter: true },
};
