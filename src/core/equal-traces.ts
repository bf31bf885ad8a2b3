/** Normal runs repeat a lot. Where equal traces are one object, work on them is done once. */

export function compareTraces(a: Int32Array, b: Int32Array): number {
  if (a === b) return 0;
  if (a.length !== b.length) return a.length - b.length;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return a[at] - b[at];
  return 0;
}

/** Interns the traces: equal ones become one object, the first of them. */
export function intern(traces: readonly Int32Array[]): Int32Array[] {
  const byHash = new Map<number, Int32Array[]>();
  return traces.map(
    onceEach((trace) => {
      let hash = trace.length;
      for (let at = 0; at < trace.length; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ trace[at], 0x2c1b3c6d);
      const alike = byHash.get(hash) ?? [];
      const earlier = alike.find((other) => compareTraces(other, trace) === 0);
      if (earlier === undefined) byHash.set(hash, [...alike, trace]);
      return earlier ?? trace;
    }),
  );
}

/** How often each object occurs, in order of appearance. */
export function tally(traces: readonly Int32Array[]): Map<Int32Array, number> {
  const counts = new Map<Int32Array, number>();
  for (const trace of traces) counts.set(trace, (counts.get(trace) ?? 0) + 1);
  return counts;
}

/** Memoises a function of a trace, by object identity. */
export function onceEach<Answer>(answer: (trace: Int32Array) => Answer): (trace: Int32Array) => Answer {
  const answers = new Map<Int32Array, Answer>();
  return (trace) => {
    const known = answers.get(trace) ?? answer(trace);
    answers.set(trace, known);
    return known;
  };
}

/** Stands in a table of codes for a call that is left out. */
export const LEFT_OUT = -1;

/** A trace in other codes. */
export function recode(trace: Int32Array, codes: Int32Array): Int32Array {
  const recoded = new Int32Array(trace.length);
  let length = 0;
  for (let at = 0; at < trace.length; at++) if (codes[trace[at]] !== LEFT_OUT) recoded[length++] = codes[trace[at]];
  return length < trace.length ? recoded.slice(0, length) : recoded;
}

/** For each name, its place in `symbols`: one past the end if it has none, and LEFT_OUT if it is `ignored`. */
export function codesIn(symbols: readonly string[], names: readonly string[], ignored: readonly string[] = []) {
  const codes = new Map(symbols.map((name, code) => [name, code]));
  for (const name of ignored) codes.set(name, LEFT_OUT);
  return Int32Array.from(names, (name) => codes.get(name) ?? symbols.length);
}
