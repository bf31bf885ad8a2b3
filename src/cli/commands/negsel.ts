import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { isUserError, messageOf, UserError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { Alphabet } from '../negsel-alphabet.js';
import { lineAnswerer } from '../negsel-answers.js';
import { describeFlags, type NegselSettings, parseFlags } from '../negsel-flags.js';
import { note, print } from '../terminal.js';

export function register(program: Command): void {
  program
    .command('negsel')
    .description('score strings from standard input, with the flags and output of negsel2.jar')
    .usage('-self FILE -n N -r R [flags] < STRINGS')
    .argument('[flags...]')
    .allowUnknownOption()
    .addHelpText('after', () => `\nFlags:\n${describeFlags()}`)
    .action(async (words: string[]) => {
      try {
        await negsel(parseFlags(words));
      } catch (error) {
        if (!isUserError(error)) throw error;
        // Scripts written for negsel2 expect status 1.
        note(`aisbench negsel: ${error.message}`);
        process.exitCode = 1;
      }
    });
}

async function negsel(settings: NegselSettings): Promise<void> {
  if (settings.ignored.length > 0) note(`Ignoring ${settings.ignored.join(' ')}: strings come from standard input.`);
  const selfLines = readLines(settings.selfFile);
  const alphabet = new Alphabet(settings.alphabet, selfLines, readLines);
  alphabet.addEach('0123456789'.substring(0, settings.digits));
  if (settings.progress) note(`Selecting detectors over ${alphabet.size} symbols.`);
  const answer = lineAnswerer(settings, selfLines, alphabet);
  if (settings.progress) note('Reading strings.');

  let hasWarned = false;
  for await (const lines of inputLines()) {
    await print(lines.map((line) => answer(line.trim())).join(''));
    if (alphabet.stranger === undefined || hasWarned) continue;
    note(`${JSON.stringify(alphabet.stranger)} is not in the alphabet: no detector holds such a character.`);
    hasWarned = true;
  }
}

const LINE_END = /\r\n?|\n/;

function readLines(path: string): string[] {
  try {
    return readFileSync(path, 'utf8')
      .split(LINE_END)
      .map((line) => line.trim());
  } catch (error) {
    throw new UserError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

async function* inputLines(): AsyncGenerator<string[]> {
  let rest = '';
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    const lines = (rest + chunk).split(LINE_END);
    rest = lines.pop() ?? '';
    checkLimit('lineLength', rest.length, 'characters in a line');
    yield lines;
  }
  if (rest !== '') yield [rest];
}
