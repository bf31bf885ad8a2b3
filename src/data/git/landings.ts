/** When each commit reached the branch. A commit's own date can be months earlier, and would leak it into the past. */
import type { FixRule } from './fixes.js';
import { DAY, HORIZON_DAYS } from './horizon.js';
import { forEachField, type Repository } from './repository.js';

export interface Commit {
  id: string;
  parents: string[];
  /** The committer date, in milliseconds. */
  date: number;
  subject: string;
  isFix: boolean;
}

/** One step of the branch's first-parent line. */
export interface Landing {
  commit: Commit;
  /** The commit's date, or the previous landing's time where that is later. */
  time: number;
  /** The commits that a merge brought in, parents first. */
  merged: Commit[];
}

/** The landings up to the time `until`, oldest first. */
export async function readLandings(repository: Repository, isFix: FixRule, until: number): Promise<Landing[]> {
  const unlanded = new Map<string, Commit>();
  const log = repository.read(['log', '-z', '--format=%ct %H %P%n%s%n%b', repository.tip, '--']);
  await forEachField(log, (entry) => {
    const [header, subject] = entry.split('\n', 2);
    const [seconds, id, ...parents] = header.trimEnd().split(' ');
    const body = entry.slice(header.length + subject.length + 2);
    const message = { subject, body, isMerge: parents.length > 1 };
    unlanded.set(id, { id, parents, date: 1000 * Number(seconds), subject, isFix: isFix(message) });
  });

  const line: Commit[] = [];
  let [commit]: Iterable<Commit | undefined> = unlanded.values();
  for (; commit; commit = unlanded.get(commit.parents[0])) line.push(commit);
  line.reverse();

  // One date in the future, from a wrong clock, would hold back every later commit. It takes the next one's instead.
  const now = Date.now();
  const dates = line.map(({ date }) => date);
  const lastInPast = dates.findLastIndex((date) => date <= now);
  for (let place = lastInPast - 1; place >= 0; place--) if (dates[place] > now) dates[place] = dates[place + 1];
  // A history may run on into the future, if this machine's clock is behind, but it does not leap there.
  const runsOn = lastInPast < 0 || dates[lastInPast + 1] <= now + HORIZON_DAYS * DAY;

  const landings: Landing[] = [];
  let time = 0;
  for (const [place, commit] of line.entries()) {
    if (dates[place] > until) break;
    if (place <= lastInPast || runsOn) time = Math.max(time, dates[place]);
    landings.push({ commit, time, merged: takeAncestors(commit, unlanded).slice(0, -1) });
  }
  return landings;
}

/** Removes a commit and its ancestors from `unlanded`, and returns them in depth-first post-order. */
function takeAncestors(commit: Commit, unlanded: Map<string, Commit>): Commit[] {
  const taken: Commit[] = [];
  for (const stack = [commit]; stack.length > 0; ) {
    const top = stack[stack.length - 1];
    unlanded.delete(top.id);
    const parent = top.parents.map((id) => unlanded.get(id)).find(Boolean);
    if (parent) stack.push(parent);
    else taken.push(stack.pop() as Commit);
  }
  return taken;
}
