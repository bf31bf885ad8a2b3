import type { Count } from '../../models/negative/strings/arithmetic.js';
import { ContiguousRepertoire } from '../../models/negative/strings/contiguous-repertoire.js';
import { ShortRuns } from '../../models/negative/strings/short-runs.js';
import { SlotIndex } from '../../models/negative/strings/slot-index.js';
import type { Alphabet } from './alphabet.js';
import type { NegselSettings } from './flags.js';
import { javaDouble, javaLogCount } from './numbers.js';

/** The cache is cleared after this many windows, since each key is a substring that keeps its whole line in memory. */
const REMEMBERED_WINDOWS = 250_000;

/** Selects the detectors, and returns what turns a trimmed input line into its output line. */
export function lineAnswerer(settings: NegselSettings, selfLines: readonly string[], alphabet: Alphabet) {
  const { n, runs, logarithm } = settings;
  const selfStrings = new Set(selfLines.filter((line) => line.length >= n).map((line) => line.slice(0, n)));
  const self = Array.from(selfStrings, (text) => alphabet.encode(text));
  const measure = measurer(settings, self, alphabet.size);
  const symbols = new Int32Array(n);
  const answers = new Map<string, string>();
  let windowsSeen = 0;

  function answerWindow(window: string): string {
    alphabet.encode(window, symbols);
    let answer = '';
    for (const run of runs) {
      const value = measure(symbols, run);
      answer += `${javaDouble(logarithm ? javaLogCount(value) : Number(value))} `;
    }
    answers.set(window, answer);
    return answer;
  }

  return (line: string): string => {
    if (line.length < n) return 'NaN\n';
    let answer = '';
    for (let start = 0; start + n <= line.length; start++) {
      if (++windowsSeen % REMEMBERED_WINDOWS === 0) answers.clear();
      const window = line.slice(start, start + n);
      answer += answers.get(window) ?? answerWindow(window);
    }
    return `${answer}\n`;
  };
}

function measurer(
  { measure, n, r }: NegselSettings,
  self: readonly Int32Array[],
  alphabetSize: number,
): (window: Int32Array, run: number) => Count {
  if (measure === 'foreign-slots' || measure === 'other-slots') {
    const index = SlotIndex.of(self, n, r, alphabetSize);
    if (measure === 'foreign-slots') return (window) => index.countForeignSlots(window, 0);
    return (window) => n - r + 1 - index.countForeignSlots(window, 0);
  }
  const repertoire = new ContiguousRepertoire(self, n, r, alphabetSize);
  let built: ShortRuns | undefined;
  function shortRuns(): ShortRuns {
    built ??= new ShortRuns(repertoire.self);
    return built;
  }
  if (measure === 'longest-run')
    return (window) => repertoire.longestMatch(window, 0) || shortRuns().longest(window, 0);
  return (window, run) => (run < r ? shortRuns() : repertoire).count(window, 0, run);
}
