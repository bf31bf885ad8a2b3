/**
 * Tables that fit the `article` class and need only booktabs. Too wide a table gets smaller type, then wrapped names,
 * then each sd below its mean, and last of all panels of columns. Too long a table goes on in further floats.
 */
import { sum } from '../../core/arrays.js';
import { captionOf, type DocumentPart, type Figure, isNumericColumn, type PrintedTable } from '../document.js';
import { printable, slug } from '../phrases.js';
import { escaped, prose, widthOf } from './latex-text.js';
import { evenlyPacked, packed, piecesOf, wrapped } from './wrapping.js';

/** Each size of type with the least room that it has in a 10, 11 or 12 point article. All widths are in em. */
const [ROOMY, TIGHT] = [
  { size: '\\footnotesize', room: 38.5, gap: 0.9 },
  { size: '\\scriptsize', room: 42, gap: 0.5 },
];
const WIDEST_GAP = 1.2;
/** Headings take as few lines as there is room for. */
const HEADING_LINES = [1, 2, 3, Infinity];
const BOLD = 1.16;
/** Names are wrapped no narrower than this, and to the second width where panels cannot be avoided. */
const [NARROWEST_TEXT, PANEL_TEXT] = [9, 15];
/** A float cannot break across pages. */
const LINES_IN_A_FLOAT = 42;
const RULE_LINES = 2;
/** LaTeX fails when too many floats wait for a place, and older versions hold only 18. */
const FLOATS_IN_A_ROW = 12;
const END_OF_FLOAT = '\\end{table}';

interface Column {
  align: 'l' | 'r';
  width: number;
  /** The heading and then each row, as lines of LaTeX. */
  cells: string[][];
}

export function renderLatex(parts: readonly DocumentPart[]): string[] {
  let floats = 0;
  return parts
    .flatMap((part) => {
      if (typeof part === 'string') return paragraph(part);
      return 'heading' in part ? `\\subsection*{${prose(part.heading)}}` : floatsOf(part);
    })
    .flatMap((piece, at, all) => {
      const isDue = piece.endsWith(END_OF_FLOAT) && ++floats % FLOATS_IN_A_ROW === 0 && at < all.length - 1;
      return isDue ? [piece, '\\clearpage'] : piece;
    });
}

const paragraph = (text: string, size = ''): string => `{${size}\\raggedright ${prose(text)}\\par}`;

function floatsOf(table: PrintedTable): string[] {
  const [caption, notes] = [captionOf(table), table.notes ?? []];
  const linesOfText = (text: string) => Math.ceil(widthOf(text) / ROOMY.room);
  // A caption is set in larger type.
  const room = Math.max(LINES_IN_A_FLOAT / 2, LINES_IN_A_FLOAT - 2 * linesOfText(caption));
  const { size, gap, panels } = layOut(table, room);
  const floats = packed(
    panels.flatMap((columns) => tabularsOf(columns, room)),
    ({ height }) => height,
    room,
  );
  const notesFit = sum([...floats[floats.length - 1].map(({ height }) => height), ...notes.map(linesOfText)]) <= room;
  const label = `\\label{tab:${table.name ?? slug(caption)}}`;
  const written = floats.map((tabulars, place) =>
    [
      '\\begin{table}[htbp]',
      place === 0
        ? `\\caption{${prose(caption)}}${label}`
        : `\\addtocounter{table}{-1}\\caption[]{${prose(caption)} (continued)}`,
      `\\smallskip\\centering${size}\\setlength{\\tabcolsep}{${gap / 2}em}`,
      tabulars.map(({ text }) => text).join('\n\\par\\medskip\n'),
      ...(notesFit && place === floats.length - 1 && notes.length > 0
        ? ['\\par\\smallskip', ...notes.map((note) => paragraph(note))]
        : []),
      END_OF_FLOAT,
    ].join('\n'),
  );
  return [...written, ...(notesFit ? [] : notes.map((note) => paragraph(note, size)))];
}

function tabularsOf(columns: readonly Column[], room: number): { text: string; height: number }[] {
  const [heading, ...rows] = columns[0].cells.map((_, row) => ({
    text: `${columns.map(({ cells, align }) => stacked(cells[row], align, row === 0 ? 'b' : 't')).join(' & ')} \\\\`,
    height: Math.max(...columns.map(({ cells }) => cells[row].length)),
  }));
  // Rows of several lines would run together.
  const parting = rows.some(({ height }) => height > 1) ? ['\\addlinespace[0.3em]'] : [];
  for (const row of rows) row.height += parting.length / 3;
  const frame = heading.height + RULE_LINES;
  return packed(rows, ({ height }) => height, room - frame).map((own) => ({
    text: [
      `\\begin{tabular}{@{}${columns.map(({ align }) => align).join('')}@{}}`,
      ...[
        '\\toprule',
        heading.text,
        '\\midrule',
        own.map(({ text }) => text).join(['', ...parting, ''].join('\n')),
        '\\bottomrule',
      ],
      '\\end{tabular}',
    ].join('\n'),
    height: frame + sum(own.map(({ height }) => height)),
  }));
}

function stacked(lines: readonly string[], align: string, edge: 't' | 'b'): string {
  if (lines.length === 1) return lines[0];
  return `\\begin{tabular}[${edge}]{@{}${align}@{}}${lines.join('\\\\')}\\end{tabular}`;
}

