/** Dates and times as text, read by Luxon. A time without a zone is UTC, so that the machine's own zone changes nothing. */
import { DateTime, type TokenParser } from 'luxon';

/** Luxon keeps only milliseconds, so the seconds are kept apart from the minute that it reads. */
export interface Instant {
  /** In milliseconds since 1970; NaN if the text is no date. */
  minute: number;
  seconds: number;
}

const SETTINGS = { zone: 'utc', locale: 'en-US' };
/** The day, the hour and minute, the seconds, AM or PM, then a zone and a year in either order, as in git and `date`. */
const PARTS =
  /^\[?(.{5,32}?)(?:,?[T :]\s*(\d\d?:\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?(?: (\d{4}))? ?([a-z]{1,4}|(?:GMT|UTC)?[-+]\d\d(?::?\d\d)?)?(?: (\d{4}))?(?: \(.*\)|(?<=[-+]\d{4}) [a-z]{3,4})?)?\]?$/i;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
/** Two-digit years after dots need padding, or the release 1.2.10 would be a day. */
const NUMERIC_DAY = /^(?:(\d\d?)[-/](\d\d?)[-/](?:\d\d){1,2}|(\d\d?)\.(\d\d?)\.\d{4}|(\d\d)\.(\d\d)\.\d\d)$/;
const ISO_DAY = /^\d{4}[-/.]\d\d?[-/.]\d\d?$/;
const NAMED_DAY = /^(?=.*\d\d)(?:[\d\s,./-]*)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\d\s,./-]+$/i;
const NAMED_FORMATS = ['d MMM yyyy', 'MMM d yyyy', 'yyyy MMM d', 'd MMM yy'];
const CLOCK_FORMATS = ['H:mm', 'h:mm a'].flatMap((clock) => [clock, `${clock} ZZ`, `${clock} ZZZ`]);

const PERIOD_FORMATS = ['MMM yyyy', 'MMMM yyyy', 'M yyyy', 'yyyy M', "yyyy 'Q'q", "yyyy'Q'q", "'Q'q yyyy"];

/** Leaves out the weekday and the small words of a date in prose, and puts usual marks in one that has others or none. */
const usualForm = (text: string): string =>
  text
    .replace(WEEKDAY, '')
    .replace(/(?<=\d)(?:st|nd|rd|th)\b| (?:at|of)(?= )/gi, '')
    .replace(/^(\d\d?)([a-z]{3})(?=\d\d)/i, '$1 $2 ')
    .replace(/^(\d{4}):?(\d\d):?(\d\d)(?=[T _-]\d\d[-.:]?\d\d)/, '$1-$2-$3')
    .replace(/^(\d+[-/]\d+[-/]\d+)[T _-](\d\d)([-.:]?)(\d\d)\3(\d\d)/, '$1 $2:$4:$5');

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

function readDay(day: string, isDayFirst: boolean): number {
  const spaced = day.replace(/([a-z]{3})[a-z]*/i, '$1').replace(/[\s,./-]+/g, ' ');
  if (ISO_DAY.test(day)) return readFirst(spaced, ['yyyy M d']);
  if (NUMERIC_DAY.test(day)) return readFirst(spaced, [isDayFirst ? 'd M yy' : 'M d yy']);
  return NAMED_DAY.test(day) ? readFirst(spaced, NAMED_FORMATS) : Number.NaN;
}

/** Milliseconds from midnight in UTC. RFC 2822 names the American zones. */
function readClock(clock: string): number {
  const time = readFirst(
    `1970 ${clock}`,
    CLOCK_FORMATS.map((format) => `yyyy ${format}`),
  );
  return Number.isNaN(time) ? DateTime.fromRFC2822(`1 Jan 1970 ${clock.padStart(9, '0')}`, SETTINGS).toMillis() : time;
}

function remembering(read: (text: string) => number): (text: string) => number {
  const known = new Map<string, number>();
  return (text) => known.get(text) ?? known.set(text, read(text)).get(text) ?? Number.NaN;
}

/** Reads ISO 8601, RFC 2822, and the times of git, Apache, Log4j and spreadsheets. Each day and minute is parsed once. */
export function dateReader(isDayFirst = false): (text: string) => Instant {
  const [dayOf, clockOf] = [(day: string) => readDay(day, isDayFirst), readClock].map(remembering);
  return (text) => {
    const [, day, clock, seconds = '0', half, year, zone = '', lateYear] = PARTS.exec(usualForm(text)) ?? [];
    const midnight = day === undefined ? Number.NaN : dayOf(year || lateYear ? `${day} ${year ?? lateYear}` : day);
    if (clock === undefined || Number.isNaN(midnight)) return { minute: midnight, seconds: 0 };
    const offset = zone.replace(/^(?:Z$|UTC?|GMT)/i, '');
    return {
      minute: midnight + clockOf(clock + (half ? ` ${half}` : '') + (offset && ` ${offset}`)),
      seconds: Number(seconds.replace(',', '.')),
    };
  };
}

/** Whether a text is a day with its year, whatever the time after it. */
export function isDate(text: string): boolean {
  const day = usualForm(text).replace(/^\[|,?[T :]\s*\d\d?:\d\d.*?( \d{4}\b.*)?$/g, (_, year = '') => year.slice(0, 5));
  return ISO_DAY.test(day) || NUMERIC_DAY.test(day) || (NAMED_DAY.test(day) && !Number.isNaN(readDay(day, false)));
}

/** The first two numbers of a date such as 3/4/2024, of which either may be the day. */
export function dayAndMonthOf(text: string): number[] | undefined {
  return NUMERIC_DAY.exec(usualForm(text).split(/[T ,]/, 1)[0])?.slice(1).filter(Boolean).map(Number);
}

/** The start of a quarter, month, week or hour, such as 2024Q1, Mar 2024, 2024-W10 or 2024-03-01T12; or NaN. */
export function readPeriod(text: string): number {
  if (/^\d{4}(?:-?W|-\d|\d{4}T)/.test(text)) return DateTime.fromISO(text, SETTINGS).toMillis();
  return /^\d{4}[-/ Q]|[-/ ]\d{4}$/i.test(text) ? readFirst(text.replace(/[-/ ]+/, ' '), PERIOD_FORMATS) : Number.NaN;
}
