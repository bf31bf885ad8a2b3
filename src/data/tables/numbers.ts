export type DecimalMark = '.' | ',';

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
const WRITTEN = {
  '.': /^(?:\d+|[1-9]\d{0,2}(?:[ ']\d{3})+|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}|(?=\.\d))(?:\.\d*)?(?:e[-+]?\d+)?$/i,
  ',': /^(?:\d+|[1-9]\d{0,2}(?:[ '.]\d{3})+|(?=,\d))(?:,\d+)?(?:e[-+]?\d+)?$/i,
};
/** As pandas writes one to a text file. */
const DURATION = /^(-?\d+) days? \+?(\d\d):(\d\d):(\d\d(?:\.\d+)?)$/;
const LONGEST_NUMBER = 400;

/** The finite number that a cell spells, or NaN. Without a `mark`, a comma could be either kind and gives NaN. */
export function parseNumber(cell: string, mark?: DecimalMark): number {
  // Up to 15 digits and their power of ten are exact doubles, so one division rounds as Number() does, only faster.
  const markCode = mark === ',' ? 44 : 46;
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let whole = 0;
  let markAt = -1;
  let at = start;
  for (; at < cell.length; at++) {
    const code = cell.charCodeAt(at);
    if (code >= 48 && code <= 57) whole = whole * 10 + (code - 48);
    else if (code === markCode && markAt < 0) markAt = at;
    else break;
  }
  const digits = at - start - (markAt < 0 ? 0 : 1);
  if (at === cell.length && digits > 0 && digits <= 15 && markAt !== at - 1) {
    const value = markAt < 0 ? whole : whole / POWERS_OF_TEN[at - markAt - 1];
    return start === 1 ? 0 - value : value;
  }
  if (cell.length > LONGEST_NUMBER || (!mark && cell.includes(','))) return Number.NaN;
  const text = cell.trim();
  const value = mark !== ',' && PLAIN.test(text) ? Number(text) : parseWritten(text, mark ?? '.');
  return Number.isFinite(value) ? value + 0 : Number.NaN;
}

/** A number as people and spreadsheets write it: `1 234,5`, `−3`, `(12.50)`, `12.50-`, `$1,200`, `45%`. A duration gives seconds. */
function parseWritten(cell: string, mark: DecimalMark): number {
  if (!/[\d０-９]/.test(cell)) return Number.NaN;
  if (cell.includes(':')) {
    const [, days = Number.NaN, hours, minutes, seconds] = DURATION.exec(cell)?.map(Number) ?? [];
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
  }
  const text = cell
    .normalize('NFKC')
    .replace(/[−–]/g, '-')
    .replace(/’/g, "'")
    .replace(/ ?\p{Sc} ?/u, '')
    .replace(/^\((.*)\)$|^(.*[.,]\d+)-$/, '-$1$2');
  const [, sign, body, percent] = /^([-+]?)(.*?)( ?%)?$/s.exec(text) ?? [];
  if (!WRITTEN[mark].test(body)) return Number.NaN;
  const digits = mark === '.' ? body.replace(/[ ',]/g, '') : body.replace(/[ '.]/g, '').replace(',', '.');
  return Number(sign + digits + (percent ? 'e-2' : ''));
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, '.')) || !Number.isNaN(parseNumber(cell, ','));
}

/** The decimal mark that a cell shows; `either` for one such as 1,234, which is a different number with each. */
export function markShownBy(cell: string): DecimalMark | 'either' | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const [withPoint, withComma] = [parseNumber(cell, '.'), parseNumber(cell, ',')];
  if (Number.isNaN(withPoint)) return Number.isNaN(withComma) ? undefined : ',';
  return Number.isNaN(withComma) ? '.' : 'either';
}
