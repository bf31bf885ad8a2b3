import { argMax } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { ParamValue } from '../../core/params.js';
import type { Study } from '../../core/study.js';
import { describeMeasure, directionOf } from '../../evaluation/measures/descriptions.js';
import type { AcrossDatasets } from '../../evaluation/statistics/across-datasets.js';
import { comparableMean, possible, sharedLabel } from '../../evaluation/statistics/contenders.js';
import { withoutNoise } from '../../evaluation/statistics/ranks.js';
import { counted, largest, listed, metricHeading, metricName, metricText, metricWithUnit } from '../phrases.js';
import { ACCENT, type Chart } from './chart.js';
import { BEST, drawHeatMap, type Side, sideAxis } from './heat-maps.js';
import { firstCharts, plotted, type Subject, sourceNote } from './subject.js';
import { drawVega, PLOT, quantity } from './vega.js';

/** One setting of a model, and its score. */
interface GridPoint {
  result: Study['results'][number];
  mean: number;
  sd?: number | null;
}

const MOST_SLICES = 4;
const MOST_GRIDS = 8;
/** Two settings are a comparison, and the leaderboard shows that. */
const FEWEST_POINTS = 3;

export function gridCharts(subject: Subject): Chart[] {
  const { rankBy } = subject.dataset;
  const points = subject.results.flatMap((result) => {
    const mean = comparableMean(result, rankBy);
    return mean === null ? [] : { result, mean, sd: result.metrics[rankBy].sd };
  });
  return chartsOfGrids(points, rankBy, 'grid', sourceNote(subject, 'means'));
}

/** The same charts for the means over data sets. */
export function sensitivityCharts({ metric, datasets, distinct, models }: AcrossDatasets, study: Study): Chart[] {
  const means = new Map(models.map(({ label, mean }) => [label, mean]));
  const points = study.results.flatMap((result) => {
    const mean = result.dataset === datasets[0] ? means.get(sharedLabel(result)) : undefined;
    return mean === undefined ? [] : { result, mean };
  });
  return chartsOfGrids(points, metric, 'sensitivity', `Means over ${counted(distinct, 'data set')}`).map((chart) => ({
    ...chart,
    title: `Sensitivity of ${chart.title}`,
  }));
}

/**
 * For each model that ran with several settings, a heat map over two parameters, or a line
 * over one. Further parameters are held fixed, with a chart for each setting: averaging would blend in a control.
 */
function chartsOfGrids(all: readonly GridPoint[], metric: string, kind: string, averaging: string): Chart[] {
  // A model that searched has no one setting, and so no place in a grid.
  const bestFirst = all.filter(({ result }) => !result.tuned).sort((a, b) => directionOf(metric) * (b.mean - a.mean));
  const charts = [...groupBy(bestFirst, ({ result }) => result.model)].flatMap(([model, points]) => {
    const held = heldParams(points);
    const slices = [...groupBy(points, (point) => settingsText(point, held))].filter(
      ([, own]) => own.length >= FEWEST_POINTS && variedParams(own).length > 0,
    );
    const some =
      slices.length > MOST_SLICES ? ` The best ${MOST_SLICES} of ${slices.length} such slices are shown.` : '';
    return slices.slice(0, MOST_SLICES).map(([setting, own]): Chart => {
      const sides = variedParams(own);
      const keys = sides.map(({ title }) => title);
      const band = sides.length === 1 && own[0].sd ? ', with one standard deviation each way' : '';
      const ties = own.filter((point) => isBest(point, own)).length - 1;
      const best = `${settingsText(own[0], sides)}${ties > 0 ? ` and ${ties} more` : ''}`;
      return {
        name: `${kind} ${metric} ${model} ${keys.join(' ')} ${setting}`,
        title: `${model}${setting && ` with ${setting}`}: ${metricName(metric)} by ${listed(keys)}`,
        caption: `${averaging}${band}. The best is marked: ${best}, with ${metricWithUnit(metric, own[0].mean)}. A setting picked from this chart has an optimistic score.${some}`,
        draw: () => (sides.length === 1 ? drawLine(own, sides[0], metric) : drawMap(own, sides, metric, points)),
      };
    });
  });
  return firstCharts(charts, MOST_GRIDS);
}

