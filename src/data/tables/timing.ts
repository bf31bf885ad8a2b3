/** The gap and the sliding window of a table with times, in the unit of its time column. */
import { UserError } from '../../core/errors.js';
import type { Timing } from '../../core/grouping.js';
import { counted, numberText } from '../../core/phrases.js';
import type { TableOptions } from './options.js';
import { quote } from './sheet.js';
import type { Times } from './times.js';

const DAY = 86_400_000;

const UNITS: [spelling: RegExp, milliseconds: number][] = [
  [/^(s|seconds?)$/, 1000],
  [/^(min|minutes?)$/, 60_000],
  [/^(h|hours?)$/, DAY / 24],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mo|months?)$/, 30 * DAY],
  [/^(y|years?)$/, 365 * DAY],
];

export function readTiming(options: TableOptions, times: Times | undefined): Timing | undefined {
  const [gap, window] = (['gap', 'window'] as const).map((option) => {
    const given = options[option];
    if (given === undefined) return undefined;
    if (!times) throw new UserError(`--${option} needs the column that orders the rows. Name it with --time.`);
    return readLength(option, String(given), times, options.time ?? '');
  });
  if (window?.length === 0) throw new UserError('--window must be above 0.');
  const parts = [gap?.length && `a gap of ${gap.text}`, window && `a sliding window of ${window.text}`].filter(Boolean);
  return parts.length > 0 ? { gap: gap?.length, window: window?.length, description: parts.join(' and ') } : undefined;
}

/** A plain number counts days for dates, and otherwise the column's own unit. */
function readLength(option: string, given: string, { kind, values }: Times, column: string) {
  const [, digits, unit] = /^(\d+(?:\.\d+)?) ?([a-z]*)$/.exec(given.trim().toLowerCase()) ?? [];
  const count = Number(digits);
  if (unit === '' && kind !== 'dates') {
    const text = kind === 'releases' ? counted(count, 'release') : `${numberText(count)} in ${quote(column)}`;
    return { length: count, text };
  }
  const [, size] = UNITS.find(([spelling]) => spelling.test(unit === '' ? 'd' : unit)) ?? [];
  if (size === undefined) {
    throw new UserError(
      `--${option} takes a number, or a length such as 12h, 90d, 26w, 6mo or 2y, not ${quote(given)}.`,
    );
  }
  const perMillisecond = kind === 'dates' ? 1 : unixUnitsPerMillisecond(values);
  if (perMillisecond === undefined) {
    throw new UserError(
      `The time column ${quote(column)} holds neither dates nor Unix times, so give --${option} as a plain number in its own unit.`,
    );
  }
  return {
    length: count * size * perMillisecond,
    text: count * size < DAY ? given : counted((count * size) / DAY, 'day'),
  };
}

/** Unix times from 1973 on are in seconds up to 1e11, and each finer unit takes the next three digits. */
function unixUnitsPerMillisecond(values: readonly Float64Array[]): number | undefined {
  return [1e-3, 1, 1e3, 1e6].find((scale) =>
    values.every((times) => times.every((time) => time >= 1e11 * scale && time < 1e14 * scale)),
  );
}
