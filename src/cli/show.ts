import { join } from 'node:path';
import { note } from './terminal.js';

/** Writes the files first, since a closed pipe (as with `head`) ends the process. Prints even if writing fails. */
export async function writeThenShow(
  folder: string | undefined,
  write: () => Promise<void> | undefined,
  show: () => Promise<void>,
): Promise<void> {
  try {
    await write();
  } finally {
    await show();
  }
  if (folder !== undefined) note(`Report: ${join(folder, 'report.html')}`);
}
