import type { Command } from 'commander';
import { countEach, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import type { Table } from '../../core/table.js';
import type { TraceSet } from '../../core/traces.js';
import { isCataloguedTable, locateTable, locateTraceSet } from '../../data/catalog/locate.js';
import { describeTable, loadTable } from '../../data/tables/load.js';
import { type TraceOptions, traceOptionsOf } from '../../data/traces/format-names.js';
import { looksLikeTraces, readTraces } from '../../data/traces/read.js';
import type { PrintedCell } from '../../report/document.js';
import { numberFigure, numberText } from '../../report/phrases.js';
import { type Listing, printListing } from '../listing.js';
import { type Format, formatOption } from '../options.js';
import { addTableOptions, tableOptionsOf } from '../table-options.js';
import { note } from '../terminal.js';
import { addTraceOptions } from '../trace-options.js';

type Flags = TraceOptions & { format: Format; traces?: boolean };

const SAMPLE_TRACES = 5;
const SAMPLE_CALLS = 8;

export function register(program: Command): void {
  const command = program
    .command('inspect')
    .description('show how a table or a set of traces is read')
    .argument('<data>', 'a file, a folder of traces, a catalog name, or - for standard input')
    .option('--traces', 'read as traces, as --self does, and show the format and the first calls')
    .addOption(formatOption());
  addTableOptions(addTraceOptions(command)).action(async (source: string, parsed: Flags) => {
    const [options, fields] = [tableOptionsOf(parsed), traceOptionsOf(parsed)];
    const wantsTable = Object.keys(options).length > 0;
    const wantsTraces = parsed.traces === true || Object.keys(fields).length > 0;
    if (wantsTable && wantsTraces) throw new UserError(`--${Object.keys(options)[0]} is for tables, not for traces.`);
    const paths = wantsTable ? undefined : await tracePaths(source, wantsTraces);
    if (paths) {
      return printListing(traceListing(source, await readTraces(paths, undefined, fields), wantsTraces), parsed.format);
    }
    const table = await loadTable(source, options);
    for (const text of [...table.notes, ...table.cautions]) note(text);
    await printListing(tableListing(table), parsed.format);
  });
}

async function tracePaths(source: string, isAsked: boolean): Promise<string[] | undefined> {
  const set = locateTraceSet(source);
  if (set) return [set.self, set.normal ?? [], set.anomalous ?? [], set.test ?? []].flat();
  if (!isCataloguedTable(source)) return isAsked || (await looksLikeTraces(locateTable(source))) ? [source] : undefined;
  if (isAsked) throw new UserError(`${source} is a table, where traces are needed.`);
  return undefined;
}

function traceListing(source: string, { traces, symbols, ids, files = [] }: TraceSet, isDetailed: boolean): Listing {
  const counts = { traces: traces.length, calls: sum(traces.map(({ length }) => length)), symbols: symbols.length };
  const format = [...new Set(files.map((file) => file.format))].join('; ');
  const sample = traces.slice(0, SAMPLE_TRACES).map((trace, at) => ({
    id: ids[at],
    length: trace.length,
    calls: Array.from(trace.subarray(0, SAMPLE_CALLS), (call) => symbols[call]),
  }));
  const tables = [
    {
      title: 'Traces',
      columns: ['Data', 'Traces', 'Calls', 'Symbols'],
      rows: [[source, ...Object.values(counts).map(numberFigure)]],
    },
    {
      title: `Read as ${format}`,
      columns: ['Trace', 'Calls', 'First calls'],
      rows: sample.map(({ id, length, calls }) => [id, numberFigure(length), calls.join(' ')]),
    },
  ];
  return isDetailed ? { json: { ...counts, format, sample }, tables } : { json: counts, tables: tables.slice(0, 1) };
}

function tableListing(table: Table): Listing {
  const { rows, columns, target, ignored } = table;
  const counts = countEach(target.labels, target.classes.length);
  const json = {
    rows,
    features: columns.map(({ name, type }) => ({ name, type })),
    profile: table.profile ?? null,
    target: target.name,
    targetReason: table.targetReason ?? null,
    classes: Object.fromEntries(target.classes.map((name, index) => [name, counts[index]])),
    positive: target.positive === undefined ? null : target.classes[target.positive],
    ignored: ignored.map(({ name }) => name),
    cautions: table.cautions,
  };
  const left = ignored.map(({ name, reason }) => [name, 'left out', '', reason]);
  const tables = [
    {
      title: 'Columns',
      columns: ['Column', 'Type', 'Missing', 'Values'],
      rows: [...columns.map((_, index) => featureRow(table, index)), ...left],
      notes: table.cautions.map((caution) => `Caution: ${caution}`),
    },
    {
      title: 'Classes',
      columns: [target.name, 'Rows'],
      rows: target.classes.map((name, index) => [name, numberFigure(counts[index])]),
    },
  ];
  return { json, opening: describeTable(table), tables };
}

function featureRow({ columns, values }: Table, index: number): PrintedCell[] {
  const column = columns[index];
  let [missing, min, max] = [0, Infinity, -Infinity];
  for (let at = index; at < values.length; at += columns.length) {
    if (Number.isNaN(values[at])) missing++;
    if (values[at] < min) min = values[at];
    if (values[at] > max) max = values[at];
  }
  const span = column.type === 'numeric' ? `${numberText(min)} to ${numberText(max)}` : sample(column.categories);
  return [column.name, column.type, numberFigure(missing), span];
}

function sample(categories: string[]): string {
  const text = `${categories.length}: ${categories.join(', ')}`;
  return text.length > 50 ? `${text.slice(0, 47)}...` : text;
}
