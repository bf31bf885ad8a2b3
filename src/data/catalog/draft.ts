import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { withTemporary } from '../../storage/temporary.js';

/** Lets `write` make a file or a folder beside `path`, then renames it, so that the cache never shows half of one. */
export async function writeThroughDraft(path: string, write: (draft: string) => Promise<void>): Promise<void> {
  mkdirSync(dirname(path), { recursive: true });
  await withTemporary(`${path}.${randomUUID()}.partial`, async (draft) => {
    await write(draft);
    renameSync(draft, path);
  });
}
