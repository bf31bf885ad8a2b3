import type { Features } from '../core/table.js';
import type { TraceSet } from '../core/traces.js';
import type { Split } from './splits.js';

/** How many test rows have the same features as a training row of their split, which flatters models that memorise. */
export function countCopiedRows({ columns, rows, values }: Features, splits: readonly Split[]): number {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const firstWithHash = new Map<number, number>();
  const originals = new Int32Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let [high, low] = [0, 0];
    for (const end = at + 2 * columns.length; at < end; at++) {
      high = Math.imul(high ^ (high >>> 15) ^ words[at], 0x2c1b3c6d);
      low = Math.imul(((low << 13) | (low >>> 19)) + words[at] + high, 0x297a2d39);
    }
    // 53 bits: among a million rows, a false match has odds under 1 in 10,000.
    const hash = (high >>> 0) * 2 ** 21 + (low >>> 11);
    originals[row] = firstWithHash.get(hash) ?? row;
    if (originals[row] === row) firstWithHash.set(hash, row);
  }
  let copies = 0;
  for (const { train, test } of firstWithHash.size < rows ? splits : []) {
    const isTrained = new Uint8Array(rows);
    for (const row of train) isTrained[originals[row]] = 1;
    for (const row of test) copies += isTrained[originals[row]];
  }
  return copies;
}

/** 1 for each test trace that equals a training trace. */
export function markCopiedTraces(self: TraceSet, test: TraceSet): Uint8Array {
  const selfCodes = new Map(self.symbols.map((symbol, code) => [symbol, code]));
  const recode = test.symbols.map((symbol) => selfCodes.get(symbol) ?? -1);
  const byLength = new Map<number, Set<string>>();
  for (const trace of self.traces)
    byLength.set(trace.length, (byLength.get(trace.length) ?? new Set()).add(trace.join()));
  return Uint8Array.from(test.traces, (trace) =>
    byLength.get(trace.length)?.has(trace.map((call) => recode[call]).join()) ? 1 : 0,
  );
}
