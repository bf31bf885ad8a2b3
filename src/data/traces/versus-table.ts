import { isCataloguedTable } from '../catalog/locate.js';
import { isParquetFolder } from '../tables/formats/parquet-folder.js';
import { plainName, TARGET_NAMES } from '../tables/spellings.js';
import { holdsSurelyCalls, slotOf } from './event-fields.js';
import { fieldsOf } from './events.js';
import { headOf, isFolder, isZip, isZippedRecording } from './files.js';
import { formatBySignature, linesWithContent } from './formats.js';
import { splitNames } from './plain.js';
import { plainReadings } from './plain-layout.js';

const TABLE_NAME = /\.(?:csv|tsv|tab|arff|xlsx?|data|parquet|np[yz]|(?:lib)?svm)(?:\.gz)?$/i;
const TABLE_CONTENT = /^@relation|^(?:PK.{0,2}|PAR1)\p{Cc}|^MATLAB |^[-+]?\d+(?: \d+:[-\d]+)+ *$|\d\.\d|\uFFFD/iu;
const PEEKED_BYTES = 16_384;

/** Whether a path holds traces and not a table. Standard input is left as it was found. */
export async function looksLikeTraces(path: string): Promise<boolean> {
  if (isCataloguedTable(path) || (await isParquetFolder(path))) return false;
  if (await isFolder(path)) return true;
  if (isZip(path)) return isZippedRecording(path);
  const head = path === '-' ? await headOfStandardInput() : await headOf(path);
  const format = formatBySignature(head);
  if (format === 'table' || format === 'json-lines') return namesEvents(fieldsOf(head, format));
  if (format !== undefined) return true;
  const lines = linesWithContent(head);
  if (lines.length === 0 || TABLE_NAME.test(path) || lines.some((line) => TABLE_CONTENT.test(line))) return false;
  const readings = plainReadings(lines);
  const layout = readings.includes('characters') ? 'characters' : readings[0];
  if (layout === 'pid-call') return namesFewProcesses(lines);
  if (layout === 'named-lines') return lines.some((line) => splitNames(line).length > 4);
  if (layout === 'characters') return !isRectangular(lines.map((line) => line.split(/[,;|]/).length));
  const counts = [/[,;\t]/, /\s+/].map((separator) => lines.map((line) => line.split(separator).length));
  return !counts.some(isRectangular) || drawsOnFewNames(lines);
}

/** Calls by process, and no column of labels for the rows. */
function namesEvents(fields: readonly string[]): boolean {
  const hasCalls = fields.some(holdsSurelyCalls) && fields.some((field) => slotOf(field)?.role === 'process');
  return hasCalls && !fields.some((field) => TARGET_NAMES.includes(plainName(field)));
}

/** A process makes many calls. Two columns with commas between them are more likely a table. */
function namesFewProcesses(lines: readonly string[]): boolean {
  const processes = new Set(lines.map((line) => splitNames(line)[0]));
  return processes.size <= lines.length * 0.75 && !lines.some((line) => /[,;]/.test(line));
}

/** A title or a damaged row does not make a table ragged. */
function isRectangular(counts: readonly number[]): boolean {
  const usual = counts.toSorted((a, b) => a - b)[counts.length >> 1];
  return counts.length > 1 && usual > 1 && counts.filter((count) => count === usual).length >= 0.75 * counts.length;
}

/** Traces of equal length: no numbers, and a first line whose names recur, as those of a header would not. */
function drawsOnFewNames(lines: readonly string[]): boolean {
  const [first, ...others] = lines.map(splitNames);
  const later = new Set(others.flat());
  return !/[,;\t]/.test(lines[0]) && first.every((name) => later.has(name) && /^[a-z_]\w\w/i.test(name));
}

function headOfStandardInput(): Promise<string[]> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const look = (): void => {
      const bytes: Buffer | null = stdin.read(PEEKED_BYTES);
      if (bytes === null) return;
      stdin.off('readable', look).unshift(bytes);
      const lines = bytes.toString().split(/\r\n?|\n/);
      resolve(lines.length > 1 ? lines.slice(0, -1) : lines);
    };
    stdin.on('readable', look).once('end', () => resolve([]));
  });
}
