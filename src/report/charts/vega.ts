import type { Config, TopLevelSpec } from 'vega-lite';
import { clamp, sum } from '../../core/arrays.js';
import { FONT, GRID, INK, PALETTE, PAPER, textWidth } from './chart.js';
import { shortNames } from './names.js';

/** With its axes, a chart fits half a page, or a phone. */
export const PLOT = { width: 350, height: 230 };
export const TALL_PLOT = { ...PLOT, height: 300 };
export const FONT_SIZE = 11;
/** A legend's symbol, and the gaps around it. */
const LEGEND_KEY_WIDTH = 38;

/** Long names take their room from the plot, so that the chart keeps its width and its text need not shrink. */
export function plotWidthBeside(names: readonly string[]): number {
  const widest = Math.max(...shortNames(names).map((name) => textWidth(name, FONT_SIZE)));
  return clamp(Math.floor(PLOT.width + 20 - widest), 120, 270);
}

/** The colour that a datum has in its `colour`, with no legend. */
export const GIVEN_COLOUR = { field: 'colour', type: 'nominal', scale: null } as const;

const THEME: Config = {
  font: FONT,
  aria: false,
  background: PAPER,
  padding: 6,
  view: { stroke: null },
  axis: {
    domainColor: '#9aa5b1',
    tickColor: '#9aa5b1',
    tickSize: 4,
    gridColor: GRID,
    labelColor: INK,
    labelFontSize: FONT_SIZE,
    labelLimit: 0,
    labelFlush: false,
    titleColor: INK,
    titleFontSize: 12,
    titleFontWeight: 'normal',
    titlePadding: 8,
  },
  axisQuantitative: { tickCount: 5, labelOverlap: 'parity', labelSeparation: 6 },
  legend: {
    orient: 'bottom',
    offset: 10,
    rowPadding: 3,
    labelColor: INK,
    labelFontSize: FONT_SIZE,
    labelLimit: 0,
    titleColor: INK,
    symbolOpacity: 1,
    symbolStrokeWidth: 2,
    symbolLimit: 0,
  },
  line: { strokeWidth: 1.6, strokeJoin: 'round' },
  text: { color: INK, fontSize: FONT_SIZE },
};

/** The command line's bundle can load these packages only by `import()`. */
export async function loadVega(): Promise<{
  vega: typeof import('vega');
  compile: typeof import('vega-lite').compile;
}> {
  const [vega, { compile }] = await Promise.all([import('vega'), import('vega-lite')]);
  // Without a canvas, vega guesses a third too wide and leaves that much blank beside every label.
  (vega as unknown as { textMetrics: { width: unknown } }).textMetrics.width = (
    item: { fontSize?: number },
    text = '',
  ) => textWidth(String(text), item.fontSize ?? FONT_SIZE);
  return { vega, compile };
}

/** A line chart's axis includes zero only if the lines then still take up half of it, or are level anyway. */
export function scaleOfLines(heights: readonly number[]): { zero: boolean } {
  const least = heights.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const most = heights.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  return { zero: least === most || 2 * (most - least) >= Math.max(most, -least) };
}

/** Lists of names, which a spec's data refers to by position: see `codeAxis`. */
type Names = Record<string, readonly string[]>;

/** As many as fit under the plot. A legend fills its rows first. */
function legendColumns(names: readonly string[]): number {
  const widths = names.map((name) => textWidth(name, FONT_SIZE) + LEGEND_KEY_WIDTH);
  const widest = (column: number, columns: number) => Math.max(0, ...widths.filter((_, at) => at % columns === column));
  const fits = (columns: number) =>
    sum(Array.from({ length: columns }, (_, at) => widest(at, columns))) <= PLOT.width + 20;
  return [5, 4, 3, 2].find(fits) ?? 1;
}

export async function drawVega(spec: TopLevelSpec, names: Names = {}): Promise<string> {
  const { vega, compile } = await loadVega();
  const params = Object.entries(names).map(([name, texts]) => ({ name, value: shortNames(texts) }));
  const columns = legendColumns(params[0]?.value ?? []);
  const config = { ...THEME, legend: { ...THEME.legend, columns } };
  const compiled = compile({ ...spec, params } as TopLevelSpec, { config }).spec;
  const view = new vega.View(vega.parse(compiled), { renderer: 'none' });
  const svg = await view.toSVG();
  view.finalize();
  return svg;
}

/**
 * Users' names never become fields, keys or expressions of a spec, where a dot, a bracket or `__proto__` would mean
 * something. The data holds a position in `field`, and the label is looked up in the list of names `list`.
 */
export function codeAxis(field: string, list: string, title: string | null, axis: object = {}) {
  const guide = { title, labelExpr: `${list}[datum.value]`, ticks: false, domain: false, labelPadding: 6, ...axis };
  return { field, type: 'ordinal', axis: guide } as const;
}

/** Colours the positions in `field`, with a legend from the list of names of the same name. */
export function codeColour(field: string, count: number, colours: readonly string[] = PALETTE) {
  const domain = Array.from({ length: count }, (_, code) => code);
  const scale = { domain, range: domain.map((code) => colours[code % colours.length]) };
  return { field, type: 'nominal', scale, legend: { title: null, labelExpr: `${field}[datum.value]` } } as const;
}

export type Quantity = ReturnType<typeof quantity>;

export function quantity(field: string, title: string | null, scale: object = { zero: false }, axis: object = {}) {
  return { field, type: 'quantitative', scale, axis: { title, ...axis } } as const;
}
