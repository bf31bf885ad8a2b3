import { mean } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { SeriesChart, Simulation, SimulationRun } from '../../simulation/result.js';
import { counted, humanised } from '../phrases.js';
import { type Chart, colourAt } from './chart.js';
import { drawLines, equalLinesNote, type Line, type Point } from './lines.js';
import { quantity, scaleOfLines } from './vega.js';

const MOST_SEPARATE_RUNS = 10;
/** More bands would hide each other. */
const MOST_BANDS = 3;
/** A line through so few points shows them, since nothing was measured between them. */
const MOST_DOTS = 16;

export function seriesCharts({ charts, runs }: Simulation): Chart[] {
  const drawable = charts.map((chart) => ({ chart, each: linesOf(chart, runs) })).filter(({ each }) => each.length > 0);
  const [first] = drawable;
  const hasDropouts = first && first.each.length > first.chart.y.length && !first.each.every(endsTogether);
  return [
    ...(hasDropouts ? [runsLeftChart(first.chart, first.each)] : []),
    ...drawable.map(({ chart, each }) => {
      const { lines, caption } = summarised(each, runs[0].seed, hasDropouts);
      return lineChart(chart, lines, caption);
    }),
  ];
}

/**
 * A mean over runs that stop at different times describes only the survivors, so they are drawn apart. With several
 * variants that is a tangle: there it is the mean after all, beside a chart of how many runs are left.
 */
function summarised(each: Line[], seed: number, hasDropouts: boolean): { lines: Line[]; caption: string } {
  const count = each[0].curves.length;
  if (count === 1) return { lines: each, caption: `The run of seed ${seed}.` };
  if (!each.every(sharesTimes) || !(hasDropouts || each.every(endsTogether))) {
    const some = count > MOST_SEPARATE_RUNS ? `the first ${MOST_SEPARATE_RUNS} of ` : '';
    return {
      lines: each.map((line) => ({ ...line, curves: line.curves.slice(0, MOST_SEPARATE_RUNS) })),
      caption: `A line for each of ${some}${counted(count, 'run')}, as far as it went.`,
    };
  }
  const hasBands = each.length <= MOST_BANDS;
  const runs = hasDropouts ? `those of the ${counted(count, 'run')} that are still going` : counted(count, 'run');
  const band = tailOf(count) > 0 ? 'the 10th to the 90th percentile' : 'the least to the most';
  return {
    lines: each.map((line) => ({ ...line, curves: [meanCurve(line, hasBands)] })),
    caption: `The mean of ${runs}${hasBands ? `, in a band from ${band}` : ''}.`,
  };
}

function runsLeftChart(chart: SeriesChart, each: readonly Line[]): Chart {
  const lines = each.map((line) => ({
    ...line,
    curves: [
      longestOf(line).map(({ x }, step) => ({ x, y: line.curves.filter(({ length }) => length > step).length })),
    ],
  }));
  return lineChart({ ...chart, title: 'Runs still going', yTitle: 'Runs' }, lines, 'A line ends with its last run.');
}

function lineChart(chart: SeriesChart, lines: readonly Line[], caption: string): Chart {
  const { title, xTitle = humanised(chart.x), yTitle = chart.y.map(humanised).join(', '), xScale: type } = chart;
  const points = lines.flatMap(({ curves }) => curves.flat());
  const ticks = (axis: 'x' | 'y') => (points.every((point) => Number.isInteger(point[axis])) ? { tickMinStep: 1 } : {});
  const x = quantity('x', xTitle, { nice: false, ...(type ? { type } : { zero: false }) }, ticks('x'));
  const y = quantity('y', yTitle, scaleOfLines(points.map(({ y }) => y)), ticks('y'));
  // A lone line that is no variant's is named by the title.
  const hasLegend = lines.length > 1 || lines[0].name !== humanised(chart.y[0]);
  const draw = () => drawLines(lines, { x, y, hasLegend, mostDots: MOST_DOTS });
  return { name: title, title, caption: caption + equalLinesNote(lines), draw };
}

/** A line for each series of each variant, with a curve for each run. */
function linesOf(chart: SeriesChart, runs: readonly SimulationRun[]): Line[] {
  const { x, y, names = y.map(humanised) } = chart;
  return [...groupBy(runs, (run) => run.variant)].flatMap(([variant, own], place) =>
    y.flatMap((key, series) => {
      const recorded = own.filter((run) => run.series[x] && run.series[key]?.length);
      if (recorded.length === 0) return [];
      const parts = variant === undefined ? [names[series]] : y.length > 1 ? [variant, names[series]] : [variant];
      const curves = recorded.map((run) => curveOf(chart, key, run));
      return { name: parts.join(': '), colour: colourAt(place * y.length + series), curves };
    }),
  );
}

function curveOf({ x, until, stepsAPoint = 1 }: SeriesChart, key: string, { series, outcome }: SimulationRun): Point[] {
  const end = until === undefined ? undefined : outcome[until];
  const times = typeof end === 'number' ? series[x].filter((time) => time <= end) : series[x];
  return Array.from({ length: Math.floor(times.length / stepsAPoint) }, (_, point) => {
    const last = (point + 1) * stepsAPoint;
    return { x: times[last - 1], y: mean(series[key].slice(last - stepsAPoint, last)) };
  });
}

function longestOf({ curves }: Line): readonly Point[] {
  return curves.reduce((longest, curve) => (curve.length > longest.length ? curve : longest));
}

function endsTogether({ curves }: Line): boolean {
  return curves.every(({ length }) => length === curves[0].length);
}

function sharesTimes(line: Line): boolean {
  const times = longestOf(line);
  return line.curves.every((curve) => curve.every(({ x }, step) => x === times[step].x));
}

/** How many of `count` values lie below a band, and how many above. */
function tailOf(count: number): number {
  return Math.round(0.1 * (count - 1));
}

function meanCurve(line: Line, hasBand: boolean): Point[] {
  return longestOf(line).map(({ x }, step) => {
    const values = Float64Array.from(line.curves.flatMap((curve) => curve[step]?.y ?? [])).sort();
    const tail = tailOf(values.length);
    return { x, y: mean(values), ...(hasBand && { low: values[tail], high: values[values.length - 1 - tail] }) };
  });
}