/** Whether a float of so many lines holds the heading and the tallest row, which cannot be parted. */
function fitsInFloat(columns: readonly Column[], lines: number): boolean {
  const [heading, ...rows] = columns[0].cells.map((_, row) => greatest(columns.map(({ cells }) => cells[row].length)));
  return heading + greatest(rows) + RULE_LINES <= lines;
}

function layOut(table: PrintedTable, height: number): { size: string; gap: number; panels: Column[][] } {
  const [plain, stacking] = [false, true].map((stacksSd) =>
    table.columns.map((_, at) => columnOf(table, at, stacksSd)),
  );
  const limits = Array.from({ length: TIGHT.room - NARROWEST_TEXT + 1 }, (_, step) => TIGHT.room - step);
  const tries = [
    { ...ROOMY, columns: plain, widest: Infinity },
    ...[plain, stacking].flatMap((columns) => limits.map((widest) => ({ ...TIGHT, columns, widest }))),
  ];
  for (const { size, room, gap, columns, widest } of tries) {
    const gaps = Math.max(1, columns.length - 1);
    const spareAt = (headingLines: number) => room - sum(columns.map(({ widthAt }) => widthAt(widest, headingLines)));
    const lines = HEADING_LINES.find((count) => spareAt(count) >= gap * gaps);
    if (lines === undefined) continue;
    const panel = columns.map(({ setAt, widthAt }) => setAt(widthAt(widest, lines)));
    if (!fitsInFloat(panel, height)) continue;
    return { size, gap: Math.min(WIDEST_GAP, Math.floor((10 * spareAt(lines)) / gaps) / 10), panels: [panel] };
  }
  const wrappedTo = (widest: number, headingLines: number) =>
    plain.map(({ widthAt, setAt }) => setAt(widthAt(widest, headingLines)));
  const narrow = wrappedTo(PANEL_TEXT, Infinity);
  const [names, ...others] = fitsInFloat(narrow, height) ? narrow : wrappedTo((TIGHT.room - ROOMY.gap) / 2, 1);
  const panels = evenlyPacked(others, ({ width }) => width + ROOMY.gap, TIGHT.room - names.width);
  return { size: TIGHT.size, gap: ROOMY.gap, panels: panels.map((panel) => [names, ...panel]) };
}

function columnOf(table: PrintedTable, at: number, stacksSd: boolean) {
  const [heading, cells] = [table.columns[at], table.rows.map((row) => row[at])];
  const figures = cells.filter((cell) => typeof cell === 'object');
  const { width: ofFigures, write } = figureStyle(figures, stacksSd);
  const ofTexts = greatest(cells.map((cell) => (typeof cell === 'string' ? widthOf(cell) : 0)));
  const ofWords = greatest(piecesOf(heading, Infinity, widthOf).map((piece) => widthOf(piece.trimEnd())));
  const headingWidths = new Map(
    HEADING_LINES.map((lines) => {
      let width = ofWords;
      while (width < TIGHT.room && wrapped(heading, width, widthOf).length > lines) width += 0.5;
      return [lines, width];
    }),
  );
  return {
    widthAt: (widest: number, headingLines: number) =>
      Math.max(ofFigures, Math.min(widest, Math.max(ofTexts, headingWidths.get(headingLines) ?? 0))),
    setAt: (width: number): Column => ({
      align: isNumericColumn(table, at) ? 'r' : 'l',
      width,
      cells: [heading, ...cells].map((cell) =>
        typeof cell === 'string' ? wrapped(printable(cell), width, widthOf).map(escaped) : write(cell),
      ),
    }),
  };
}

const greatest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), 0);

const signed = (text: string): string => text.replace(/(?<=^| )-(?=\d)/g, '−');

/** What follows each figure of a column gets the same room, so that the decimal points line up. */
function figureStyle(
  figures: readonly Figure[],
  stacksSd: boolean,
): { width: number; write(figure: Figure): string[] } {
  const sdLength = greatest(figures.map(({ sd }) => sd?.length ?? 0));
  const ofSds = greatest(figures.map(({ sd }) => (sd ? widthOf(`±${sd.padStart(sdLength, '0')}`) : 0)));
  const ofMarks = greatest(figures.map(({ mark = '' }) => widthOf(mark)));
  const ofTexts = greatest(figures.map(({ text, best }) => widthOf(signed(text)) * (best ? BOLD : 1)));
  const box = (mark: string) => (ofMarks > 0 ? `\\makebox[${ofMarks.toFixed(2)}em][l]{${escaped(mark)}}` : '');
  const write = ({ text, sd, mark = '', best }: Figure) => {
    const number = best ? `\\textbf{${escaped(signed(text))}}` : escaped(signed(text));
    if (!sd) return [number + box(mark)];
    if (stacksSd) return [number + box(mark), escaped(`±${sd}`) + box('')];
    const padding = sd.length < sdLength ? `\\phantom{${'0'.repeat(sdLength - sd.length)}}` : '';
    return [number + escaped('±') + padding + escaped(sd) + box(mark)];
  };
  return { width: (stacksSd ? Math.max(ofTexts, ofSds) : ofTexts + ofSds) + ofMarks, write };
}