/** All but the two that span the most settings, so that a control run beside a grid does not become one of its axes. */
function heldParams(points: readonly GridPoint[]): Side[] {
  const varied = variedParams(points);
  const choices = varied.flatMap((a, at) => varied.slice(at + 1).map((b) => varied.filter((c) => c !== a && c !== b)));
  const fullestSlice = (held: Side[]) =>
    Math.max(...[...groupBy(points, (point) => settingsText(point, held)).values()].map(({ length }) => length));
  return choices[argMax(choices.map(fullestSlice))] ?? [];
}

function isBest({ mean }: GridPoint, [best]: readonly GridPoint[]): boolean {
  return withoutNoise(mean - best.mean) === 0;
}

function settingOf({ result: { params, details } }: GridPoint, key: string): ParamValue {
  return details.given[key] ?? params[key] ?? 'default';
}

function settingsText(point: GridPoint, sides: readonly Side[]): string {
  return sides.map(({ title }) => `${title}=${settingOf(point, title)}`).join(', ');
}

function numbersFirst(a: ParamValue, b: ParamValue): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return `${typeof a} ${a}` < `${typeof b} ${b}` ? -1 : 1;
}

/** Those with the most values first. */
function variedParams(points: readonly GridPoint[]): Side[] {
  const valuesOf = (key: string) => [...new Set(points.map((point) => settingOf(point, key)))].sort(numbersFirst);
  return [...new Set(points.flatMap(({ result }) => Object.keys(result.details.given)))]
    .sort()
    .map((key) => ({ title: key, names: valuesOf(key).map(String) }))
    .filter(({ names }) => names.length > 1)
    .sort((a, b) => b.names.length - a.names.length);
}

function placeOf(point: GridPoint, { title, names }: Side): number {
  return names.indexOf(String(settingOf(point, title)));
}

/** The shades span `all` of the model's points, so that its slices can be compared. */
function drawMap(points: readonly GridPoint[], [columns, rows]: Side[], metric: string, all: readonly GridPoint[]) {
  const like = largest(points.map(({ mean }) => mean));
  const cells = points.map((point) => ({
    x: placeOf(point, columns),
    y: placeOf(point, rows),
    value: plotted(metric, point.mean),
    text: metricText(metric, point.mean, like),
    isBest: isBest(point, points),
  }));
  const scores = all.map((point) => plotted(metric, point.mean));
  const range = [Math.min(...scores), Math.max(...scores)];
  return drawHeatMap(
    cells,
    columns,
    rows,
    describeMeasure(metric).lowerIsBetter ? range.reverse() : range,
    metricHeading(metric),
  );
}

function drawLine(points: readonly GridPoint[], side: Side, metric: string): Promise<string> {
  const values = points.map((point) => {
    const { mean, sd } = point;
    const [low, high] = [-1, 1].map((sign) => plotted(metric, possible(metric, mean + sign * (sd ?? 0))));
    return { x: placeOf(point, side), score: plotted(metric, point.mean), low, high, isBest: isBest(point, points) };
  });
  const y = quantity('score', metricHeading(metric));
  return drawVega(
    {
      ...PLOT,
      data: { values },
      encoding: { x: sideAxis('x', side, PLOT.width), color: { value: ACCENT } },
      layer: [
        { mark: { type: 'area', opacity: 0.12 }, encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' } } },
        { mark: { type: 'line', point: values.length <= 40 }, encoding: { y } },
        {
          data: { values: values.filter((point) => point.isBest) },
          mark: { type: 'point', size: 160, strokeWidth: 3, opacity: 1 },
          encoding: { y, color: { value: BEST } },
        },
      ],
    },
    { xNames: side.names },
  );
}
