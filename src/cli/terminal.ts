import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import { messageOf, UserError } from '../core/errors.js';

/** Writes results to standard output, waiting while a slow reader catches up. */
export async function print(text: string): Promise<void> {
  // Node's own stream ignores a short write to a file, so a full disk would cut the results without a word.
  if (!fstatSync(1).isFile()) {
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
    return;
  }
  try {
    writeFileSync(1, text);
  } catch (error) {
    endOnOutputError(error as Error);
  }
}

/** A reader that closes the pipe early, such as `head`, is not an error. */
export function endOnOutputError(error: NodeJS.ErrnoException): never {
  if (error.code === 'EPIPE') process.exit();
  note(`aisbench: The output is cut short: ${messageOf(error)}`);
  process.exit(1);
}

/** Replaces control characters with spaces, since the terminal would obey any that come from a user's file. */
export const plainText = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, ' ');

/** Writes a line to standard error. */
export function note(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

/** The named input, or else standard input. A terminal is refused, since the command would seem to hang. */
export function inputOrPipe(source: string | undefined): string {
  if (source === undefined && process.stdin.isTTY) throw new UserError('Name a file to read, or pipe one in.');
  return source ?? '-';
}
