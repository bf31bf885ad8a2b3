import { UserError, unknownChoice } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';

/** Name, the placeholder of its value if it takes one, and help. */
const FLAGS = [
  ['-self', 'FILE', 'self strings, one a line, each cut to its first n characters (required)'],
  ['-n', 'N', 'length of a string (required)'],
  ['-r', 'R', 'contiguous characters that a detector must match (required)'],
  ['-alphabet', 'A', 'infer (default), binary, binaryletter, amino, damino, latin or file://PATH'],
  ['-d', 'K', 'add the digits 0 to K-1 to the alphabet'],
  ['-c', '', 'count the matching r-contiguous detectors; without it, the longest run shared with one'],
  ['-k', '', 'count the matching r-chunk detectors'],
  ['-v', '', 'with -k, count the slots where none matches'],
  ['-p', 'K', 'with -c, count the detectors that share a run of at least K; 0 for each K from 0 to n'],
  ['-l', '', 'print log2(1 + value)'],
  ['-g', '', 'report progress on standard error'],
  ['-o', '', 'has no effect'],
] as const;

type FlagName = (typeof FLAGS)[number][0];

export function describeFlags(): string {
  return FLAGS.map(([name, value, help]) => `  ${`${name} ${value}`.padEnd(12)} ${help}`).join('\n');
}

export interface NegselSettings {
  selfFile: string;
  n: number;
  r: number;
  alphabet: string;
  digits: number;
  measure: 'longest-run' | 'contiguous-count' | 'foreign-slots' | 'other-slots';
  /** One value is printed for each of these run lengths. */
  runs: number[];
  logarithm: boolean;
  progress: boolean;
  /** Words that are neither a flag nor its value. */
  ignored: string[];
}

/** Reads negsel2's flags, which commander cannot: they are long with a single dash. */
export function parseFlags(words: readonly string[]): NegselSettings {
  const { given, ignored } = collectFlags(words);

  function required(name: FlagName): string {
    const text = given.get(name);
    if (text === undefined) throw new UserError(`${name} is required. See aisbench negsel --help.`);
    return text;
  }
  function wholeNumber(name: FlagName): number {
    const text = required(name);
    if (!/^[+-]?\d+$/.test(text)) throw new UserError(`${name} must be a whole number, not "${text}".`);
    return Number(text);
  }

  const selfFile = required('-self');
  const n = wholeNumber('-n');
  const r = wholeNumber('-r');
  if (n < 1 || n > LIMITS.window) throw new UserError(`-n must be from 1 to ${LIMITS.window}, not ${n}.`);
  if (r < 1 || r > n) throw new UserError(`-r must be from 1 to n (${n}), not ${r}.`);
  const run = given.has('-p') ? wholeNumber('-p') : r;
  const slots = given.has('-v') ? 'other-slots' : 'foreign-slots';
  const contiguous = given.has('-c') ? 'contiguous-count' : 'longest-run';
  return {
    selfFile,
    n,
    r,
    alphabet: given.get('-alphabet') ?? 'infer',
    digits: given.has('-d') ? wholeNumber('-d') : 0,
    measure: given.has('-k') ? slots : contiguous,
    runs: given.has('-k') || (run >= 1 && run <= n) ? [run] : Array.from({ length: n + 1 }, (_, length) => length),
    logarithm: given.has('-l'),
    progress: given.has('-g'),
    ignored,
  };
}

/** As in negsel2, the first of a repeated flag counts. */
function collectFlags(words: readonly string[]): { given: Map<FlagName, string>; ignored: string[] } {
  const given = new Map<FlagName, string>();
  const ignored: string[] = [];
  const flagFor = (word: string) => FLAGS.find(([name]) => word === name || word === `-${name}`);
  for (let at = 0; at < words.length; at++) {
    const flag = flagFor(words[at]);
    if (flag === undefined) {
      const names = FLAGS.map(([name]) => name);
      if (words[at].startsWith('-')) throw unknownChoice('flag', words[at], names);
      ignored.push(words[at]);
      continue;
    }
    const [name, placeholder] = flag;
    const value = placeholder === '' ? '' : words[++at];
    if (value === undefined || flagFor(value)) throw new UserError(`${name} needs a value: ${name} ${placeholder}.`);
    if (!given.has(name)) given.set(name, value);
  }
  return { given, ignored };
}
