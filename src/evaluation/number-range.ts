/** A range of numbers for a parameter search, written `LOW..HIGH` or `log:LOW..HIGH`. */
import { clamp } from '../core/arrays.js';
import { UserError } from '../core/errors.js';

/** Both ends are included. */
export interface NumberRange {
  low: number;
  high: number;
  /** Each order of magnitude gets an equal share of the trials. */
  isLog: boolean;
  isInteger: boolean;
}

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|(?<!\.)\.\d+)(?:e[+-]?\d+)?`;
const RANGE = new RegExp(String.raw`^(log:)?\s*(${NUMBER})\s*\.\.\s*(${NUMBER})$`, 'i');

/**
 * Undefined if the text is no range; `label` names the parameter in a refusal. Unless `isInteger` says otherwise, a range
 * holds integers if its ends are written as integers and have another between them: `1..9` does, `1.0..9` and `0..1` do not.
 */
export function parseRange(label: string, text: string, isInteger?: boolean): NumberRange | undefined {
  const [, prefix, ...ends] = RANGE.exec(text) ?? [];
  if (ends.length === 0) return undefined;
  const [low, high] = ends.map(Number);
  const isLog = prefix !== undefined;
  if (!(low < high && Number.isFinite(high - low)))
    throw new UserError(`${label}: the range ${text} must run from a lower number to a higher one.`);
  if (isLog && low <= 0) throw new UserError(`${label}: the logarithmic range ${text} must start above 0.`);
  return { low, high, isLog, isInteger: isInteger ?? (ends.every((end) => /^[+-]?\d+$/.test(end)) && high - low > 1) };
}

export const formatRange = ({ low, high, isLog }: NumberRange): string => `${isLog ? 'log:' : ''}${low}..${high}`;

export const countValues = ({ low, high, isInteger }: NumberRange): number => (isInteger ? high - low + 1 : Infinity);

/** Turns a uniform draw from [0, 1) into a draw from the range. */
export function drawFromRange(range: NumberRange, uniform: number): number {
  if (!range.isInteger) return roundWithin(range, interpolate(range, uniform));
  return clamp(Math.floor(interpolate({ ...range, high: range.high + 1 }, uniform)), range.low, range.high);
}

/** Up to `count` evenly spaced values, both ends among them; or every integer, if they are no more. */
export function spreadOverRange(range: NumberRange, count: number): number[] {
  if (countValues(range) <= count) return Array.from({ length: countValues(range) }, (_, step) => range.low + step);
  const inner = Array.from({ length: count - 2 }, (_, step) => interpolate(range, (step + 1) / (count - 1)));
  return [...new Set([range.low, ...inner.map((value) => roundWithin(range, value)), range.high])];
}

function interpolate({ low, high, isLog }: NumberRange, share: number): number {
  return isLog ? low * (high / low) ** share : low + (high - low) * share;
}

/** Keeps about three digits of the range's width, so that a chosen value can be printed and typed in again. */
function roundWithin({ low, high, isLog, isInteger }: NumberRange, value: number): number {
  if (isInteger) return Math.round(value);
  const magnitude = Math.floor(Math.log10(isLog ? Math.min(value, high - low) : high - low));
  const step = 10 ** (magnitude - 2);
  return clamp(Number((Math.round(value / step) * step).toPrecision(15)), low, high);
}
