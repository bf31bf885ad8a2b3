import { rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Several uses may run at once. */
const ownListeners = new WeakSet<object>();

/** Removes the file or folder at `path` once `use` has ended or failed, and also when Ctrl-C ends the process. */
export async function withTemporary<T>(path: string, use: (path: string) => Promise<T>): Promise<T> {
  const cleanUp = (): void => {
    rmSync(path, { recursive: true, force: true });
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    process.off('exit', cleanUp);
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    // A program with a handler of its own decides for itself whether to end.
    if (!process.listeners(signal).every((listener) => ownListeners.has(listener))) return;
    cleanUp();
    process.kill(process.pid, signal);
  };
  ownListeners.add(onSignal);
  for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  process.on('exit', cleanUp);
  try {
    return await use(path);
  } finally {
    // A signal that has arrived is lost if its listener goes before the event loop next polls. The first of these may
    // come straight after a poll, so it takes two.
    await setImmediate();
    await setImmediate();
    cleanUp();
  }
}
