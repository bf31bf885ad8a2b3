/** Dates and times as text, read by Luxon. A time without a zone is UTC, so that the machine's own zone changes nothing. */
import { DateTime, type TokenParser } from 'luxon';
import { ISO_DAY, NAMED_DAY, NUMERIC_DAY, usualForm } from './date-forms.js';

/** Luxon keeps only milliseconds, so the seconds are kept apart from the minute that it reads. */
export interface Instant {
  /** In milliseconds since 1970; NaN if the text is no date. */
  minute: number;
  seconds: number;
}

/** How a day in numbers is written, unless it starts with a year of four digits. */
export type DayOrder = 'd M yy' | 'M d yy' | 'yy M d';

const SETTINGS = { zone: 'utc', locale: 'en-US' };
/** The day, the hour and minute, the seconds, AM or PM, then a zone and a year in either order, as in git and `date`. */
const PARTS =
  /^\[?(.{5,32}?)(?:,?[T :]\s*(\d\d?:\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?(?: (\d{4}))? ?([a-z]{1,4}|(?:GMT|UTC)?[-+]\d\d(?::?\d\d)?)?(?: (\d{4}))?(?: \(.*\)|(?<=[-+]\d{4}) [a-z]{3,4})?)?\]?$/i;
const NAMED_FORMATS = ['d MMM yyyy', 'MMM d yyyy', 'yyyy MMM d', 'd MMM yy'];
const CLOCK_FORMATS = ['yyyy H:mm', 'yyyy h:mm a'];
const OFFSET_FORMATS = ['yyyy ZZ', 'yyyy ZZZ'];

const PERIOD_FORMATS = ['MMM yyyy', 'MMMM yyyy', 'M yyyy', 'yyyy M', "yyyy 'Q'q", "yyyy'Q'q", "'Q'q yyyy"];

/** Building a format's parser takes longer than using it. */
const parsers = new Map<string, TokenParser>();

function readFirst(text: string, formats: string[]): number {
  for (const format of formats) {
    const parser = parsers.get(format) ?? DateTime.buildFormatParser(format, SETTINGS);
    parsers.set(format, parser);
    const time = DateTime.fromFormatParser(text, parser, SETTINGS);
    if (time.isValid) return time.toMillis();
  }
  return Number.NaN;
}

function readDay(day: string, order: DayOrder): number {
  const spaced = day.replace(/([a-z]{3})[a-z]*/i, '$1').replace(/[\s,./-]+/g, ' ');
  if (ISO_DAY.test(day)) return readFirst(spaced, ['yyyy M d']);
  if (NUMERIC_DAY.test(day)) return readFirst(spaced, [order]);
  return NAMED_DAY.test(day) ? readFirst(spaced, NAMED_FORMATS) : Number.NaN;
}

/** Milliseconds from midnight. */
const readClock = (clock: string): number => readFirst(`1970 ${clock}`, CLOCK_FORMATS);

/** The milliseconds that turn a zone's time into UTC. RFC 2822 names the American zones. */
function readZone(zone: string): number {
  const offset = zone.replace(/^(?:Z$|UTC?|GMT)/i, '');
  if (/^[a-z]/i.test(offset)) return DateTime.fromRFC2822(`1 Jan 1970 00:00 ${offset}`, SETTINGS).toMillis();
  return offset === '' ? 0 : readFirst(`1970 ${offset}`, OFFSET_FORMATS);
}

function remembering(read: (text: string) => number): (text: string) => number {
  const known = new Map<string, number>();
  return (text) => known.get(text) ?? known.set(text, read(text)).get(text) ?? Number.NaN;
}

/** Reads ISO 8601, RFC 2822, and the times of git, Apache, Log4j and spreadsheets. Each day and minute is parsed once. */
export function dateReader(order: DayOrder = 'M d yy'): (text: string) => Instant {
  const [dayOf, clockOf, zoneOf] = [(day: string) => readDay(day, order), readClock, readZone].map(remembering);
  return (text) => {
    const [, day, clock, seconds = '0', half, year, zone = '', lateYear] = PARTS.exec(usualForm(text)) ?? [];
    const midnight = day === undefined ? Number.NaN : dayOf(year || lateYear ? `${day} ${year ?? lateYear}` : day);
    if (clock === undefined || Number.isNaN(midnight)) return { minute: midnight, seconds: 0 };
    return {
      minute: midnight + clockOf(half ? `${clock} ${half}` : clock) + zoneOf(zone),
      seconds: Number(seconds.replace(',', '.')),
    };
  };
}

/** The start of a quarter, month, week or hour, such as 2024Q1, Mar 2024, 2024-W10 or 2024-03-01T12; or NaN. */
export function readPeriod(text: string): number {
  if (/^\d{4}(?:-?W|-\d|\d{4}T)/.test(text)) return DateTime.fromISO(text, SETTINGS).toMillis();
  return /^\d{4}[-/ Q]|[-/ ]\d{4}$/i.test(text) ? readFirst(text.replace(/[-/ ]+/, ' '), PERIOD_FORMATS) : Number.NaN;
}
