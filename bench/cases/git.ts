/** The targets on mining a git history. Times include git's. */
import type { Case } from '../case.js';
import { givenRepositories, repository } from '../inputs/repositories.js';
import { sized } from '../options.js';
import { MEGABYTE, memory, time, times } from '../page/figures.js';
import { command } from '../run/ours.js';

const mine = (path: string) => command(['mine', path], { cap: 60 });

const redis: Case = {
  section: 'git',
  name: "mining redis's 12,000 commits",
  target: {
    goal: '12 s, 500 MB',
    check: ({ ours }) => ({
      measured: `${time(ours.seconds)}, ${memory(ours.peakBytes)}`,
      met: ours.seconds <= 12 && (ours.peakBytes ?? Number.NaN) <= 500 * MEGABYTE,
    }),
  },
  async measure() {
    const path = givenRepositories().find((given) => given.includes('redis'));
    return { ours: path ? await mine(path) : { missing: 'AISBENCH_REPOSITORIES lists no clone of redis' } };
  },
};

const growth: Case = {
  section: 'git',
  name: 'mining 20,000 commits, against 2,000',
  target: {
    goal: 'at most 12x the time',
    check: ({ small, large }) => ({
      measured: `${time(large.seconds)}, ${times(large.seconds / small.seconds)} the time`,
      met: large.seconds <= 12 * small.seconds,
    }),
  },
  measure: async () => ({
    small: await mine(await repository(sized(2000, 600))),
    large: await mine(await repository(sized(20_000, 700))),
  }),
};

export const GIT_CASES: Case[] = [redis, growth];
