/** The column that orders the rows in time. */
import { UserError } from '../../core/errors.js';
import type { RawColumn } from './cells.js';
import { dayAndMonthOf, isDate } from './date-forms.js';
import { type DayOrder, dateReader, readPeriod } from './dates.js';
import { parseNumber } from './numbers.js';
import { areReleases, isSorted, releaseRanker } from './releases.js';
import { quote } from './sheet.js';

export interface Times {
  /** Dates are milliseconds since 1970, numbers are as written, and releases are ranks. */
  kind: 'dates' | 'numbers' | 'releases';
  /** For each file, a number for each given row. */
  values: Float64Array[];
}

/** A time as a sum, since one double cannot hold a date to the nanosecond. */
type ExactTime = [whole: number, rest: number];

/** Logs may give a time of day alone, or as syslog does, a day without its year. */
const PARTIAL = /^([a-z]{3} +\d\d? )?(\d\d?:\d\d.*)$/i;
/** Spark's logs have the year first, as in 24/01/31 09:00:00. */
const YEAR_OR_DAY_FIRST = /^\d\d\/\d\d\/\d\d \d\d:\d\d:\d\d/;

export function readTimes(parts: readonly RawColumn[], rows: readonly Int32Array[]): Times {
  const texts = parts.map((cells, at) => cells.textsOf(rows[at]));
  const { name, decimal } = parts[0].field;
  const distinct = [...new Set(texts.flat())].filter((text) => text !== '');
  const [first = ''] = distinct;
  // The release 10.11.12 looks like a date, but 10.9.0 beside it does not.
  const isReleased =
    !distinct.every(isDate) && Number.isNaN(readPeriod(first)) && areReleases(parts[0], distinct, texts.flat());
  const isPartial = !isDate(first) && PARTIAL.test(first);
  const isDated = isDate(first) || isPartial || !Number.isNaN(readPeriod(first));
  const kind = isReleased ? 'releases' : isDated ? 'dates' : 'numbers';
  const inLeapYear = (text: string): string =>
    text.replace(PARTIAL, (_, day = 'Jan 1 ', clock) => `${day}2000 ${clock}`);
  const ordered = {
    dates: () => readDates(parts[0], isPartial ? distinct.map(inLeapYear) : distinct),
    numbers: () => toDoubles(distinct.map((text) => exactNumber(text, decimal))),
    releases: () => distinct.map(releaseRanker(distinct)),
  }[kind]();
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

/** `texts` are in the order of the rows. */
function readDates({ file, field }: RawColumn, texts: string[]): number[] {
  const readAs = (order: DayOrder): number[] => {
    const read = dateReader(order);
    return toDoubles(
      texts.map((text) => {
        const { minute, seconds } = read(text);
        return Number.isNaN(minute) ? [readPeriod(text), 0] : [minute, 1000 * seconds];
      }),
    );
  };
  const ambiguity = (parts: string): UserError => {
    const problem = `${quote(texts.find(dayAndMonthOf) ?? '')} in ${quote(field.name)} may have the ${parts} first`;
    return new UserError(`${file}: ${problem}. Write the dates as 2024-12-31.`);
  };
  const pairs = texts.map(dayAndMonthOf).filter((pair) => pair !== undefined);
  const [isDayFirst, isMonthFirst] = [0, 1].map((part) => pairs.some((pair) => pair[part] > 12));
  const orderMatters = [0, 1].every((part) => pairs.some((pair) => pair[part] !== pairs[0][part]));
  if (orderMatters && isDayFirst === isMonthFirst) throw ambiguity('day or the month');
  const times = readAs(isDayFirst ? 'd M yy' : 'M d yy');
  if (!isDayFirst || !YEAR_OR_DAY_FIRST.test(texts[0])) return times;
  // The wrong reading turns days into years, and so spreads the times out.
  const logged = readAs('yy M d');
  if (!(spanOf(logged) < spanOf(times))) return times;
  if (!isSorted(logged, (a, b) => a - b)) throw ambiguity('day or the year');
  return logged;
}

const spanOf = (times: number[]): number =>
  times.reduce((a, b) => Math.max(a, b)) - times.reduce((a, b) => Math.min(a, b));

/** Unix time in nanoseconds has more digits than a double. */
function exactNumber(text: string, decimal?: '.' | ','): ExactTime {
  const [, whole, fraction = 0] = (text.length > 15 && decimal !== ',' && /^(\d{1,30})(\.\d+)?$/.exec(text)) || [];
  if (whole === undefined) return [parseNumber(text, decimal), 0];
  return [Number(whole), Number(BigInt(whole) - BigInt(Number(whole))) + Number(fraction)];
}

/** The nearest doubles. Where different times would share one, the later moves up, so that their order is kept. */
function toDoubles(times: ExactTime[]): number[] {
  const doubles = times.map(([whole, rest]) => whole + rest);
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
