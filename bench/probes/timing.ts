import type { Reading } from '../case.js';

/** What a probe finds; the process that started it adds the peak memory. */
export type Finding = Omit<Reading, 'peakBytes'>;

const patience = process.env.AISBENCH_BENCH_QUICK ? 0 : 1;

/** The least that a warm-up or a reading takes. Quicker work is repeated, so that no one collection decides its time. */
const LEAST_SECONDS = 0.1;

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function repeat<Value>(work: () => Value | Promise<Value>, seconds: number) {
  const start = cpuSeconds();
  for (let runs = 1; ; runs++) {
    const value = await work();
    const spent = cpuSeconds() - start;
    if (spent >= seconds * patience) return { value, seconds: spent / runs };
  }
}

/** Runs a small version of the work until its hot loops are compiled. */
export async function warmUp(work: () => unknown, seconds = LEAST_SECONDS): Promise<void> {
  await repeat(work, seconds);
}

/** The mean CPU seconds of one run, over all of the process's threads, and its result. */
export const timed = <Value>(work: () => Value | Promise<Value>, seconds = LEAST_SECONDS) => repeat(work, seconds);

/** For work that has no smaller version: it is its own warm-up. */
export async function warmAndTime(work: () => unknown): Promise<Finding> {
  await warmUp(work);
  return { seconds: (await timed(work)).seconds };
}
