/** Negative selection straight from its definitions, by listing every string. */
export function bruteForce(self, n, r, alphabetSize) {
  const slots = Array.from({ length: n - r + 1 }, (_, at) => at);
  const isForeign = (string, at) => !self.some((known) => longestRun(known, string, at, at + r) === r);
  let strings = [[]];
  for (let length = 0; length < n; length++) {
    strings = strings.flatMap((string) => Array.from({ length: alphabetSize }, (_, symbol) => [...string, symbol]));
  }
  const detectors = strings.filter((string) => slots.every((at) => isForeign(string, at)));
  return {
    sharedRuns: (string) => detectors.map((detector) => longestRun(detector, string)),
    chunkCount: (string) =>
      slots.filter((at) => isForeign(string, at) && string.slice(at, at + r).every((symbol) => symbol < alphabetSize))
        .length,
  };
}

export function longestRun(left, right, from = 0, to = left.length) {
  let longest = 0;
  for (let at = from, run = 0; at < to; at++) {
    run = left[at] === right[at] ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

export function windowsOf(trace, n) {
  return Array.from({ length: Math.max(0, trace.length - n + 1) }, (_, start) => trace.slice(start, start + n));
}
