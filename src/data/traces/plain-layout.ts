/** Tells how a file of nothing but calls is laid out. Such a file has no signature, so it may read in two ways. */
import type { PlainFormat } from './format-names.js';
import { EMPTY_ROW, FRACTION, NAME, NAMED_LINE, PID_CALL, PID_HEADER, provesName, splitNames } from './plain.js';
import { ARCHITECTURES } from './syscall-names.js';

const LIST = /^\[?["']?\w+["']?(?:[,;]["']?\w+["']?)+[,;]*\]?$/;
const CALL_NUMBER = /^(?:0|[1-9]\d{0,2})$/;
/** `ReadFile()` or `kernel32!ReadFile`, which no layout reads, but which is no trace of characters either. */
const DECORATED_NAME = /^(?:[\w.]+!)?[\w.:$<>]{3,200}(?:\(.*\))?$/;
/** Fewer lines than this can share a shape by chance. */
const CONVINCING_LINES = 8;

const share = <Item>(items: readonly Item[], holds: (item: Item) => boolean): number =>
  items.filter(holds).length / items.length;

/** A few damaged lines do not change the layout. They are refused when they are read. */
const nearlyAll = (lines: readonly string[], holds: (line: string) => boolean): boolean => share(lines, holds) >= 0.9;

let linuxCalls: Set<string> | undefined;

function isLinuxCall(word: string): boolean {
  linuxCalls ??= new Set(ARCHITECTURES.flatMap(({ calls }) => calls.match(/\w+/g) ?? []));
  return linuxCalls.has(word.toLowerCase().replace(/^sys_/, ''));
}

export const areCharacters = (symbols: readonly string[]): boolean =>
  symbols.every((symbol) => [...symbol].length === 1);

/** A row of a table, which as characters would pass for a trace. */
const holdsFraction = (line: string): boolean =>
  /[,;]/.test(line) && line.split(/[,;]/).some((cell) => FRACTION.test(cell));

const isList = (line: string): boolean =>
  /\s/.test(line) || (line.includes(',') && LIST.test(line)) || holdsFraction(line);

const withoutHeader = (lines: readonly string[]): string[] => lines.filter((line) => !PID_HEADER.test(line));
const arePairs = (lines: readonly string[]): boolean => nearlyAll(withoutHeader(lines), (line) => PID_CALL.test(line));
const areNamed = (lines: readonly string[]): boolean =>
  nearlyAll(lines, (line) => NAMED_LINE.test(line) || EMPTY_ROW.test(line));

/** Traces of a single call are words too, so the two kinds of line are weighed by their length. */
const areWords = (lines: readonly string[]): boolean =>
  2 * lines.filter(isList).join('').length < lines.join('').length;

/**
 * `7 5` is a process and its call, unless both fields draw on the same values, as two calls would, or the first never
 * recurs, as a time or a line's number would not.
 */
function readingsOfPairs(lines: readonly string[]): PlainFormat[] {
  const pairs = withoutHeader(lines).map(splitNames);
  const [firsts, seconds] = [0, 1].map((field) => new Set(pairs.map((pair) => pair[field])));
  const shared = [...firsts].filter((value) => seconds.has(value)).length;
  const areAlike = pairs.length === lines.length && 2 * shared > Math.max(firsts.size, seconds.size);
  const isCounted = pairs.length >= CONVINCING_LINES && firsts.size === pairs.length;
  return areAlike || isCounted ? ['pid-call', 'names'] : ['pid-call'];
}

/** Calls recur. A first field that never does may be the trace's name. */
function readingsOfLists(lines: readonly string[]): PlainFormat[] {
  if (lines.length < CONVINCING_LINES) return ['names'];
  const firsts = new Set(lines.map((line) => splitNames(line.slice(0, 200))[0]));
  if (firsts.size < lines.length) return ['names'];
  const others = lines.flatMap((line) => splitNames(line).slice(1));
  const couldBeNames = share(others, (call) => firsts.has(call)) === 0 && 2 * new Set(others).size < others.length;
  return couldBeNames ? ['names', 'named-lines'] : ['names'];
}

/** A word on each line is one call, or a trace with a character for each call. */
function readingsOfWords(lines: readonly string[]): PlainFormat[] {
  const words = lines.filter((line) => !isList(line));
  const asCalls = lines.length - words.length > words.length / 20 ? 'names' : 'call-lines';
  if (share(words, isLinuxCall) > 0.5 || areCharacters(words)) return [asCalls];
  if (words.every((word) => /^[01]+$/.test(word))) return ['characters'];
  if (nearlyAll(words, (word) => CALL_NUMBER.test(word))) return [asCalls];
  // Only a trace can be this long, or hold such signs.
  if (share(words, (word) => !NAME.test(word) && !DECORATED_NAME.test(word)) > 0.05) return ['characters'];
  // Text cut into windows of one length. Calls would recur, and numbers of one length may be IDs.
  const areWindows =
    words.length >= CONVINCING_LINES &&
    words.every((word) => word.length === words[0].length && !/\d$/.test(word)) &&
    2 * new Set(words).size > words.length;
  return areWindows ? ['characters'] : [asCalls, 'characters'];
}

/** The layouts that these lines, which have content, could be in: one if they prove it, or else two. */
export function plainReadings(lines: readonly string[]): PlainFormat[] {
  if (withoutHeader(lines).length > 1 && arePairs(lines)) return readingsOfPairs(lines);
  if (share(lines, provesName) > 0.5 || (lines.some(provesName) && areNamed(lines))) return ['named-lines'];
  return areWords(lines) ? readingsOfWords(lines) : readingsOfLists(lines);
}

const CAN_READ: Record<PlainFormat, (lines: readonly string[]) => boolean> = {
  'pid-call': arePairs,
  'call-lines': areWords,
  names: () => true,
  'named-lines': areNamed,
  characters: areWords,
};

/**
 * The same for lines that go with others: the traces of a model, whose calls are `known`, or the earlier files of a
 * command. Their layout, `expected`, holds unless these lines cannot be in it, or prove another.
 */
export function readingsBeside(lines: readonly string[], expected?: PlainFormat, known: readonly string[] = []) {
  let readings = plainReadings(lines);
  if (expected && readings.includes(expected)) return [expected];
  if (known.length > 0 && readings[0] === 'pid-call') {
    const startsWithCall = (line: string): boolean => known.includes(splitNames(line)[0]);
    readings = [nearlyAll(lines, startsWithCall) ? 'names' : 'pid-call'];
  } else if ((known.length > 0 || expected) && areWords(lines)) {
    const isByCharacter = expected ? expected === 'characters' : areCharacters(known);
    readings = [isByCharacter ? 'characters' : lines.some(isList) ? 'names' : 'call-lines'];
  } else if (known.length > 0) readings = readings.slice(0, 1);
  if (!expected || !CAN_READ[expected](lines)) return readings;
  const provesAnother = expected === 'names' && (lines.length >= CONVINCING_LINES || readings[0] === 'named-lines');
  return provesAnother ? readings : [expected];
}
