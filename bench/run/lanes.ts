import { messageOf } from '../../dist/core/errors.js';
import type { Case, Sides } from '../case.js';

/** Runs the cases in their order, `lanes` at a time, and then those that must be alone. */
export async function runCases(
  cases: readonly Case[],
  lanes: number,
  finish: (done: Case, sides: Sides, seconds: number) => void,
): Promise<void> {
  async function take(waiting: Case[]): Promise<void> {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const start = performance.now();
      const sides = await next.measure().catch((error: unknown) => ({ ours: { failed: messageOf(error) } }));
      finish(next, sides, (performance.now() - start) / 1000);
    }
  }
  const sociable = cases.filter(({ alone }) => !alone);
  await Promise.all(Array.from({ length: lanes }, () => take(sociable)));
  await take(cases.filter(({ alone }) => alone));
}
