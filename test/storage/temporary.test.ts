import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withTemporary } from '../../src/storage/temporary.js';
import { scratchFolder } from '../support/cli.js';

const BUILT = new URL('../../dist/storage/temporary.js', import.meta.url);

/** Runs a program that gets the signal as its work in a temporary folder ends, and then goes on for `laterMs`. */
function interrupted(signal, setUp = '', laterMs = 5000) {
  const folder = scratchFolder();
  const program = `
    import { stat } from 'node:fs/promises';
    import { withTemporary } from '${BUILT}';
    ${setUp}
    await withTemporary(process.argv[1], async (folder) => {
      await stat(folder);
      process.kill(process.pid, '${signal}');
    });
    setTimeout(() => console.log('went on'), ${laterMs});`;
  const ran = spawnSync(process.execPath, ['--input-type=module', '-e', program, folder], { encoding: 'utf8' });
  return { endedBy: ran.signal, printed: ran.stdout + ran.stderr, isLeft: existsSync(folder) };
}

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s in the last stretch of work still ends the process', (signal) => {
  expect(interrupted(signal)).toEqual({ endedBy: signal, printed: '', isLeft: false });
});

test.each([
  ['file locks', "import 'proper-lockfile';"],
  ['a clean-up of its own', "import { onExit } from 'signal-exit'; onExit(() => {});"],
])('Ctrl-C ends a program that has %s', (_, setUp) => {
  expect(interrupted('SIGINT', setUp)).toEqual({ endedBy: 'SIGINT', printed: '', isLeft: false });
});

test('a program that handles Ctrl-C decides for itself whether to end', () => {
  const setUp = "process.on('SIGINT', () => console.log('handled'));";
  expect(interrupted('SIGINT', setUp, 0)).toEqual({ endedBy: null, printed: 'handled\nwent on\n', isLeft: false });
});

test('without a signal the result comes back, and no folder or listener stays', async () => {
  const [folder, listeners] = [scratchFolder(), process.listeners('SIGINT')];
  expect(await withTemporary(folder, async () => 7)).toBe(7);
  expect(existsSync(folder)).toBe(false);
  expect(process.listeners('SIGINT')).toEqual(listeners);
});
