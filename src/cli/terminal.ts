import { once } from 'node:events';
import { UserError } from '../core/errors.js';

/** Writes results to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Writes a line to standard error. Control characters from a user's file would otherwise steer the terminal. */
export function note(text: string): void {
  process.stderr.write(`${text.replace(/[^\P{Cc}\n]/gu, ' ')}\n`);
}

/** The input that was named, or else standard input, unless that would wait in silence for someone to type. */
export function inputOrPipe(source: string | undefined): string {
  if (source === undefined && process.stdin.isTTY) throw new UserError('Name a file to read, or pipe one in.');
  return source ?? '-';
}
