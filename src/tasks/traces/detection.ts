import { sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { randomOfSplit } from '../../core/random.js';
import type { TraceSet, TraceTask } from '../../core/traces.js';
import { loadTraceTask } from '../../data/traces/read.js';
import { TRACE_UNITS, type TraceUnit, unitsOf } from '../../data/traces/units.js';
import type { FittedTraceDetector, TraceDetector } from '../../estimators/trace-detector.js';
import { DETECTION_SHOWN, scorePredictions } from '../scoring.js';
import type { DatasetSpec } from '../spec.js';
import { fitThenPredict, type JobData, repeatedSplits, type Task } from '../task.js';
import { driftOfAlarms, leftOutNotes, shortTracesNote, tooFewForAlarms } from './notes.js';
import { attackTypeReporter, highestOf, truthOf } from './truth.js';

export const TRACE_LINE_UP = ['repertoire', 'r-contiguous', 'r-chunk', 'random-detectors', 'stide', 'ngram', 'length'];

const ARGUMENTS_NOTE =
  'A trace is also an alarm if it would raise an alert in the monitor, as for a new path. For the published algorithms alone, give them arguments=none.';

interface TraceData extends JobData, Omit<TraceTask, 'name' | 'notes'> {
  ignore?: readonly string[];
  /** The run or folder of each test trace, if those are scored. */
  units?: Int32Array;
}

export const traceDetection: Task<TraceData, TraceDetector> = {
  modelKinds: ['trace-detector'],

  adopt() {
    throw new UserError('To read traces, it must be the result of defineTraceDetector.');
  },

  async load({ self = [], ...spec }, { repeats = 1, ...splitting }) {
    const unused = Object.entries({ ...splitting, foldsFile: spec.foldsFile }).find(([, value]) => value !== undefined);
    if (unused) throw new UserError(`Traces come with their own test set, so ${unused[0]} does not apply to them.`);
    const { name, notes, ...traces } = await loadTraceTask({ ...spec, self });
    const { by = 'trace' } = spec;
    const units = unitsOf(traces.test, by, traces.labels);
    const [selfCount, testCount] = [traces.self.traces.length, units.names.length];
    const data: TraceData = {
      kind: 'trace-detector',
      ...traces,
      self: grouped(traces.self, spec),
      ignore: ignoredCalls(spec),
      units: by === 'trace' ? undefined : units.of,
    };
    const splits = repeatedSplits(repeats);
    const truth = truthOf(data, units);
    if (by !== 'trace' && !truth.labels.includes(0)) {
      throw new UserError(`Every ${by} holds an anomalous trace, so there is no normal ${by} to compare with.`);
    }
    const scoring = scorePredictions(truth, splits, false);
    const reportTypes = attackTypeReporter(data, units, truth.labels);
    return {
      summary: {
        name,
        task: 'detection',
        description: `${name}: ${selfCount} normal traces to train on; ${testCount}${by === 'trace' ? '' : ` ${by}s`} to test, ${sum(truth.labels)} of them anomalous`,
        protocol: `one given test set${repeats > 1 ? `, ${repeats} repeats` : ''}`,
        variesTestData: false,
        testTrainRatio: traces.test.traces.length / selfCount,
        rankBy: 'auc',
        shown: DETECTION_SHOWN.toSpliced(1, 0, 'aucWithoutCopies'),
        notes: [...notes, `${truth.copies} of ${testCount} test ${by}s are copies of training traces.`],
        cautions: unevenUnits(by, traces.labels, truth.labels),
      },
      data,
      splits,
      valueCount: sum([...traces.self.traces, ...traces.test.traces].map(({ length }) => length)),
      lineUp: { models: TRACE_LINE_UP },
      rankings: ['auc'],
      importance: { objection: 'traces have no columns' },
      ...scoring,
      score(jobs, measures) {
        const repeats = jobs.flatMap(({ answers }) => answers ?? []);
        return {
          ...scoring.score(jobs, measures),
          ...(reportTypes && repeats[0] && { attackTypes: reportTypes(repeats) }),
        };
      },
    };
  },

  run({ data: { self, test, labels, alphabet, ignore, units }, seed, split }, model) {
    const [fitted, result] = fitThenPredict(
      () => model.fitTraces(self, randomOfSplit(seed, split), { alphabet, ignore, alarmsByGroup: units !== undefined }),
      (detector) => {
        const { scores, predicted } = detector.detect(test);
        return units
          ? { scores: highestOf(scores, units), predicted: highestOf(predicted, units) }
          : { scores, predicted };
      },
    );
    const { calibration } = fitted.snapshot;
    const [inSelf, inTest] = [countShort(self, fitted), countShort(test, fitted)];
    const unitLabels = units ? highestOf(labels, units) : labels;
    const falseAlarms = result.answers.predicted.filter((_, at) => unitLabels[at] === 0);
    return {
      ...result,
      cells: fitted.cellCount,
      threshold: fitted.threshold,
      expectedFalseAlarmRate: calibration?.units ? calibration.falseAlarmRate : undefined,
      notes: [
        ...(inSelf + inTest > 0 ? [shortTracesNote(fitted, `${inSelf} training and ${inTest} test`)] : []),
        ...(fitted.snapshot.arguments ? [ARGUMENTS_NOTE] : []),
        ...leftOutNotes(fitted),
        ...tooFewForAlarms(fitted),
        ...driftOfAlarms(fitted, falseAlarms),
      ],
    };
  },
};

export const ignoredCalls = ({ ignore }: DatasetSpec) => ignore?.map((call) => call.trim());

/** Groups the training traces by the unit that is scored (`by`), or else by `group`, so that each is held out whole. */
export function grouped(self: TraceSet, { by = 'trace', group, time }: DatasetSpec): TraceSet {
  if (time !== undefined) throw new UserError('Traces have no column for --time.');
  const unit = TRACE_UNITS.find((name) => name === (group ?? by));
  if (unit === undefined) throw new UserError(`For traces, --group is run or folder, not "${group}".`);
  if (by !== 'trace' && unit !== by) throw new UserError(`--by ${by} holds out whole ${by}s, so leave out --group.`);
  return group === undefined && by === 'trace' ? self : { ...self, groups: unitsOf(self, unit).of };
}

export function countShort({ traces }: TraceSet, { window }: FittedTraceDetector): number {
  return traces.filter(({ length }) => length < window).length;
}

/** The highest of many scores is high by chance, so size alone can tell the classes apart. */
function unevenUnits(by: TraceUnit, traceLabels: Int32Array, unitLabels: Int32Array): string[] {
  const anomalous = sum(traceLabels) / sum(unitLabels);
  const normal = (traceLabels.length - sum(traceLabels)) / (unitLabels.length - sum(unitLabels));
  if (!(anomalous > 1.5 * normal)) return [];
  return [
    `An anomalous ${by} holds ${anomalous.toFixed(1)} traces on average, and a normal one ${normal.toFixed(1)}. A ${by} gets the highest score of its traces, so size alone inflates these figures.`,
  ];
}
