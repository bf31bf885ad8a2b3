/** What a workbook's XML says that the workbook reader passes over. */

export interface CellAddress {
  /** Both from 1. */
  row: number;
  column: number;
}

export interface SheetPart {
  name: string;
  /** Among all the workbook's sheets, from 1. */
  position: number;
  xml: string;
}

export interface Survey {
  /** The address of the lowest cell with a value, and of the rightmost. */
  lowest: string;
  rightmost: string;
  /** The addresses of the cells that hold an error, and of those with a formula and no result. */
  errors: string[];
  uncalculated: string[];
  /** As `C2:C11`. */
  merges: string[];
}

const tagsOf = (xml: string, name: string): string[] => xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<]*`, 'g')) ?? [];

const attributeOf = (tag: string, name: string): string =>
  new RegExp(`[\\s:]${name}\\s*=\\s*(["'])(.*?)\\1`).exec(tag)?.[2] ?? '';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const unescaped = (text: string): string =>
  text.replace(/&(?:#(x?[\da-f]{1,5})|(amp|lt|gt|quot|apos));/gi, (entity, code?: string, name = '') =>
    code ? String.fromCodePoint(Number(`0${code}`) || 0) : (ENTITIES[name] ?? entity),
  );

/** The sheets of cells, without charts and without the very hidden ones, which Excel itself does not list. */
export function sheetParts(textOf: (path: string) => string): SheetPart[] {
  const links = tagsOf(textOf('xl/_rels/workbook.xml.rels'), 'Relationship');
  const targets = new Map(
    links
      .filter((link) => attributeOf(link, 'Type').endsWith('/worksheet'))
      .map((link) => [attributeOf(link, 'Id'), attributeOf(link, 'Target')]),
  );
  return tagsOf(textOf('xl/workbook.xml'), 'sheet').flatMap((tag, index) => {
    const id = attributeOf(tag, 'id');
    const target = targets.get(id);
    if (target === undefined || attributeOf(tag, 'state') === 'veryHidden') return [];
    targets.delete(id);
    const xml = textOf(target.startsWith('/') ? target.slice(1) : `xl/${target}`);
    return { name: unescaped(attributeOf(tag, 'name')), position: index + 1, xml };
  });
}

const LAST_ROW = 1_048_576;
const ROW_AND_FIRST_CELL =
  /<(?:\w+:)?row(?=\s)[^<>]*?\sr\s*=\s*["'](\d+)[^<]*(?:<(?:\w+:)?c(?=\s)[^<>]*?\sr\s*=\s*["'][A-Z]+(\d+))?/g;

/** read-excel-file trusts any address, and allocates all the cells before it. */
export function hasBrokenAddress(xml: string): boolean {
  for (const [, row, rowOfCell = row] of xml.matchAll(ROW_AND_FIRST_CELL)) {
    if (Number(row) > LAST_ROW || rowOfCell !== row) return true;
  }
  return /<(?:\w+:)?(?:c|row)(?=\s)[^<>]*?\sr\s*=\s*["'](?![A-Z]{0,3}\d{1,7}["'])/.test(xml);
}

export function placeOf(address: string): CellAddress {
  let [column, at] = [0, 0];
  for (; address.charCodeAt(at) >= 65; at++) column = 26 * column + address.charCodeAt(at) - 64;
  return { row: Number(address.slice(at)), column };
}

export function surveySheet(xml: string): Survey {
  const merges = tagsOf(xml, 'mergeCell').map((tag) => attributeOf(tag, 'ref'));
  const survey: Survey = { lowest: 'A1', rightmost: 'A1', errors: [], uncalculated: [], merges };
  let [rows, columns] = [1, 1];
  for (const cell of xml.split(/<(?:\w+:)?c(?=\s)/).slice(1)) {
    const address = /\sr=["']([A-Z]+\d+)/.exec(cell)?.[1] ?? '';
    const hasValue = /<(?:\w+:)?(?:v[^<>/]*>[^<]|is>)/.test(cell);
    if (/^[^>]*\st=["']e["']/.test(cell)) survey.errors.push(address);
    else if (!hasValue && /<(?:\w+:)?f[\s>]/.test(cell) && !/^[^>]*\st=["']str["']/.test(cell)) {
      survey.uncalculated.push(address);
    }
    if (!hasValue) continue;
    const { row, column } = placeOf(address);
    if (row > rows) [rows, survey.lowest] = [row, address];
    if (column > columns) [columns, survey.rightmost] = [column, address];
  }
  return survey;
}
