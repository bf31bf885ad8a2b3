import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withTemporary } from '../../src/storage/temporary.js';
import { scratchFolder } from '../support/cli.js';

const sendSignal = process.kill.bind(process);

/** Records the signal with which the process would have ended itself. */
function watchEnding() {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  onTestFinished(() => kill.mockRestore());
  return kill;
}

test('Ctrl-C in the last stretch of work still ends the process', async () => {
  const [folder, kill] = [scratchFolder(), watchEnding()];
  await withTemporary(folder, async () => {
    await stat(folder);
    sendSignal(process.pid, 'SIGINT');
  });
  expect(kill.mock.calls).toEqual([[process.pid, 'SIGINT']]);
  expect(existsSync(folder)).toBe(false);
});

test('without a signal the result comes back, and no folder or listener stays', async () => {
  const [folder, kill, listeners] = [scratchFolder(), watchEnding(), process.listeners('SIGINT')];
  expect(await withTemporary(folder, async () => 7)).toBe(7);
  expect(kill).not.toHaveBeenCalled();
  expect(existsSync(folder)).toBe(false);
  expect(process.listeners('SIGINT')).toEqual(listeners);
});
