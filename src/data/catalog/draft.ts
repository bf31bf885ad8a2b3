import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Lets `write` make a file or a folder beside `path`, then renames it, so that the cache never shows half of one. The
 * draft is removed after a failure, and also when Ctrl-C ends the process.
 */
export async function writeThroughDraft(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${randomUUID()}.partial`;
  const cleanUp = (): void => {
    rmSync(draft, { recursive: true, force: true });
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
    await write(draft);
    renameSync(draft, path);
  } finally {
    cleanUp();
  }
}

/** Several downloads may run at once. */
const ownListeners = new WeakSet<object>();
