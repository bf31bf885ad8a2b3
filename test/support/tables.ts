import { strToU8, zipSync } from 'fflate';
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

/** The least that makes an .xlsx file, from an object of sheet names and their rows. */
export function workbookOf(sheets) {
  const schemas = 'http://schemas.openxmlformats.org';
  const relation = `${schemas}/officeDocument/2006/relationships`;
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const names = Object.keys(sheets);
  const cell = (value, place) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (values, at) =>
    `<row r="${at + 1}">${values.map((value, column) => (value === null ? '' : cell(value, 'ABCDEFGH'[column] + (at + 1)))).join('')}</row>`;
  const files = {
    'xl/workbook.xml': `<workbook ${main} xmlns:r="${relation}"><sheets>${names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${schemas}/package/2006/relationships">${names.map((_, at) => `<Relationship Id="r${at}" Type="${relation}/worksheet" Target="worksheets/sheet${at}.xml"/>`).join('')}</Relationships>`,
  };
  for (const [at, name] of names.entries()) {
    files[`xl/worksheets/sheet${at}.xml`] =
      `<worksheet ${main}><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])));
}
