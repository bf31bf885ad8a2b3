/** The column that orders the rows in time. */
import { UserError } from '../../core/errors.js';
import type { RawColumn } from './cells.js';
import { dateReader, dayAndMonthOf, isDate, readPeriod } from './dates.js';
import { parseNumber } from './numbers.js';
import { quote } from './sheet.js';
import { compareVersions } from './versions.js';

export interface Times {
  /** Dates are milliseconds since 1970, numbers are as written, and releases are ranks. */
  kind: 'dates' | 'numbers' | 'releases';
  /** For each file, a number for each given row. */
  values: Float64Array[];
}

/** A time as a sum, since one double cannot hold a date to the nanosecond. */
type ExactTime = [whole: number, rest: number];

/** A project's name, the number with any stage before the release, and what does not bear on the order. */
const RELEASE =
  /^([a-z]+(?:[-_][a-z]+)*[-_/ ]?v?)?(\d+(?:[._]\d+)*(?:[-._]?(?:alpha|beta|rc|pre|preview|snapshot|[abm](?=\d))[-._]?\d*)?)(?:[-.](?:final|release|ga)|\+[\w.]+)?$/i;
/** Logs may give a time of day alone, or as syslog does, a day without its year. */
const PARTIAL = /^([a-z]{3} +\d\d? )?(\d\d?:\d\d.*)$/i;

export function readTimes(parts: readonly RawColumn[], rows: readonly Int32Array[]): Times {
  const texts = parts.map((cells, at) => cells.textsOf(rows[at]));
  const { name, decimal } = parts[0].field;
  const distinct = [...new Set(texts.flat())].filter((text) => text !== '');
  const [first = ''] = distinct;
  // The release 10.11.12 looks like a date, but 10.9.0 beside it does not.
  const isReleased =
    areReleases(name, distinct, texts.flat()) && !distinct.every(isDate) && Number.isNaN(readPeriod(first));
  const isPartial = !isDate(first) && PARTIAL.test(first);
  const isDated = isDate(first) || isPartial || !Number.isNaN(readPeriod(first));
  const kind = isReleased ? 'releases' : isDated ? 'dates' : 'numbers';
  const read =
    kind === 'dates'
      ? exactDates(parts[0], distinct)
      : kind === 'releases'
        ? releaseRanks(distinct)
        : (text: string) => exactNumber(text, decimal);
  const inLeapYear = (text: string): string =>
    text.replace(PARTIAL, (_, day = 'Jan 1 ', clock) => `${day}2000 ${clock}`);
  const ordered = toDoubles((isPartial ? distinct.map(inLeapYear) : distinct).map(read));
  const early = isPartial ? ordered.findIndex((time, at) => time < ordered[at - 1]) : -1;
  if (early >= 0) {
    const problem = `${quote(distinct[early])} in ${quote(name)} may be before or after ${quote(distinct[early - 1])}`;
    throw new UserError(`${parts[0].file}: ${problem}. Sort the rows, or write each time with its day and year.`);
  }
  const times = new Map(distinct.map((text, at) => [text, ordered[at]]));
  const values = texts.map((column, at) =>
    Float64Array.from(column, (text, row) => {
      const time = times.get(text) ?? Number.NaN;
      if (!Number.isNaN(time)) return time;
      const expected = text === first ? 'number, date or release number' : `${kind.slice(0, -1)} like ${quote(first)}`;
      const problem = text === '' ? 'has no value' : `has ${quote(text)}, which is no ${expected},`;
      throw new UserError(
        `${parts[at].file}: data row ${rows[at][row] + 1} ${problem} in the time column ${quote(name)}.`,
      );
    }),
  );
  return { kind, values };
}

