import type { Curve, Study } from '../../core/study.js';
import { describeMeasure } from '../../evaluation/measures/descriptions.js';
import { metricHeading } from '../phrases.js';
import { calibratedClass, calibrationsOf } from '../tables/calibration.js';
import { type Chart, INK, MUTED, PAPER } from './chart.js';
import { drawLines, equalLinesNote, type Line } from './lines.js';
import { MOST_LINES, plotted, type Subject, selectionNote, sourceNote } from './subject.js';
import { GIVEN_COLOUR, quantity, scaleOfLines } from './vega.js';

type Results = Study['results'];

const MOST_RELIABILITY_LINES = 5;
/** In a bin of fewer rows, the share that came true is mostly chance. */
const FEWEST_IN_A_BIN = 5;

const share = (field: string, title: string) => quantity(field, title, { domain: [0, 1] });

/** The best `most` of the results that have a curve, their lines, and the end of a caption for them. */
function linesOf(
  { results, colourOf }: Subject,
  curveOf: (result: Results[number]) => Curve | undefined,
  most = MOST_LINES,
) {
  const drawable = results.filter((result) => curveOf(result)?.length);
  const shown = drawable.slice(0, most);
  const lines = shown.map(
    (result): Line => ({
      name: result.label,
      colour: colourOf(result),
      curves: [(curveOf(result) ?? []).map(([x, y]) => ({ x, y }))],
    }),
  );
  return { shown, lines, note: selectionNote(shown.length, drawable.length) + equalLinesNote(lines) };
}

const DIAGONAL = {
  data: { values: [{ x: 0, y: 0, x2: 1, y2: 1 }] },
  mark: { type: 'rule' as const, color: MUTED, strokeWidth: 0.8, strokeDash: [1, 3] },
  encoding: { x2: { field: 'x2' }, y2: { field: 'y2' } },
};

export function rocCharts(subject: Subject): Chart[] {
  const { shown, lines, note } = linesOf(subject, ({ details }) => details.roc);
  if (lines.length === 0) return [];
  const decisions = shown.flatMap(({ pooled: { specificity, recall } }, place) =>
    typeof specificity === 'number' && typeof recall === 'number'
      ? { x: 1 - specificity, y: recall, colour: lines[place].colour }
      : [],
  );
  const asked = [...new Set(shown.flatMap(({ falseAlarmRate }) => falseAlarmRate?.asked ?? []))];
  const marks = [
    DIAGONAL,
    {
      data: { values: asked.map((x) => ({ x, y: 0, y2: 1 })) },
      mark: { type: 'rule' as const, color: INK, strokeDash: [4, 3] },
      encoding: { y2: { field: 'y2' } },
    },
    {
      data: { values: decisions },
      mark: { type: 'circle' as const, size: 70, opacity: 1, stroke: PAPER, strokeWidth: 1 },
      encoding: { fill: GIVEN_COLOUR },
    },
  ];
  const rule = asked.length > 0 ? ' The upright dashes mark the false-alarm rate asked for.' : '';
  const [x, y] = [share('x', 'False alarms: share of the negatives'), share('y', 'Recall: share of the positives')];
  return [
    {
      name: 'roc',
      title: 'ROC curves',
      caption: `${sourceNote(subject, 'pooled')}. A dot marks what a model obtained at its own threshold.${rule}${note}`,
      draw: () => drawLines(lines, { x, y, marks }),
    },
  ];
}

export function precisionRecallCharts(subject: Subject): Chart[] {
  const { lines, note } = linesOf(subject, ({ details }) => details.precisionRecall);
  if (lines.length === 0) return [];
  // Precision does not run straight between two thresholds, and the area reported is that under the steps.
  const draw = () => drawLines(lines, { x: share('x', 'Recall'), y: share('y', 'Precision'), isStepped: true });
  const caption = `${sourceNote(subject, 'pooled')}.${note}`;
  return [{ name: 'precision-recall', title: 'Precision-recall curves', caption, draw }];
}

export function reliabilityCharts(subject: Subject): Chart[] {
  const curveOf = ({ details: { reliability } }: Results[number]): Curve | undefined =>
    reliability
      ?.filter(({ count }) => count >= FEWEST_IN_A_BIN)
      .map(({ predicted, observed }) => [predicted, observed]);
  const calibrations = calibrationsOf(subject.results);
  const results = calibrations.map(({ result }) => result);
  const { lines, note } = linesOf({ ...subject, results }, curveOf, MOST_RELIABILITY_LINES);
  if (lines.length === 0) return [];
  const of = calibratedClass(calibrations[0]);
  const [x, y] = [share('x', `Probability given to ${of}`), share('y', 'Share of rows in that class')];
  return [
    {
      name: 'reliability',
      title: 'Reliability of the probabilities',
      caption: `On the diagonal, a probability comes true as often as it says. Of ten equal bins, those with ${FEWEST_IN_A_BIN} predictions or more get a dot; reliability.csv has them all.${note}`,
      draw: () => drawLines(lines, { x, y, mostDots: Infinity, marks: [DIAGONAL] }),
    },
  ];
}

export function timelineCharts(subject: Subject): Chart[] {
  const metrics = new Set(subject.results.flatMap(({ timeline }) => Object.keys(timeline?.metrics ?? {})));
  const isCumulative = subject.results.some(({ timeline }) => timeline?.byWindow);
  const caption = isCumulative
    ? 'Cumulative: over all events so far, so a line ends at the figure for the whole stream.'
    : 'For each window of events alone. Run the study again for cumulative lines.';
  return [...metrics].flatMap((metric) => {
    const { lines, note } = linesOf(subject, ({ timeline }) =>
      timeline?.events.flatMap((events, window): Curve => {
        const value = timeline.metrics[metric]?.[window] ?? null;
        return value === null ? [] : [[events, plotted(metric, value)]];
      }),
    );
    if (lines.length === 0) return [];
    const x = quantity('x', 'Events seen', { nice: false, zero: false });
    const y = quantity(
      'y',
      metricHeading(metric),
      scaleOfLines(lines.flatMap(({ curves }) => curves[0].map(({ y }) => y))),
    );
    return {
      name: `timeline-${metric}`,
      title: `${describeMeasure(metric).heading} over time`,
      caption: `${caption} ${sourceNote(subject, 'means')}, where the measure is defined.${note}`,
      draw: () => drawLines(lines, { x, y, mostDots: 12 }),
    };
  });
}
