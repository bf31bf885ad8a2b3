import { mean } from '../../core/arrays.js';
import type { Result } from '../../core/study.js';
import { describeMeasure, directionOf } from '../../evaluation/measures/descriptions.js';
import type { AcrossDatasets } from '../../evaluation/statistics/across-datasets.js';
import { meanOfEachTestSet } from '../../evaluation/statistics/test-sets.js';
import { gapHeading, listed, metricHeading, metricName } from '../phrases.js';
import { meanOf, secondsOf, splitNoun } from '../tables/results.js';
import { ACCENT, type Chart, INK, MUTED, PALETTE } from './chart.js';
import { shortNames } from './names.js';
import { plotted, type Subject, selectionNote, sourceNote } from './subject.js';
import { codeAxis, drawVega, GIVEN_COLOUR, PLOT, plotWidthBeside, quantity } from './vega.js';

const MOST_ROWS = 20;
const MOST_DOTS_IN_A_ROW = 100;
const MOST_LABELS = 16;
const MOST_POINTS = 1000;

const colourOf = ({ baseline }: Result) => (baseline ? MUTED : ACCENT);

interface Strip {
  name: string;
  colour: string;
  values: number[];
}

export function spreadCharts({ dataset, results }: Subject): Chart[] {
  const { rankBy } = dataset;
  const varied = results.filter(({ metrics }) => (metrics[rankBy]?.n ?? 0) > 1);
  if (varied.length === 0) return [];
  const strips = varied.slice(0, MOST_ROWS).map((result) => ({
    name: result.label,
    colour: colourOf(result),
    values: (result.details.splits[rankBy] ?? []).flatMap((value) => (value === null ? [] : plotted(rankBy, value))),
  }));
  const caption = `${dotsNote(strips, splitNoun(dataset))}; baselines are grey.${selectionNote(strips.length, varied.length)}`;
  const draw = () => drawStrips(strips, metricHeading(rankBy));
  return [{ name: `spread-${rankBy}`, title: `Spread of ${metricName(rankBy)}`, caption, draw }];
}

/** Data sets differ more than models do, so each score is measured from the best on its data set. */
export function shortfallCharts({ metric, datasets, sameData, models }: AcrossDatasets): Chart[] {
  const direction = directionOf(metric);
  const originals = datasets.map((name) => sameData.find((names) => names.includes(name))?.[0] ?? name);
  const merits = models.map(({ scores }) => meanOfEachTestSet(scores, originals).map((x) => direction * (x as number)));
  const best = merits[0].map((_, row) => Math.max(...merits.map((own) => own[row])));
  const colours = models.some(({ scottKnottGroup }) => scottKnottGroup > 1)
    ? ' The colour changes with each Scott-Knott rank.'
    : '';
  const strips = models.slice(0, MOST_ROWS).map(({ label, scottKnottGroup }, place) => ({
    name: label,
    colour: scottKnottGroup % 2 ? ACCENT : PALETTE[1],
    values: merits[place].map((merit, row) => plotted(metric, best[row] - merit)),
  }));
  return [
    {
      name: `shortfall-${metric}`,
      title: `Distance from the best ${metricName(metric)} on each data set`,
      caption: `${dotsNote(strips, 'data set')}.${colours}${selectionNote(strips.length, models.length)}`,
      draw: () => drawStrips(strips, gapHeading(`Distance in ${metricName(metric)}`, metric)),
    },
  ];
}

function dotsNote([{ values }]: readonly Strip[], noun: string): string {
  const each = values.length > MOST_DOTS_IN_A_ROW ? `each of the first ${MOST_DOTS_IN_A_ROW} ${noun}s` : `each ${noun}`;
  return `A dot for ${each} and a bar at the mean`;
}

