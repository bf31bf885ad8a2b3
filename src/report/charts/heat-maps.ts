import { mean, sum } from '../../core/arrays.js';
import type { ParamValue } from '../../core/params.js';
import type { Study } from '../../core/study.js';
import { comparableMean } from '../../evaluation/statistics/contenders.js';
import { groupBy } from '../group.js';
import { MOST_CLASSES_IN_A_MATRIX } from '../tables/results.js';
import { listed, metricHeading, metricInfo, metricName, metricText, numberText } from '../words.js';
import { ACCENT, type Chart, INK } from './chart.js';
import { plotted, type Subject } from './subject.js';
import { codeAxis, drawVega, label, PLOT, quantity } from './vega.js';

const MOST_GRIDS = 6;
/** Beyond this many rows or columns a cell has no room for its figure. */
const MOST_LABELLED_CELLS = 12;
const SHADES = ['#f3f7fb', ACCENT];

interface Side {
  title: string;
  names: readonly string[];
}

interface HeatCell {
  x: number;
  y: number;
  value: number;
  text: string;
}

export function confusionCharts({ results: [best] }: Subject): Chart[] {
  const { labels, counts } = best.confusion;
  if (labels.length === 0 || labels.length > MOST_CLASSES_IN_A_MATRIX) return [];
  const cells = counts.flatMap((row, y) =>
    row.map((count, x) => ({ x, y, value: (100 * count) / (sum(row) || 1), text: numberText(count) })),
  );
  return [
    {
      name: 'confusion',
      title: `Confusion matrix of ${best.label}`,
      caption: 'Test predictions summed over splits, shaded by their share of the actual class.',
      draw: () =>
        drawHeatMap(
          cells,
          { title: 'Predicted', names: labels },
          { title: 'Actual', names: labels },
          [0, 100],
          '% of class',
        ),
    },
  ];
}

/** For each model that ran with several settings: a map for each pair of varied parameters, or a line for one. */
export function gridCharts({ dataset: { rankBy }, results }: Subject): Chart[] {
  const complete = results.filter((result) => comparableMean(result, rankBy) !== null);
  const charts = [...groupBy(complete, ({ model }) => model)].flatMap(([model, points]) => {
    const varied = variedParams(points);
    const views = varied.length === 1 ? [varied] : varied.flatMap((x, at) => varied.slice(at + 1).map((y) => [x, y]));
    return views.map((view): Chart => {
      const keys = view.map(({ title }) => title);
      const others = varied.map(({ title }) => title).filter((key) => !keys.includes(key));
      return {
        name: `grid-${model}-${keys.join('-')}`,
        title: `${model}: ${metricName(rankBy)} by ${listed(keys)}`,
        caption: `Means over splits${others.length > 0 ? ` and over the values of ${listed(others)}` : ''}. The best setting was picked on the test data, so its figure is optimistic.`,
        draw: () => drawGrid(points, view, rankBy),
      };
    });
  });
  return charts.slice(0, MOST_GRIDS);
}

function settingOf({ params, details }: Study['results'][number], key: string): ParamValue {
  return details.given[key] ?? params[key] ?? 'default';
}

/** Those with the most values first. */
function variedParams(points: Study['results']): Side[] {
  const numbersFirst = (a: ParamValue, b: ParamValue) =>
    typeof a === 'number' && typeof b === 'number' ? a - b : `${typeof a}${a}` < `${typeof b}${b}` ? -1 : 1;
  return [...new Set(points.flatMap(({ details }) => Object.keys(details.given)))]
    .sort()
    .map((key) => ({
      title: key,
      names: [...new Set(points.map((point) => settingOf(point, key)))].sort(numbersFirst).map(String),
    }))
    .filter(({ names }) => names.length > 1)
    .sort((a, b) => b.names.length - a.names.length);
}

function drawGrid(points: Study['results'], view: readonly Side[], metric: string): Promise<string> {
  const placeOf = (point: Study['results'][number]) =>
    view.map(({ title, names }) => names.indexOf(String(settingOf(point, title))));
  const cells = [...groupBy(points, (point) => placeOf(point).join()).values()].map((alike) => {
    const [x, y] = placeOf(alike[0]);
    const score = mean(alike.flatMap((point) => comparableMean(point, metric) ?? []));
    return { x, y, value: plotted(metric, score), text: metricText(metric, score) };
  });
  const [columns, rows] = view;
  if (rows) {
    const values = cells.map(({ value }) => value);
    const range = [Math.min(...values), Math.max(...values)];
    return drawHeatMap(
      cells,
      columns,
      rows,
      metricInfo(metric).lowerIsBetter ? range.reverse() : range,
      metricHeading(metric),
    );
  }
  return drawVega(
    {
      ...PLOT,
      data: { values: cells },
      mark: { type: 'line', color: ACCENT, point: cells.length <= 40 && { color: ACCENT } },
      encoding: { x: sideAxis('x', columns), y: quantity('value', metricHeading(metric)) },
    },
    { xNames: columns.names },
  );
}

function sideAxis(field: 'x' | 'y', { title, names }: Side) {
  const stride = Math.ceil(names.length / MOST_CLASSES_IN_A_MATRIX);
  const values = [...names.keys()].filter((code) => code % stride === 0);
  const isCrowded = field === 'x' && values.length * Math.max(...names.map(({ length }) => length)) > 40;
  return codeAxis(field, `${field}Names`, label(title), { values, labelAngle: isCrowded ? -45 : 0 });
}

function drawHeatMap(cells: HeatCell[], columns: Side, rows: Side, [pale, dark]: number[], unit: string) {
  const size = ({ names }: Side, least: number) => Math.min(420, Math.max(least, 36 * names.length));
  const isLabelled = Math.max(columns.names.length, rows.names.length) <= MOST_LABELLED_CELLS;
  const inked = cells.map((cell) => ({ ...cell, ink: (cell.value - pale) / (dark - pale) > 0.6 ? 'white' : INK }));
  const legend = { title: unit, titleFontWeight: 'normal', gradientLength: 140, gradientThickness: 10 } as const;
  const scale = { domain: [pale, dark], range: SHADES, interpolate: 'rgb' as const };
  return drawVega(
    {
      width: size(columns, 260),
      height: size(rows, PLOT.height),
      data: { values: inked },
      encoding: { x: sideAxis('x', columns), y: sideAxis('y', rows) },
      layer: [
        {
          mark: { type: 'rect', stroke: 'white', strokeWidth: isLabelled ? 1.5 : 0 },
          encoding: { fill: { field: 'value', type: 'quantitative', scale, legend } },
        },
        {
          data: { values: isLabelled ? inked : [] },
          mark: 'text',
          encoding: { text: { field: 'text' }, color: { field: 'ink', type: 'nominal', scale: null } },
        },
      ],
    },
    { xNames: columns.names, yNames: rows.names },
  );
}
