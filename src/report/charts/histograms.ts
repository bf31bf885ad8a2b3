import { sum } from '../../core/arrays.js';
import type { ScoreHistogram } from '../../core/study.js';
import { listed, numberText } from '../phrases.js';
import { type Chart, INK, MUTED, PALETTE } from './chart.js';
import { firstCharts, MOST_VIEWS, mostTelling, type Subject } from './subject.js';
import { codeColour, drawVega, PLOT, quantity } from './vega.js';

const KINDS = ['normal', 'anomalous'] as const;
/** Where the bars of the outliers stand, in bins from the last regular one. */
const OUTLIER_BAR = { gap: 1.5, from: 3, to: 4 };

export function histogramCharts({ results }: Subject): Chart[] {
  const charts = mostTelling(results).flatMap(({ label, details: { scoreHistogram } }) => {
    if (!scoreHistogram) return [];
    const line = scoreHistogram.threshold === null ? '' : ' The dashes mark the mean threshold for an alarm.';
    return {
      name: `scores-${label}`,
      title: `Anomaly scores of ${label}`,
      caption: `The bars of each class add up to 100%.${line}${outliersText(scoreHistogram)}`,
      draw: () => drawHistogram(scoreHistogram),
    };
  });
  return firstCharts(charts, MOST_VIEWS);
}

/** The ends that have outliers, each with its last edge and its direction. */
function outliersOf({ edges, outliers }: ScoreHistogram) {
  if (!outliers) return [];
  return [
    { ...outliers.below, side: 'below', edge: edges[0], sign: -1 },
    { ...outliers.above, side: 'above', edge: edges[edges.length - 1], sign: 1 },
  ].filter(({ normal, anomalous }) => normal + anomalous > 0);
}

function outliersText(histogram: ScoreHistogram): string {
  if (!histogram.outliers) return ' The last bar also holds the highest 1% of scores, however high.';
  const ends = outliersOf(histogram).map((end) => {
    const counts = listed(KINDS.filter((kind) => end[kind] > 0).map((kind) => `${numberText(end[kind])} ${kind}`));
    return `${counts} ${end.side} ${numberText(end.edge)}, as far as ${numberText(end.furthest)}`;
  });
  return ends.length > 0 ? ` Outliers stand apart, off the scale: ${ends.join('; ')}.` : '';
}

function drawHistogram(histogram: ScoreHistogram): Promise<string> {
  const { edges, threshold } = histogram;
  const ends = outliersOf(histogram);
  const beyond = ({ edge, sign }: (typeof ends)[number], bins: number) => edge + sign * bins * (edges[1] - edges[0]);
  const bars = KINDS.flatMap((name, kind) => {
    const own = [
      ...histogram[name].map((count, bin) => ({ count, x: edges[bin], end: edges[bin + 1] })),
      ...ends.map((end) => ({ count: end[name], x: beyond(end, OUTLIER_BAR.from), end: beyond(end, OUTLIER_BAR.to) })),
    ];
    const total = sum(own.map(({ count }) => count));
    return own.flatMap(({ count, ...bar }) => (count > 0 ? { ...bar, kind, y: (100 * count) / total } : []));
  });
  const [low, high] = [edges[0], edges[edges.length - 1]];
  // Past the last edge there is no scale, so a tick there would give the outliers a score that they do not have.
  const axis = {
    grid: false,
    labelExpr: `datum.value < ${low} || datum.value > ${high} ? '' : datum.label`,
    ticks: false,
  };
  const breaks = ends.map((end) => ({ x: beyond(end, OUTLIER_BAR.gap), at: beyond(end, OUTLIER_BAR.from) }));
  return drawVega(
    {
      ...PLOT,
      encoding: {
        x: quantity(
          'x',
          'Anomaly score',
          { zero: false, nice: ends.length === 0 },
          ends.length > 0 ? axis : { grid: false },
        ),
      },
      layer: [
        {
          data: { values: bars },
          mark: { type: 'rect', opacity: 0.6 },
          encoding: {
            x2: { field: 'end' },
            y: quantity('y', '% of class', { zero: true }),
            y2: { datum: 0 },
            color: codeColour('kind', 2, PALETTE),
          },
        },
        {
          data: { values: threshold === null ? [] : [{ x: threshold }] },
          mark: { type: 'rule', color: INK, strokeDash: [4, 3] },
        },
        { data: { values: breaks }, mark: { type: 'rule', color: MUTED } },
        { data: { values: breaks.map(({ at }) => ({ x: at })) }, mark: { type: 'text', text: 'outliers', y: -8 } },
      ],
    },
    { kind: KINDS },
  );
}
