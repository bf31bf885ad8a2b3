/** Weka's format, dense or sparse, and KEEL's, which adds the lines `@inputs` and `@outputs`. */
import { UserError, unknownChoice } from '../../../core/errors.js';
import { checkLimit } from '../../../core/limits.js';
import { peek } from '../../input.js';
import { errorAt, type Field, matchNames, nameFields, namesOf, quote, type Sheet, type SparseRow } from '../sheet.js';
import { fold } from '../spellings.js';
import { commaValues, joinWords, type Refuse, tokensOf, unquote, wekaValues } from './arff-tokens.js';
import { fillOut, sheetOfSparseRows } from './sparse.js';

interface Attribute extends Pick<Field, 'name' | 'declared' | 'role'> {
  /** A nominal attribute's cells, under their own spelling and their folded one. */
  values?: Map<string, string>;
  /** What a sparse row means by leaving the attribute out. */
  omitted: string;
}

const TYPES = new Map<string, Field['declared']>([
  ['numeric', 'numeric'],
  ['real', 'numeric'],
  ['integer', 'numeric'],
  ['string', 'string'],
  ['date', 'date'],
]);
/** An empty cell means missing, so the empty category is named `''`, with its quotes. */
const EMPTY_CATEGORY = "''";
const KEEL_MISSING = '<null>';
/** Without quotes, comments, braces or empty values, a row with the right number of commas has only one reading. */
const NEEDS_TOKENS = /['"%{}]|,\s*(?:,|$)|^\s*,/;

const isContent = (line: string): boolean => /^\s*[^\s%`]/.test(line);

/** A missing value becomes an empty cell. */
export async function readArff(lines: AsyncIterable<string[]>, file: string): Promise<Sheet> {
  const attributes: Attribute[] = [];
  let line = 0;
  let inData = false;
  const refuse: Refuse = (problem, column) => {
    throw errorAt(file, line, problem, column);
  };
  async function* rowBatches(): AsyncGenerator<SparseRow[]> {
    for await (const batch of lines) {
      const rows: SparseRow[] = [];
      for (let text of batch) {
        line++;
        if (!inData && /^\s*@data\b/i.test(text)) [inData, text] = [true, text.replace(/@data[\s,]*/i, '')];
        if (!isContent(text)) continue;
        if (inData) rows.push(parseRow(text, line, attributes, refuse));
        else declare(text.trim(), attributes, refuse);
      }
      checkLimit('columns', attributes.length, `or more columns in ${file}`);
      if (rows.length > 0) yield rows;
    }
  }
  const [head, batches] = await peek(rowBatches(), () => true);
  if (!inData) throw new UserError(`${file} has no @data line.`);
  if (attributes.length === 0) throw new UserError(`${file} has no @attribute line.`);
  const fields = nameFields(namesOf(attributes)).map((field, at): Field => {
    const { declared, role } = attributes[at];
    return { ...field, declared, role };
  });
  const omitted = attributes.map((attribute) => attribute.omitted);
  if (head[0]?.[0].columns) return sheetOfSparseRows({ file, fields, notes: [] }, omitted, batches);
  async function* filledOut(): Sheet['batches'] {
    for await (const rows of batches) {
      if (!rows.some(({ columns }) => columns)) yield rows;
      else for (const row of rows) yield [fillOut(row, omitted)];
    }
  }
  return { file, fields, notes: [], batches: filledOut() };
}

function declare(text: string, attributes: Attribute[], refuse: Refuse): void {
  if (/^@relation\b/i.test(text)) return;
  const keyword = /^@(attribute|inputs?|outputs?)(?=[\s,'"])/i.exec(text)?.[1].toLowerCase();
  if (!keyword) refuse(`expected @attribute or @data, found ${quote(text)}.`);
  const tokens = tokensOf(text.slice(keyword.length + 1), refuse);
  if (keyword === 'attribute') attributes.push(parseAttribute(tokens, refuse));
  else assignKeelRoles(keyword.startsWith('in'), wekaValues(tokens).map(unquote), attributes, refuse);
}

/** An attribute that is neither an input nor an output is no feature. */
function assignKeelRoles(areInputs: boolean, names: string[], attributes: Attribute[], refuse: Refuse): void {
  const positions = matchNames(names, namesOf(attributes));
  if (positions.includes(-1)) refuse(`no attribute is named ${quote(names[positions.indexOf(-1)])}.`);
  const listed = new Set(positions);
  const others = attributes.filter((_, at) => !listed.has(at));
  if (areInputs) for (const other of others) other.role ??= others.length > 1 ? 'aside' : 'target';
  else for (const position of positions) attributes[position].role = 'target';
}

function parseAttribute(tokens: string[], refuse: Refuse): Attribute {
  const [written = '?', kind = ''] = wekaValues(tokens);
  const name = unquote(written);
  if (kind === '{') {
    if (!tokens.includes('}')) refuse('the list of values has no closing brace.', name);
    const list = tokens.slice(tokens.indexOf('{') + 1, tokens.indexOf('}'));
    const spaced = commaValues(list).filter(({ length }) => length > 1);
    const listed = [...wekaValues(list), ...spaced.map(joinWords)].map(unquote);
    const cellOf = (value: string): string => value || EMPTY_CATEGORY;
    const values = new Map(
      [fold, String].flatMap((key) => listed.map((value) => [key(value), cellOf(value)] as const)),
    );
    return { name, declared: 'nominal', values, omitted: listed.length > 0 ? cellOf(listed[0]) : '' };
  }
  const type = unquote(kind).split(/[[(]/, 1)[0].toLowerCase();
  if (type === 'relational') refuse('relational attributes are not supported. Flatten them first.', name);
  const declared = TYPES.get(type) ?? refuse(unknownChoice('type', type, [...TYPES.keys(), '{a,b}']).message, name);
  return { name, declared, omitted: declared === 'numeric' ? '0' : '' };
}

function parseRow(text: string, line: number, attributes: Attribute[], refuse: Refuse): SparseRow {
  const cellsOf = (values: string[], columns?: number[]): string[] => {
    for (let at = 0; at < values.length; at++) values[at] = cellOf(values[at], attributes[columns?.[at] ?? at], refuse);
    return values;
  };
  const plain = NEEDS_TOKENS.test(text) ? [] : text.split(',');
  if (plain.length === attributes.length) return { line, cells: cellsOf(plain) };

  const tokens = tokensOf(text, refuse);
  const isSparse = tokens[0] === '{';
  const end = isSparse ? tokens.indexOf('}') : [...tokens, '{'].indexOf('{');
  if (end < 0) refuse('the sparse row has no closing brace.');
  const [brace, weight, ...rest] = wekaValues(tokens.slice(end + Number(isSparse)));
  if (brace === '{' && Number(weight) !== 1) refuse('rows with weights are not supported.');
  if (brace !== undefined && (brace !== '{' || rest.length > 1)) refuse('text follows the end of the row.');
  if (!isSparse) return { line, cells: cellsOf(denseValues(tokens.slice(0, end), attributes.length, refuse)) };
  const { columns, values } = sparseValues(tokens.slice(1, end), attributes.length, refuse);
  return { line, columns, cells: cellsOf(values, columns) };
}

/** Weka's reading comes first. A row that Weka would refuse is read by its commas, with an empty value as missing. */
function denseValues(tokens: string[], expected: number, refuse: Refuse): string[] {
  const asWeka = wekaValues(tokens);
  if (asWeka.length === expected) return asWeka;
  const values = commaValues(tokens).map(joinWords);
  while (values.length > expected && values.at(-1) === '') values.pop();
  return values.length === expected ? values : refuse(`expected ${expected} values, found ${asWeka.length}.`);
}

function sparseValues(tokens: string[], width: number, refuse: Refuse): { columns: number[]; values: string[] } {
  const isIndex = (token: string): boolean => /^\d+$/.test(token) && Number(token) < width;
  let pairs = wekaValues(tokens);
  if (pairs.length % 2 > 0 || !pairs.every((token, at) => at % 2 > 0 || isIndex(token))) {
    pairs = commaValues(tokens).flatMap(([index, ...words]) => (index === undefined ? [] : [index, joinWords(words)]));
  }
  const [indices, values] = [0, 1].map((side) => pairs.filter((_, at) => at % 2 === side));
  const stray = indices.find((index) => !isIndex(index));
  if (stray !== undefined) refuse(`${quote(stray)} is not an attribute's index, from 0 to ${width - 1}.`);
  const columns = indices.map(Number);
  if (new Set(columns).size < columns.length) refuse('an index occurs twice.');
  return { columns, values };
}

function cellOf(written: string, { name, values }: Attribute, refuse: Refuse): string {
  const token = written.trim();
  if (token === '' || token === '?') return '';
  const value = unquote(token);
  const cell = values ? (values.get(value) ?? values.get(fold(value))) : undefined;
  if (cell !== undefined) return cell;
  if (token === KEEL_MISSING || value === '') return '';
  return values
    ? refuse(unknownChoice('value', value.slice(0, 60), [...new Set(values.values())]).message, name)
    : value;
}
