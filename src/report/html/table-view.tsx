import type { ComponentChildren } from 'preact';
import { isNumericColumn, type PrintedCell, type PrintedTable, textOf } from '../document.js';
import { numberText } from '../phrases.js';
import { type FiledTable, tablePath } from '../table-files.js';
import { evenlyPacked } from '../text/wrapping.js';
import { type FileLink, FileLinks, Notes, Scrollable } from './parts.js';

/** Characters that fit across a printed page, beside the rows' names. A wider table goes on in a second panel. */
const PANEL_WIDTH = 96;
const CELL_PADDING = 2;
/** A longer word may break anywhere. */
const LONGEST_WORD = 18;
/** A longer heading may wrap, to keep its column narrow. */
const LONGEST_HEADING_LINE = 11;

interface TableProps {
  table: FiledTable;
  /** The files that hold it, where they are not the usual three. */
  files?: FileLink[];
  mostRows?: number;
  /** Makes it a heat map, which is not sortable: the style of a cell, counted without the row's name. */
  styleOf?(row: number, column: number): string | undefined;
}

export function TableView({ table: whole, files = filesOf(whole), mostRows = Infinity, styleOf }: TableProps) {
  const { title, rows, notes = [] } = whole;
  const table = { ...whole, rows: rows.slice(0, mostRows) };
  const cut = `The first ${numberText(mostRows)} of ${numberText(rows.length)} rows. The CSV file has them all.`;
  return (
    <div class="table">
      <div class="title">
        <h3>{title}</h3>
        <FileLinks files={files} />
      </div>
      {panelsOf(table).map((columns) => (
        <Panel table={table} columns={columns} styleOf={styleOf} />
      ))}
      <Notes notes={rows.length > mostRows ? [cut, ...notes.slice(0, mostRows)] : notes} />
    </div>
  );
}

function filesOf({ kind, name }: FiledTable): FileLink[] {
  return [
    { name: 'CSV', path: tablePath(kind, 'csv') },
    { name: 'Markdown', path: tablePath(kind, 'md') },
    { name: 'LaTeX', path: tablePath(name, 'tex') },
  ];
}

const longestWord = (text: string): number => Math.max(...text.split(' ').map(({ length }) => length));

/** A short name stays on one line. */
function wrapping(cell: PrintedCell): 'short' | 'long' | undefined {
  if (typeof cell !== 'string') return undefined;
  return longestWord(cell) > LONGEST_WORD ? 'long' : cell.length <= LONGEST_WORD ? 'short' : undefined;
}

/** The columns of each panel, without the first, which all of them repeat. */
function panelsOf({ columns, rows }: PrintedTable): number[][] {
  const narrowest = (cell: PrintedCell) =>
    typeof cell === 'string'
      ? Math.min(LONGEST_WORD, longestWord(cell))
      : Math.max(cell.text.length, (cell.sd?.length ?? 0) + 2);
  const widths = columns.map(
    (heading, column) => CELL_PADDING + Math.max(narrowest(heading), ...rows.map((row) => narrowest(row[column]))),
  );
  return evenlyPacked([...columns.keys()].slice(1), (column) => widths[column], PANEL_WIDTH);
}

function Panel({ table, columns, styleOf }: Pick<TableProps, 'table' | 'styleOf'> & { columns: number[] }) {
  const classes = table.columns.map((_, at) => (at === 0 || isNumericColumn(table, at) ? undefined : 'text'));
  const isSortable = table.rows.length > 1 && !styleOf;
  const heading = (column: number) => {
    const text = table.columns[column];
    return wrapping(text) === 'long' || text.length <= LONGEST_HEADING_LINE ? cellContent(text) : text;
  };
  const tails = table.columns.map((_, at) => Math.max(0, ...table.rows.map((cells) => tailOf(cells[at]).length)));
  return (
    <Scrollable>
      <table>
        <thead>
          <tr>
            {[0, ...columns].map((column) => (
              <th scope="col" class={classes[column]}>
                {isSortable ? <button type="button">{heading(column)}</button> : heading(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((cells, row) => (
            <tr>
              <th>{cellContent(cells[0])}</th>
              {columns.map((column) => (
                <td
                  class={classes[column]}
                  data-value={isSortable ? sortKey(cells[column]) : undefined}
                  style={styleOf?.(row, column - 1)}
                >
                  {cellContent(cells[column], tails[column])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrollable>
  );
}

function sortKey(cell: PrintedCell): number | undefined {
  return typeof cell === 'string' || cell.value === null ? undefined : Number(cell.value.toPrecision(7));
}

function tailOf(cell: PrintedCell): string {
  return typeof cell === 'string' ? '' : textOf(cell).slice(cell.text.length);
}

/** Lets a path break between folders, and a model's name between settings, and so not within a word or a number. */
function withBreaks(name: string): ComponentChildren {
  return name.split(/(?<=[:,])(?=\w+=)|(?<=\/)/).map((piece, at) => [at > 0 && <wbr />, piece]);
}

/** What follows each figure of a column gets the same room, so that the figures line up. */
function cellContent(cell: PrintedCell, longestTail = 0): ComponentChildren {
  if (typeof cell === 'string')
    return <span class={wrapping(cell)}>{wrapping(cell) === 'long' ? withBreaks(cell) : cell}</span>;
  const figure = cell.best ? <b>{cell.text}</b> : cell.text;
  return [figure, longestTail > 0 && <small style={`--room:${longestTail}`}>{tailOf(cell)}</small>];
}
