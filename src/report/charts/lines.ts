/** Line charts in which no line hides another. */
import type { LayerSpec } from 'vega-lite/types_unstable/spec/layer.js';
import { groupBy } from '../../core/group.js';
import { listed } from '../phrases.js';
import { thinned } from './thinning.js';
import { codeColour, drawVega, GIVEN_COLOUR, PLOT, type Quantity } from './vega.js';

export interface Point {
  x: number;
  y: number;
  /** A band around the line. */
  low?: number;
  high?: number;
}

/** One entry of the legend: a curve, or one for each run. */
export interface Line {
  name: string;
  colour: string;
  curves: (readonly Point[])[];
}

interface LineOptions {
  x: Quantity;
  y: Quantity;
  isStepped?: boolean;
  hasLegend?: boolean;
  /** A curve with no more points than this shows them as dots. */
  mostDots?: number;
  /** Drawn over the lines. */
  marks?: LayerSpec<string>['layer'];
}

/** Lines in one square of a grid with this many to a side look like one line. */
const SQUARES = 120;
const DASHES = [
  [1, 0],
  [7, 5],
  [2, 4],
  [11, 8],
  [4, 7],
  [1, 6],
  [14, 15],
  [5, 12],
];

/** The squares that each line passes through. */
function footprints(lines: readonly Point[][][]): Set<number>[] {
  const points = lines.flat(2);
  const [columnOf, rowOf] = (['x', 'y'] as const).map((axis) => {
    const values = Float64Array.from(points, (point) => point[axis]).sort();
    return (point: Point) => (SQUARES * (point[axis] - values[0])) / (values[values.length - 1] - values[0] || 1);
  });
  return lines.map((curves) => {
    const squares = new Set<number>();
    for (const curve of curves) {
      for (const [at, to] of curve.entries()) {
        const from = curve[at - 1] ?? to;
        const [across, up] = [columnOf(to) - columnOf(from), rowOf(to) - rowOf(from)];
        const steps = Math.ceil(Math.max(1, Math.abs(across), Math.abs(up)));
        for (let step = 0; step <= steps; step++) {
          const [column, row] = [columnOf(from) + (across * step) / steps, rowOf(from) + (up * step) / steps];
          squares.add(Math.round(column) * (SQUARES + 1) + Math.round(row));
        }
      }
    }
    return squares;
  });
}

/** Where two lines share a third of their way, the earlier is wider, and the later has dashes to let it through. */
export function strokesOf(lines: readonly Line[], isLogarithmic = false): { width: number; dash: number[] }[] {
  const placed = (point: Point) => (isLogarithmic ? { ...point, x: Math.log(point.x) } : point);
  const squares = footprints(lines.map(({ curves }) => curves.map((curve) => curve.map(placed))));
  const runTogether = (a: Set<number>, b: Set<number>) =>
    3 * [...a].filter((square) => b.has(square)).length > Math.min(a.size, b.size);
  return squares.map((own, place) => {
    const [below, above] = [squares.slice(0, place), squares.slice(place + 1)].map(
      (others) => others.filter((other) => runTogether(own, other)).length,
    );
    return { width: 1.6 + Math.min(2, 0.4 * above), dash: DASHES[below % DASHES.length] };
  });
}

/** The end of a caption that names the lines which are one and the same. */
export function equalLinesNote(lines: readonly Line[]): string {
  const equals = [...groupBy(lines, ({ curves }) => JSON.stringify(curves)).values()].filter(
    ({ length }) => length > 1,
  );
  return equals.map((equal) => ` The lines of ${listed(equal.map(({ name }) => name))} are equal.`).join('');
}

export function drawLines(full: readonly Line[], options: LineOptions) {
  const { x, y, isStepped, hasLegend = true, mostDots = 1, marks = [] } = options;
  const lines = full.map((line) => ({ ...line, curves: line.curves.map((curve) => thinned(curve, ({ y }) => y)) }));
  const strokes = strokesOf(lines, 'type' in x.scale && x.scale.type === 'log');
  const values = lines.flatMap(({ curves }, line) =>
    curves.flatMap((curve, run) =>
      curve.map((point, step) => ({ ...point, line, run, step, width: strokes[line].width })),
    ),
  );
  const dots = lines.flatMap(({ curves, colour }) =>
    curves.filter(({ length }) => length <= mostDots).flatMap((curve) => curve.map((point) => ({ ...point, colour }))),
  );
  const bands = values.flatMap((point) =>
    point.low === undefined ? [] : { ...point, colour: lines[point.line].colour },
  );
  const colours = lines.map(({ colour }) => colour);
  const { legend, ...code } = codeColour('line', lines.length, colours);
  const guide = { ...code, legend: hasLegend ? { ...legend, symbolType: 'stroke', symbolSize: 500 } : null };
  return drawVega(
    {
      ...PLOT,
      encoding: { x, y },
      layer: [
        {
          data: { values: bands },
          mark: { type: 'area', opacity: 0.15 },
          encoding: { y: { ...y, field: 'low' }, y2: { field: 'high' }, fill: GIVEN_COLOUR, detail: { field: 'line' } },
        },
        {
          data: { values },
          mark: {
            type: 'line',
            interpolate: isStepped ? 'step-before' : 'linear',
            opacity: values.some(({ run }) => run > 0) ? 0.6 : 1,
          },
          encoding: {
            stroke: guide,
            strokeDash: { ...guide, scale: { ...code.scale, range: strokes.map(({ dash }) => dash) } },
            strokeWidth: { field: 'width', type: 'quantitative', scale: null },
            detail: { field: 'run' },
            order: { field: 'step', type: 'quantitative' },
          },
        },
        { data: { values: dots }, mark: { type: 'circle', size: 22, opacity: 1 }, encoding: { fill: GIVEN_COLOUR } },
        ...marks,
      ],
    },
    { line: lines.map(({ name }) => name) },
  );
}