/** Texts such as 1.9 and 1.10 are releases if they are no decimals as programs write those, or if the rows run that way. */
function areReleases(name: string, texts: string[], byRow: string[]): boolean {
  const prefixOf = (text: string) => RELEASE.exec(text)?.[1]?.replace(/v$/i, '') ?? '';
  if (!texts.every((text) => RELEASE.test(text) && prefixOf(text) === prefixOf(texts[0]))) return false;
  const numbers = texts.map(Number);
  if (numbers.includes(Number.NaN)) return true;
  const fractions = texts.flatMap((text) => text.split('.')[1] ?? []);
  // Fractions of one width have the same order either way.
  if (fractions.every(({ length }) => length === fractions[0].length)) return false;
  const known = new Set(texts);
  const padded = texts.filter((text) => /\.\d*[1-9]0+$/.test(text));
  if (padded.some((text) => known.has(text.replace(/0+$/, '')))) return true;
  if (fractions.some((fraction) => /^0\d/.test(fraction))) return false;
  const isSorted = (compare: (a: string, b: string) => number) =>
    [1, -1].some((sign) =>
      byRow.every((text, at) => at === 0 || text === byRow[at - 1] || sign * compare(byRow[at - 1], text) <= 0),
    );
  return (
    padded.length > 0 ||
    /version|release|tag/i.test(name) ||
    (isSorted(compareVersions) && !isSorted((a, b) => +a - +b))
  );
}

function releaseRanks(texts: string[]): (text: string) => ExactTime {
  const versionOf = (text: string): string => RELEASE.exec(text)?.[2] ?? '';
  const sorted = texts.map(versionOf).sort(compareVersions);
  const ranks = new Map<string, number>();
  for (const [at, version] of sorted.entries()) {
    ranks.set(version, compareVersions(sorted[at - 1], version) === 0 ? (ranks.get(sorted[at - 1]) ?? 0) : at);
  }
  return (text) => [ranks.get(versionOf(text)) ?? Number.NaN, 0];
}

function exactDates({ file, field }: RawColumn, texts: string[]): (text: string) => ExactTime {
  const pairs = texts.map(dayAndMonthOf).filter((pair) => pair !== undefined);
  const [isDayFirst, isMonthFirst] = [0, 1].map((part) => pairs.some((pair) => pair[part] > 12));
  const orderMatters = [0, 1].every((part) => pairs.some((pair) => pair[part] !== pairs[0][part]));
  if (orderMatters && isDayFirst === isMonthFirst) {
    const problem = `${quote(texts.find(dayAndMonthOf) ?? '')} in ${quote(field.name)} may have the day or the month first`;
    throw new UserError(`${file}: ${problem}. Write the dates as 2024-12-31.`);
  }
  const read = dateReader(isDayFirst);
  return (text) => {
    const { minute, seconds } = read(text);
    return Number.isNaN(minute) ? [readPeriod(text), 0] : [minute, 1000 * seconds];
  };
}

/** Unix time in nanoseconds has more digits than a double. */
function exactNumber(text: string, decimal?: '.' | ','): ExactTime {
  const [, whole, fraction = 0] = (text.length > 15 && decimal !== ',' && /^(\d{1,30})(\.\d+)?$/.exec(text)) || [];
  if (whole === undefined) return [parseNumber(text, decimal), 0];
  return [Number(whole), Number(BigInt(whole) - BigInt(Number(whole))) + Number(fraction)];
}

/** The nearest doubles. Where different times would share one, the later moves up, so that their order is kept. */
function toDoubles(times: ExactTime[]): Float64Array {
  const doubles = Float64Array.from(times, ([whole, rest]) => whole + rest);
  if (doubles.includes(Number.NaN) || new Set(doubles).size === doubles.length) return doubles;
  const compare = (a: number, b: number): number => times[a][0] - times[b][0] || times[a][1] - times[b][1];
  const order = [...times.keys()].sort(compare);
  for (let at = 1; at < order.length; at++) {
    const [time, before] = [order[at], doubles[order[at - 1]]];
    if (compare(order[at - 1], time) === 0) doubles[time] = before;
    else doubles[time] = Math.max(doubles[time], before + Math.abs(before) * Number.EPSILON);
  }
  return doubles;
}
