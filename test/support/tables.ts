import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { loadTable } from '../../src/data/tables/load.js';
import { scratchFile } from './cli.js';

export const loadText = (content, options = {}, name = 'data.csv') => loadTable(scratchFile(name, content), options);

/** A table's rows as people would write them, with null for a missing value and the label last. */
export function rowsOf({ columns, rows, values, target }) {
  return Array.from({ length: rows }, (_, row) => [
    ...columns.map((column, at) => {
      const value = values[row * columns.length + at];
      return Number.isNaN(value) ? null : column.type === 'nominal' ? column.categories[value] : value;
    }),
    ...(target ? [target.classes[target.labels[row]]] : []),
  ]);
}

export const csvOf = (rows, delimiter = ',') => `${rows.map((row) => row.join(delimiter)).join('\n')}\n`;

/** Each column is a function of the row's number. */
export const textOf = (columns, rows = 90) =>
  csvOf([Object.keys(columns), ...Array.from({ length: rows }, (_, i) => Object.values(columns).map((of) => of(i)))]);
export const loadColumns = (columns, options = {}, rows = 90) => loadText(textOf(columns, rows), options);
export const featuresOf = ({ columns }) => columns.map(({ name }) => name);
export const cycle = (list) => (i) => list[i % list.length];

export const zipOf = (files) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([path, content]) => [path, new Uint8Array(Buffer.from(content))])),
  );

export function parquetOf([names, ...rows], options = {}) {
  const columnData = names.map((name, at) => ({ name, data: rows.map((row) => row[at]) }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

/** An .npy file as NumPy writes it. */
export function npyOf(values, shape, descr = '<f8', isFortran = false) {
  const header = `{'descr': '${descr}', 'fortran_order': ${isFortran ? 'True' : 'False'}, 'shape': (${shape},), }`;
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0v\0${header.padEnd(117)}\n`, 'latin1'),
    Buffer.from(values.buffer),
  ]);
}

/**
 * The least that makes an .xlsx file, from an object of sheet names and their rows. A cell may be `{ xml }`, which
 * follows its address. `edit` may change the text of each part.
 */
export function workbookOf(sheets, edit = (xml) => xml) {
  const schemas = 'http://schemas.openxmlformats.org';
  const relation = `${schemas}/officeDocument/2006/relationships`;
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const names = Object.keys(sheets);
  const cell = (value, place) =>
    typeof value !== 'string'
      ? `<c r="${place}"${value.xml ?? `><v>${value}</v>`}</c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (values, at) =>
    `<row r="${at + 1}">${values.map((value, column) => (value === null ? '' : cell(value, 'ABCDEFGH'[column] + (at + 1)))).join('')}</row>`;
  const files = {
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${relation}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${schemas}/package/2006/relationships">${names.map((_, at) => `<Relationship Id="r${at}" Type="${relation}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet ${main}><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
  };
  for (const [at, name] of names.entries()) {
    files[`xl/worksheets/sheet${at}.xml`] =
      `<worksheet ${main}><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`;
  }
  return zipOf(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, edit(xml)])));
}
