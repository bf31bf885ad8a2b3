import widthOf from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import { sum } from '../../core/arrays.js';
import { type DocumentPart, isNumericColumn, type PrintedCell, type PrintedTable } from '../document.js';
import { printable } from '../phrases.js';
import { packed } from './wrapping.js';

const WIDTH = 100;
/** The first column is never squeezed below this. A longer name gets a line to itself. */
const NARROWEST_NAMES = 16;

interface Spacing {
  plusMinus: string;
  gap: number;
  /** Wraps the headings of figures, and drops their percent signs. */
  narrowHeadings?: boolean;
}

/** From roomy to tight: the first that fits is used. */
const SPACINGS: Spacing[] = [
  { plusMinus: ' ± ', gap: 2 },
  { plusMinus: ' ±', gap: 2, narrowHeadings: true },
  { plusMinus: '±', gap: 2, narrowHeadings: true },
  { plusMinus: '±', gap: 1, narrowHeadings: true },
];

interface WrappedColumn {
  heading: string[];
  cells: string[];
  width: number;
  numeric: boolean;
}

export function renderTerminal(block: DocumentPart): string {
  if (typeof block === 'string') return paragraph(block);
  if ('columns' in block)
    return [paragraph(block.title), grid(block), ...(block.notes ?? []).map(paragraph)].join('\n');
  const heading = printable(block.heading);
  return `${heading}\n${'='.repeat(Math.min(WIDTH, widthOf(heading)))}`;
}

function grid(table: PrintedTable): string {
  const layouts = SPACINGS.map((spacing) => {
    const [names, ...columns] = layOut(table, spacing);
    return { names, columns, gap: spacing.gap, room: WIDTH - sum(columns.map(({ width }) => width + spacing.gap)) };
  });
  const fitting =
    layouts.find(({ names, room }) => room >= names.width) ?? layouts.find(({ room }) => room >= NARROWEST_NAMES);
  const { names, columns, gap, room } = fitting ?? { ...layouts[1], room: WIDTH / 2 };
  const narrowed = { ...names, width: Math.min(names.width, room) };
  return packed(columns, ({ width }) => width + gap, WIDTH - narrowed.width)
    .map((part) => panel(narrowed, part, gap))
    .join('\n\n');
}

function layOut(table: PrintedTable, { plusMinus, narrowHeadings }: Spacing): WrappedColumn[] {
  return table.columns.map((title, index) => {
    const numeric = isNumericColumn(table, index);
    const cells = alignFigures(
      table.rows.map((row) => row[index]),
      plusMinus,
    );
    const isNarrow = numeric && narrowHeadings;
    const heading = isNarrow ? printable(title).replace(/,? %$/, '') : printable(title);
    // A model's long label has no spaces, so it may wrap after its name and after each setting.
    const isLabel = isNarrow && /^\S{15,}$/.test(heading);
    const words = isLabel ? heading.replace(/[:,](?=.)/g, '$& ') : heading;
    const width = widest([...cells, ...(isNarrow ? words.split(' ') : [heading])]);
    const lines = wrapAnsi(words, width).split('\n');
    return { heading: isLabel ? lines.map((line) => line.replaceAll(' ', '')) : lines, cells, width, numeric };
  });
}

/** Pads what follows each figure, so that right-aligned figures line up on their last digit. */
function alignFigures(cells: readonly PrintedCell[], plusMinus: string): string[] {
  const tails = cells.map((cell) =>
    typeof cell === 'string' ? '' : (cell.sd ? plusMinus + cell.sd : '') + (cell.mark ?? ''),
  );
  const width = widest(tails);
  return cells.map((cell, row) => printable(typeof cell === 'string' ? cell : cell.text + tails[row].padEnd(width)));
}

function panel(names: WrappedColumn, figures: readonly WrappedColumn[], gap: number): string {
  const columns = [names, ...figures];
  const line = (texts: string[]): string => {
    if (widthOf(texts[0]) > names.width) return `${texts[0]}\n${line(texts.with(0, ''))}`;
    const padded = columns.map(({ width, numeric }, index) => {
      const padding = ' '.repeat(width - widthOf(texts[index]));
      return numeric ? padding + texts[index] : texts[index] + padding;
    });
    return padded.join(' '.repeat(gap)).trimEnd();
  };
  const depth = Math.max(...columns.map(({ heading }) => heading.length));
  return [
    ...Array.from({ length: depth }, (_, row) => line(columns.map(({ heading }) => heading.at(row - depth) ?? ''))),
    line(columns.map(({ width }) => '-'.repeat(width))),
    ...names.cells.map((_, row) => line(columns.map(({ cells }) => cells[row]))),
  ].join('\n');
}

function paragraph(text: string): string {
  return wrapAnsi(printable(text), WIDTH);
}

function widest(texts: readonly string[]): number {
  return texts.reduce((width, text) => Math.max(width, widthOf(text)), 0);
}
