import { clamp } from '../core/arrays.js';
import type { ParamValues } from '../core/params.js';
import { counted, listed, numberText, UNDEFINED } from '../core/phrases.js';
import type { MetricSummary } from '../core/study.js';
import { describeMeasure } from '../evaluation/measures/descriptions.js';
import type { Figure } from './document.js';

export { counted, listed, numberText };

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to spell out
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]/gu;

/** Spells out the characters that would steer a terminal, reorder a line or break an XML file. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** A metric's name with its unit, for a column or an axis. */
export function metricHeading(metric: string): string {
  const { heading, percent } = describeMeasure(metric);
  return percent ? `${heading}${heading.includes('%') ? ',' : ''} %` : heading;
}

/** The heading of differences in a metric, with their unit. */
export function gapHeading(heading: string, metric: string): string {
  return describeMeasure(metric).percent ? `${heading}, in points` : heading;
}

/** A metric's name inside a sentence. */
export function metricName(metric: string): string {
  return describeMeasure(metric).heading.replace(/^(?!Brier|Popt)[A-Z](?=[a-z]{2})/, (letter) => letter.toLowerCase());
}

/** A metric in the unit of its heading, with as many decimals as suit a figure of size `like`. */
export function metricText(metric: string, value: number | null, like = value): string {
  if (value === null) return UNDEFINED;
  const text = describeMeasure(metric).percent
    ? (100 * value).toFixed(1)
    : value.toFixed(Math.abs(like ?? 0) < 10 ? 3 : 1);
  return text.replace(/^-(?=[0.]+$)/, '');
}

export function metricWithUnit(metric: string, value: number): string {
  return metricText(metric, value) + (describeMeasure(metric).percent ? '%' : '');
}

/** A lead that would round to 0 is still a lead. */
export function gapFigure(metric: string, size: number | null, like = size): Figure {
  const text = metricText(metric, size, like);
  return { text: size && Number(text) === 0 ? `under ${text.slice(0, -1)}1` : text, value: size };
}

export function spreadFigure(metric: string, summary: Partial<MetricSummary> = {}, like?: number): Figure {
  const { mean = null, sd = null } = summary;
  return { ...metricFigure(metric, mean, like), sd: sd === null ? undefined : metricText(metric, sd, like ?? mean) };
}

/** The size that sets the decimals of a whole column: pass it as `like`. */
export function largest(values: readonly (number | null | undefined)[]): number {
  return values.reduce<number>((most, value) => Math.max(most, Math.abs(value ?? 0)), 0);
}

/** For a column whose heading has the percent sign. */
export function percentFigure(share: number | null = null): Figure {
  return { text: share === null ? UNDEFINED : (100 * share).toFixed(1), value: share };
}

export function metricFigure(metric: string, value: number | null, like = value): Figure {
  return { text: metricText(metric, value, like), value };
}

/** Figures that print alike are equally the best. */
export function markBest(metric: string, figures: readonly Figure[]): Figure[] {
  const values = figures.flatMap(({ value }) => value ?? []);
  const bestValue = (describeMeasure(metric).lowerIsBetter ? Math.min : Math.max)(...values);
  const best = figures.find(({ value }) => value === bestValue)?.text;
  return figures.map((figure) => ({ ...figure, best: values.length > 1 && figure.text === best }));
}

export function numberFigure(value: number | null): Figure {
  return { text: numberText(value), value };
}

const MOST_DECIMALS = 6;

/** A column of numbers with the same decimals. */
export function numberFigures(values: readonly (number | null)[]): Figure[] {
  const textOf = evenFormat(values);
  return values.map((value) => ({ text: value === null ? UNDEFINED : textOf(value), value }));
}

/** One number of decimals for all of `values`: four digits of the largest, and two of the smallest if there is room. */
export function evenFormat(values: readonly (number | null)[]): (value: number) => string {
  const places = values.flatMap((value) =>
    value && Number.isFinite(value) ? Math.floor(Math.log10(Math.abs(value))) : [],
  );
  const [top, bottom] = [Math.max(...places), Math.min(...places)];
  if (top >= 12 || values.every((value) => Number.isInteger(value ?? 0))) return numberText;
  if (top < -MOST_DECIMALS / 2) return (value) => value.toExponential(3);
  let decimals = clamp(Math.max(3 - top, 1 - bottom), 0, MOST_DECIMALS);
  while (decimals > 0 && values.every((value) => (value ?? 0).toFixed(decimals).endsWith('0'))) decimals--;
  return (value) => (decimals === 0 ? numberText(Math.round(value)) : value.toFixed(decimals));
}

/** A column of times in one unit. */
export function secondsFigures(times: readonly (number | null)[]): Figure[] {
  const isShort = largest(times) < 10;
  const textOf = (seconds: number) => (isShort ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(3)} s`);
  return times.map((seconds) => ({ text: seconds === null ? UNDEFINED : textOf(seconds), value: seconds }));
}

export function paramsText(params: ParamValues, separator = ', '): string {
  return Object.entries(params)
    .map(([key, value]) => `${key}=${value}`)
    .join(separator);
}

/** `humanised('meanFitness')` is "mean fitness". */
export function humanised(key: string): string {
  return key.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
}

const LONGEST_SLUG = 48;

/** Part of a file name or label that is safe on any file system. A long name keeps its end, which tells paths apart. */
export function slug(text: string, longest = LONGEST_SLUG): string {
  const words = text
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replaceAll('→', 'to')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return (words?.join('-') ?? 'x').slice(-longest).replace(/^-/, '');
}

/** Gives each name back, with a number if it was given before. */
export function uniqueNames(): (name: string) => string {
  const taken = new Set<string>();
  return (name) => {
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${name}-${copy}`;
    taken.add(free);
    return free;
  };
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');
}

export function pFigure(p: number | null): Figure {
  return { text: p === null ? UNDEFINED : p < 0.001 ? '< 0.001' : p.toFixed(3), value: p };
}
