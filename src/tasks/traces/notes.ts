/** Says what a trace detector's thresholds promise, and when its data was too little for that. */
import { counted, listed, numberText, percentText } from '../../core/phrases.js';
import type { FittedTraceDetector } from '../../estimators/trace-detector.js';
import { REACH } from '../../estimators/traces/alert-threshold.js';

/** A warning, unless enough was held out to place the alarm threshold. */
export function tooFewForAlarms({ params, snapshot: { calibration } }: FittedTraceDetector): string[] {
  const asked = Number(params.falseAlarmRate);
  const wanted = Math.ceil(1 / asked);
  if (!calibration || calibration.units >= (asked > 0 ? wanted : 2)) return [];
  const held = calibration.units > 0 ? `only ${calibration.units}` : 'none';
  const takes = asked > 0 ? `${percentText(asked)} of false alarms takes ${numberText(wanted)}` : 'it takes 2';
  return [
    `The alarm threshold is only a rough guess: ${takes} or more traces or runs to hold out, and the data has ${held}.`,
  ];
}

/** What was left out of the training traces. */
export function leftOutNotes({ seen, snapshot: { ignored, calibration } }: FittedTraceDetector): string[] {
  const absent = ignored.filter((call) => !seen.includes(call));
  return [
    ...(calibration?.copies
      ? [`${counted(calibration.copies, 'training trace')} only repeat others as copies do, and count once.`]
      : []),
    ...(ignored.length > 0 ? [`Calls left out: ${listed(ignored)}.`] : []),
    ...(absent.length > 0 ? [`Training never makes ${listed(absent)}: check the spelling.`] : []),
  ];
}

function monitorNotes({ params, snapshot: { alertThreshold, calibration } }: FittedTraceDetector): string[] {
  if (!calibration?.alerts) return [];
  const { calls, perMillion, unseen } = calibration.alerts;
  const budget = Number(params.alertBudget);
  const expected = `Expect about one false alert in ${numberText(Number((1e6 / perMillion).toPrecision(2)))} calls.`;
  const short = `The budget of ${numberText(budget)} in a million takes ${numberText(Math.ceil(1e6 / budget / REACH))} held-out calls, and the data has ${numberText(calls)}: record for longer.`;
  return [
    `Monitor: alerts above an activation of ${numberText(alertThreshold)}, and on any call never seen. ${calls > 0 ? expected : 'No rate of false alerts can be promised.'}`,
    ...(perMillion > budget ? [short] : []),
    ...(unseen > 0
      ? [
          `Held-out stretches with a call that the rest never made: ${numberText(unseen)}. Such calls alert on top of that rate.`,
        ]
      : []),
  ];
}

/** All that a user should know of a model that is about to be saved. */
export function trainingNotes(model: FittedTraceDetector): string[] {
  const { units = 0, falseAlarmRate = 1 } = model.snapshot.calibration ?? {};
  const expected = units > 0 ? ` Expect ${percentText(falseAlarmRate)} of new normal traces there.` : '';
  return [
    ...leftOutNotes(model),
    `Whole traces: alarms above a score of ${numberText(model.threshold)}.${expected}`,
    ...tooFewForAlarms(model),
    ...monitorNotes(model),
  ];
}
