/** Scores a running process call by call. */

export type Scorer = (trace: Int32Array) => number;

/** Takes the calls of one process as they come, and scores the window that each one ends. */
export type Follower = (call: number) => number;

/** Follows a process with a scorer of whole traces, by giving it the last `span` calls. */
export function windowFollower(span: number, scorer: Scorer): Follower {
  const window = new Int32Array(span);
  let held = 0;
  return (call) => {
    for (let at = 1; at < span; at++) window[at - 1] = window[at];
    window[span - 1] = call;
    return ++held < span ? 0 : scorer(window);
  };
}

/** How many calls it takes for a window's score to decay to about a third. */
export const DECAY_CALLS = 32;

/**
 * A process's running score is the exponentially weighted sum of the scores of its windows. Anomalous windows add up
 * where they come close together, as in the locality frame of Warrender, Forrest and Pearlmutter (1999).
 */
export function addScore(runningScore: number, score: number): number {
  const decayed = runningScore - runningScore / DECAY_CALLS;
  // Left to decay for ever, it would end among the subnormal numbers, where arithmetic is slow.
  return score + (decayed < 1e-9 ? 0 : decayed);
}

/** How many calls it takes for a habit to fade to about a third. */
const HABIT_CALLS = DECAY_CALLS ** 2;

/**
 * Scores a step from one call to the next only by how far it exceeds what that step scored lately. With more clients, an
 * event loop takes one or two new steps thousands of times, whereas foreign code takes many different ones at once.
 */
export function habituating(follower: Follower, alphabetSize: number): Follower {
  let habits: Map<number, { score: number; at: number }> | undefined;
  let [previous, calls] = [0, 0];
  return (call) => {
    const [score, step] = [follower(call), previous * alphabetSize + call];
    previous = call;
    calls++;
    if (score === 0) return 0;
    habits ??= new Map();
    const habit = habits.get(step);
    const usual = habit ? habit.score * Math.exp((habit.at - calls) / HABIT_CALLS) : 0;
    if (score <= usual) return 0;
    habits.set(step, { score, at: calls });
    return score - usual;
  };
}
