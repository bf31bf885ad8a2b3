import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { aisbenchJson, CLI, scratchFile, scratchFolder } from '../support/cli.js';
import { start, startAisbench, withoutTimes } from '../support/processes.js';

const WAIT = { timeout: 60_000, interval: 20 };

/** The state, the parent and the CPU time in hundredths of a second. */
function statusOf(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return { isAlive: fields[0] !== 'Z', parent: Number(fields[1]), ticks: Number(fields[11]) };
  } catch {
    return { isAlive: false };
  }
}

function busyChildren({ child }, count) {
  return vi.waitUntil(() => {
    const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
    const busy = pids.filter((pid) => statusOf(pid).parent === child.pid && statusOf(pid).ticks > 30);
    return busy.length === count && busy.map(Number);
  }, WAIT);
}

function endlessFit() {
  const rows = Array.from({ length: 16_000 }, (_, row) =>
    Array.from({ length: 11 }, (_, at) => (at < 10 ? Math.sin(row * (at + 1)).toFixed(3) : 'ab'[row % 2])),
  );
  const table = scratchFile('table.csv', `a,b,c,d,e,f,g,h,i,j,class\n${rows.join('\n')}`);
  return ['train', table, '-m', 'random-forest:trees=10000', '--jobs', '2', '-o', join(scratchFolder(), 'model.json')];
}

const endlessJobs = () => 'compare sonar -m clonalg:generations=10000 --jobs 2 --time-limit 600'.split(' ');

const onLinux = test.runIf(process.platform === 'linux');

onLinux.each([endlessFit, endlessJobs])('busy children die with a killed parent: %o', async (args) => {
  const run = startAisbench(args());
  const children = await busyChildren(run, 2);
  run.child.kill('SIGKILL');
  await vi.waitFor(() => expect(children.filter((pid) => statusOf(pid).isAlive)).toEqual([]), { timeout: 5_000 });
});

onLinux('a fit that loses a child says so in one line, and ends the others', async () => {
  const run = startAisbench(endlessFit());
  const [lost, other] = await busyChildren(run, 2);
  process.kill(lost, 'SIGKILL');
  expect(await run.exited).toBe(1);
  expect(run.stderr).toMatch(/\naisbench: A child process was ended by SIGKILL, as happens when memory runs out.\n$/);
  expect(statusOf(other).isAlive).toBe(false);
});

test('results reach their own jobs under node --watch', async () => {
  const args = ['compare', 'iris', '-m', 'knn', '-m', 'majority', '--time-limit', '60', '--jobs', '2'];
  const run = start(process.execPath, ['--watch', CLI, ...args, '--format', 'json']);
  await vi.waitUntil(() => /(Completed|Failed) running/.test(run.stdout), WAIT);
  const printed = JSON.parse(run.stdout.slice(run.stdout.indexOf('{'), run.stdout.lastIndexOf('}') + 1));
  expect(withoutTimes(printed)).toEqual(withoutTimes(aisbenchJson(args)));
});

test("a model's own messages and stray rejections cannot shift results", () => {
  const answers = 'return { predict: (rows) => rows.map(() => labels[0]) };';
  const chatty = scratchFile('chatty.mjs', `export default { fit(_, labels) { process.send({}); ${answers} } };`);
  expect(aisbenchJson(['compare', 'iris', '-m', chatty, '--folds', '2']).results[0].metrics.accuracy.n).toBe(2);
  const stray = `export default { fit(_, labels) { Promise.reject(new Error('stray')); ${answers} } };`;
  expect(() => aisbenchJson(['compare', 'iris', '-m', scratchFile('stray.mjs', stray), '--folds', '2'])).toThrow(
    'failed on iris: stray',
  );
});
