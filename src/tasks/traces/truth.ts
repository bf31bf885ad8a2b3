/** What is known of test traces, or of the runs or folders that they make up. */
import { gather, mean, range, sum } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { AttackTypeReport } from '../../core/study.js';
import type { TraceTask } from '../../core/traces.js';
import { attackTypes, type Units } from '../../data/traces/units.js';
import { DETECTION_CLASSES, detectionEvidence } from '../../evaluation/measures/evidence.js';
import type { Classified } from '../../evaluation/out-of-fold.js';
import { rocAuc } from '../../evaluation/ranking.js';
import { markCopiedTraces } from '../../evaluation/trace-copies.js';
import type { GroundTruth } from '../task.js';

/** The highest value in each unit. */
export function highestOf<Values extends Float64Array | Int32Array | Uint8Array>(
  values: Values,
  units: Int32Array,
): Values {
  const highest = values.slice() as Values;
  let count = 0;
  for (const [trace, unit] of units.entries()) {
    highest[unit] = unit === count && ++count ? values[trace] : Math.max(highest[unit], values[trace]);
  }
  return highest.slice(0, count) as Values;
}

export function truthOf(
  { self, test, labels: traceLabels }: Pick<TraceTask, 'self' | 'test' | 'labels'>,
  units: Units,
): GroundTruth {
  const labels = highestOf(traceLabels, units.of);
  const isNew = markCopiedTraces(self, test).map((isCopy) => 1 - isCopy);
  const isCopy = highestOf(isNew, units.of).map((hasNew) => 1 - hasNew);
  return {
    classes: DETECTION_CLASSES,
    labels,
    focus: 1,
    scoresPerRow: 1,
    ids: units.names,
    copies: sum(isCopy),
    testRows: () => range(labels.length),
    evidenceOf: (answers) => ({
      ...detectionEvidence(gather(labels, answers.rows), answers),
      isCopy: gather(isCopy, answers.rows),
    }),
  };
}

const MOST_TYPES = 50;

/** Each type of attack against all normal units, as means over the repeats. Undefined if the paths show no types. */
export function attackTypeReporter(
  { test: { files = [] } }: Pick<TraceTask, 'test'>,
  units: Units,
  labels: Int32Array,
): ((repeats: readonly Classified[]) => AttackTypeReport[]) | undefined {
  const paths: string[] = [];
  for (const [trace, { path }] of files.entries()) paths[units.of[trace]] ??= path;
  const [normal, anomalous] = [0, 1].map((label) =>
    Array.from(range(labels.length)).filter((unit) => labels[unit] === label),
  );
  const typeOf = attackTypes(anomalous.map((unit) => paths[unit]));
  const types = groupBy(anomalous, (unit) => typeOf.get(paths[unit]) ?? '');
  if (types.size < 2 || types.size > MOST_TYPES || [...types.keys()].every((type) => /^\d+$/.test(type)))
    return undefined;
  return (repeats) =>
    [...types].map(([type, own]) => {
      const rows = [...normal, ...own];
      return {
        type,
        count: own.length,
        auc: mean(repeats.map(({ scores }) => rocAuc(gather(scores, rows), gather(labels, rows)) ?? 0.5)),
        recall: mean(repeats.map(({ predicted }) => mean(gather(predicted, own)))),
      };
    });
}
