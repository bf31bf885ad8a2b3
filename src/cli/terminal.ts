import { once } from 'node:events';

/** Writes results to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Writes a line to standard error. Control characters from a user's file would otherwise steer the terminal. */
export function note(text: string): void {
  process.stderr.write(`${text.replace(/[^\P{Cc}\n]/gu, ' ')}\n`);
}
