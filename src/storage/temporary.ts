import { rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { onExit } from 'signal-exit';

/** Removes the file or folder at `path` once `use` has ended or failed, and also when Ctrl-C ends the process. */
export async function withTemporary<T>(path: string, use: (path: string) => Promise<T>): Promise<T> {
  const remove = () => rmSync(path, { recursive: true, force: true });
  const stopListening = onExit(remove);
  try {
    return await use(path);
  } finally {
    // A signal that has arrived is lost if its listener goes before the event loop next polls. The first of these may
    // come straight after a poll, so it takes two.
    await setImmediate();
    await setImmediate();
    remove();
    stopListening();
  }
}
