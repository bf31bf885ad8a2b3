/** What the calls of normal traces acted on. A saved model keeps it, so that it can learn more without the files. */
import { type Access, AccessTable } from '../../../core/accesses.js';
import { accessesByRun, type LoggedAccess, type TraceSet } from '../../../core/traces.js';
import { Stopwatch } from '../../../data/traces/times.js';

/** An access that raised an alert. */
export interface AlertedAccess extends Access {
  /** Only its rate was new. */
  burst?: boolean;
}

export interface NormalRun {
  calls: number;
  /** From its first access to its last; 0 without times. */
  seconds: number;
  /** For each access in order, its place in `distinct`, and how many calls the run had made. */
  codes: Int32Array;
  clocks: Int32Array;
}

export interface NormalAccesses {
  distinct: readonly Access[];
  runs: readonly NormalRun[];
  /** Those of accepted alerts. */
  accepted: readonly AlertedAccess[];
}

export const NO_ACCESSES: NormalAccesses = { distinct: [], runs: [], accepted: [] };

/** With the accesses of more normal traces, apart from those of `ignored` calls, and of more accepted alerts. */
export function addAccesses(
  normal: NormalAccesses,
  set: TraceSet,
  ignored: readonly string[],
  accepted: readonly AlertedAccess[] = [],
): NormalAccesses {
  const table = new AccessTable();
  for (const access of normal.distinct) table.codeOf(access);
  const codes = new Int32Array(set.accesses?.distinct.length ?? 0).fill(-1);
  const recode = ({ code, access }: LoggedAccess): number => {
    if (codes[code] < 0) codes[code] = table.codeOf(access);
    return codes[code];
  };
  const runs = Array.from(accessesByRun(set, ignored), ({ calls, accesses }) => {
    const stopwatch = new Stopwatch();
    for (const { seconds } of accesses) stopwatch.read(seconds);
    return {
      calls,
      seconds: stopwatch.seconds,
      codes: new Int32Array(accesses.map(recode)),
      clocks: new Int32Array(accesses.map(({ clock }) => clock)),
    };
  });
  return { distinct: table.distinct, runs: [...normal.runs, ...runs], accepted: [...normal.accepted, ...accepted] };
}