function drawStrips(strips: readonly Strip[], xTitle: string): Promise<string> {
  const dots = strips.flatMap(({ values, colour }, model) =>
    // Steps of the golden ratio keep equal scores from hiding each other.
    values.slice(0, MOST_DOTS_IN_A_ROW).map((x, place) => ({ model, x, shift: (place * 0.618) % 1, colour })),
  );
  const means = strips.map(({ values }, model) => ({ model, x: mean(values) }));
  const yOffset = { field: 'shift', type: 'quantitative' as const, scale: { domain: [-0.6, 1.6] } };
  return drawVega(
    {
      width: plotWidthBeside(strips.map(({ name }) => name)),
      height: Math.max(Math.min(PLOT.height, 44 * strips.length), 20 * strips.length),
      encoding: {
        x: quantity('x', xTitle, { zero: false, nice: false, padding: 8 }),
        y: codeAxis('model', 'models', null, { grid: true, tickBand: 'extent' }),
      },
      layer: [
        {
          data: { values: dots },
          mark: { type: 'circle', size: 24, opacity: 0.55 },
          encoding: { yOffset, color: GIVEN_COLOUR },
        },
        { data: { values: means }, mark: { type: 'tick', color: INK, thickness: 2, size: 16, opacity: 1 } },
      ],
    },
    { models: strips.map(({ name }) => name) },
  );
}

interface Cost {
  name: string;
  words: string;
  heading: string;
  of(result: Result): number | null;
}

const COSTS: Cost[] = [
  { name: 'time', words: 'running time', heading: 'Seconds to fit and predict', of: secondsOf },
  { name: 'cells', words: 'cells kept', heading: 'Cells or detectors kept', of: ({ cells }) => cells },
];

export function costCharts(subject: Subject): Chart[] {
  const { dataset, results } = subject;
  const { rankBy } = dataset;
  return COSTS.flatMap((cost) => {
    const all = results.flatMap((result) => {
      const [x, score] = [cost.of(result), meanOf(result, rankBy)];
      if (!x || score === null) return [];
      return { x, y: plotted(rankBy, score), name: result.label, colour: colourOf(result) };
    });
    if (all.every(({ x }) => x === all[0].x)) return [];
    const points = all.slice(0, MOST_POINTS);
    const named = points.length > MOST_LABELS ? ` The best ${MOST_LABELS} are named.` : '';
    const absent = results.filter((result) => !cost.of(result)).map(({ label }) => label);
    const leftOut = absent.length > 0 ? ` It has no place for ${listed(absent, 4)}, with no ${cost.words}.` : '';
    return {
      name: `${cost.name}-${rankBy}`,
      title: `${describeMeasure(rankBy).heading} against ${cost.words}`,
      caption: `${sourceNote(subject, 'means')}; baselines are grey. The horizontal axis is logarithmic.${leftOut}${selectionNote(points.length, all.length)}${named}`,
      draw: () => drawNamedPoints(points, cost.heading, metricHeading(rankBy)),
    };
  });
}

/** Good models crowd together, so their names stand in a column beside the plot, each on a thread to its point. */
function drawNamedPoints(
  points: { x: number; y: number; name: string }[],
  xTitle: string,
  yTitle: string,
): Promise<string> {
  const scores = points.map(({ y }) => y);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const margin = 0.06 * (most - least) || 0.5;
  const [low, high] = [least - margin, most + margin];
  const named = points.slice(0, MOST_LABELS).sort((a, b) => b.y - a.y || b.x - a.x);
  const names = shortNames(named.map(({ name }) => name));
  const width = plotWidthBeside(names) - 30;
  const lineHeight = ((high - low) * 14) / PLOT.height;
  let ceiling = Infinity;
  const threads = named.map((point, place) => {
    const floor = low + (named.length - 1 - place) * lineHeight;
    ceiling = Math.max(floor, Math.min(point.y, ceiling - lineHeight));
    return { ...point, name: names[place], nameY: ceiling };
  });
  const x = quantity(
    'x',
    xTitle,
    { type: 'log', nice: false, padding: 14 },
    { format: '~g', grid: false, labelOverlap: 'greedy', labelSeparation: 10 },
  );
  const y = quantity('y', yTitle, { domain: [low, high], nice: false, zero: false }, { grid: false });
  return drawVega({
    ...PLOT,
    width,
    encoding: { y, color: GIVEN_COLOUR },
    layer: [
      {
        data: { values: threads },
        mark: { type: 'rule', opacity: 0.3, strokeWidth: 0.8 },
        encoding: { x, x2: { value: width }, y2: { field: 'nameY' } },
      },
      {
        data: { values: points },
        mark: { type: 'circle', size: points.length > 50 ? 16 : 56, opacity: 0.85 },
        encoding: { x },
      },
      {
        data: { values: threads },
        mark: { type: 'text', align: 'left', x: width + 4 },
        encoding: { y: { ...y, field: 'nameY' }, text: { field: 'name' } },
      },
    ],
  });
}
