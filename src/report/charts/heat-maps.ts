import { sum } from '../../core/arrays.js';
import { numberText } from '../phrases.js';
import { countsNotes, MOST_CLASSES_IN_A_MATRIX } from '../tables/results.js';
import { ACCENT, type Chart, INK, PALETTE, PAPER, textWidth } from './chart.js';
import { shortName, shortNames } from './names.js';
import { type Subject, sourceNote } from './subject.js';
import { codeAxis, drawVega, FONT_SIZE, GIVEN_COLOUR, PLOT, plotWidthBeside } from './vega.js';

/** From nearly clear, so that it suits a page of any colour. */
const SHADES = [`${ACCENT}10`, ACCENT];

/** Marks the best setting of a grid. */
export const BEST = PALETTE[1];

export interface Side {
  title: string;
  names: readonly string[];
}

interface HeatCell {
  x: number;
  y: number;
  value: number;
  text: string;
  isBest?: boolean;
}

export function confusionCharts(subject: Subject): Chart[] {
  const [best] = subject.results;
  const { labels, counts } = best.confusion;
  if (labels.length === 0 || labels.length > MOST_CLASSES_IN_A_MATRIX) return [];
  const cells = counts.flatMap((row, y) =>
    row.map((count, x) => ({ x, y, value: (100 * count) / (sum(row) || 1), text: numberText(count) })),
  );
  return [
    {
      name: 'confusion',
      title: `Confusion matrix of ${best.label}`,
      caption: countsNotes(subject.dataset, best)[0] ?? `${sourceNote(subject, 'pooled')}.`,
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

export function sideAxis(field: 'x' | 'y', { title, names }: Side, length: number) {
  const stride = Math.ceil(((FONT_SIZE + 3) * names.length) / length);
  const values = [...names.keys()].filter((code) => code % stride === 0);
  const isCrowded = field === 'x' && values.length * (widest(shortNames(names)) + 6) > length;
  return codeAxis(field, `${field}Names`, shortName(title), { values, labelAngle: isCrowded ? -90 : 0 });
}

function widest(texts: readonly string[]): number {
  return Math.max(...texts.map((text) => textWidth(text, FONT_SIZE)));
}

export function drawHeatMap(cells: HeatCell[], columns: Side, rows: Side, [pale, dark]: number[], unit: string) {
  const size = ({ names }: Side, least: number) => Math.min(420, Math.max(least, 36 * names.length));
  const [width, height] = [size(columns, plotWidthBeside(rows.names) - 40), size(rows, PLOT.height)];
  const isLabelled =
    widest(cells.map(({ text }) => text)) + 2 < width / columns.names.length &&
    FONT_SIZE + 4 < height / rows.names.length;
  // Not the paper's white, which the dark theme replaces.
  const inked = cells.map((cell) => ({ ...cell, colour: (cell.value - pale) / (dark - pale) > 0.6 ? '#fff' : INK }));
  const legend = {
    orient: 'right',
    title: unit,
    format: '.3~r',
    titleFontWeight: 'normal',
    titlePadding: 12,
    gradientLength: 140,
    gradientThickness: 10,
  } as const;
  const scale = { domain: [pale, dark], range: SHADES, interpolate: 'rgb' as const };
  return drawVega(
    {
      width,
      height,
      data: { values: inked },
      encoding: { x: sideAxis('x', columns, width), y: sideAxis('y', rows, height) },
      layer: [
        {
          mark: { type: 'rect', stroke: PAPER, strokeWidth: isLabelled ? 1.5 : 0 },
          encoding: { fill: { field: 'value', type: 'quantitative', scale, legend } },
        },
        {
          data: { values: inked.filter(({ isBest }) => isBest) },
          mark: { type: 'rect', filled: false, stroke: BEST, strokeWidth: 3 },
        },
        {
          data: { values: isLabelled ? inked : [] },
          mark: 'text',
          encoding: { text: { field: 'text' }, color: GIVEN_COLOUR },
        },
      ],
    },
    { xNames: columns.names, yNames: rows.names },
  );
}
