/** Notes on the false-alarm rates to expect from a trace detector, and on whether it had enough data to set them. */
import { sum } from '../../core/arrays.js';
import { counted, listed, numberText, percentText } from '../../core/phrases.js';
import type { FittedTraceDetector } from '../../estimators/trace-detector.js';
import { MOST_EXTRAPOLATION } from '../../estimators/traces/alert-threshold.js';
import { isFarAbove } from '../../estimators/traces/drift.js';

/** A warning, unless enough was held out to place the alarm threshold. */
export function tooFewForAlarms({ params, snapshot: { calibration } }: FittedTraceDetector): string[] {
  const asked = Number(params.falseAlarmRate);
  const wanted = asked > 0 ? Math.ceil(1 / asked) : 2;
  if (!calibration || calibration.units >= wanted) return [];
  const held = calibration.units > 0 ? `only ${calibration.units}` : 'none';
  return [
    `The alarm threshold is only a rough guess: setting it for ${percentText(asked)} of false alarms needs ${numberText(wanted)} or more traces or runs to hold out, and the data has ${held}.`,
  ];
}

/** What was left out of the training traces. */
export function leftOutNotes({ seen, snapshot: { ignored, normal, calibration } }: FittedTraceDetector): string[] {
  const absent = (normal?.ignore ?? []).filter((call) => !seen.includes(call));
  return [
    ...(calibration?.copies
      ? [`Copies among the training traces, which count once: ${numberText(calibration.copies)}.`]
      : []),
    ...(ignored.length > 0 ? [`Calls left out: ${listed(ignored)}.`] : []),
    ...(absent.length > 0 ? [`The training traces never call ${listed(absent)}: check the spelling.`] : []),
  ];
}

/** `counts` are of the traces that are shorter than the model's window, such as `3 test`. */
export function shortTracesNote({ window, snapshot }: FittedTraceDetector, counts: string): string {
  const unless = snapshot.arguments ? ', unless a call or what it acts on is new' : '';
  return `${counts} traces are shorter than a window of ${counted(window, 'call')}, and score 0 with ${snapshot.name}${unless}.`;
}

const oneIn = (rate: number): string => `one false alert in ${numberText(Number((1 / rate).toPrecision(2)))} calls`;

function monitorNotes({
  params,
  snapshot: { alertThreshold, calibration, arguments: checked },
}: FittedTraceDetector): string[] {
  if (!calibration?.alerts) return [];
  const { calls, perMillion, unseen } = calibration.alerts;
  const asked = Number(params.alertBudget);
  const expected =
    calls > 0
      ? `Expect ${checked ? 'at most' : 'about'} ${oneIn(perMillion / 1e6)}.`
      : 'No rate of false alerts can be promised.';
  const needed = numberText(Math.ceil(1e6 / asked / MOST_EXTRAPOLATION));
  const tooShort = `For ${oneIn(asked / 1e6)}, as alertBudget asks, record for longer: that needs ${needed} calls to test the threshold on, and the data has ${numberText(calls)}.`;
  const rare = `${counted(unseen, 'part')} of the data made a call that the rest never made. Such rare calls raise alerts beyond that rate.`;
  return [
    `Monitor: alerts above a running score of ${numberText(alertThreshold)}, and on any call never seen. ${expected}`,
    ...(perMillion > asked ? [tooShort] : []),
    ...(unseen > 0 ? [rare] : []),
  ];
}

function argumentNotes({ snapshot: { arguments: checked, normal } }: FittedTraceDetector): string[] {
  if (!checked) return [];
  const targets = numberText(new Set(normal?.accesses?.distinct.map(({ target }) => target)).size);
  return [
    `A new path, program, address or error raises an alert too, and so does a burst. The model holds the paths and addresses of training (${targets}); with arguments=none it holds only the names of calls.`,
  ];
}

/** All that a user should know of a model that is about to be saved. */
export function trainingNotes(model: FittedTraceDetector): string[] {
  const { units = 0, falseAlarmRate = 1 } = model.snapshot.calibration ?? {};
  const expected = units > 0 ? ` Expect ${percentText(falseAlarmRate)} of new normal traces to exceed it.` : '';
  return [
    ...leftOutNotes(model),
    `Whole traces: alarms above a score of ${numberText(model.threshold)}.${expected}`,
    ...tooFewForAlarms(model),
    ...monitorNotes(model),
    ...argumentNotes(model),
  ];
}

/** For a monitor whose alerts run far above the expected rate. `path` is its model's file. */
export const driftOfAlerts = ({ expectedAlertRate }: FittedTraceDetector, path: string): string =>
  `Alerts run far above the expected ${oneIn(expectedAlertRate)}. If they are harmless, as after a change of workload, normal has drifted: record the program as it runs now, then train again or add that with aisbench tolerate ${path} RECORDING -o ${path}.`;

/** `alarms` is 1 for each normal test trace, run or folder that the model flagged, and 0 for the others. */
export function driftOfAlarms({ snapshot: { name, calibration } }: FittedTraceDetector, alarms: Int32Array): string[] {
  if (!calibration?.units || !isFarAbove(sum(alarms), calibration.falseAlarmRate * alarms.length)) return [];
  return [
    `${name} flags ${percentText(sum(alarms) / alarms.length)} of the normal test data, where ${percentText(calibration.falseAlarmRate)} was expected: normal has drifted since training. Add recent normal runs to --self, or to a saved model with aisbench tolerate.`,
  ];
}
