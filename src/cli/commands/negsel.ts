import type { Command } from 'commander';
import { isUserError } from '../../core/errors.js';
import { readLines } from '../../data/input.js';
import { chooseAlphabet, readTrimmedLines } from '../negsel/alphabet.js';
import { lineAnswerer } from '../negsel/answers.js';
import { describeFlags, type NegselSettings, parseFlags } from '../negsel/flags.js';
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
  const selfLines = await readTrimmedLines(settings.selfFile);
  const alphabet = await chooseAlphabet(settings.alphabet, selfLines);
  alphabet.addEach('0123456789'.substring(0, settings.digits));
  if (settings.progress) note(`Selecting detectors over ${alphabet.size} symbols.`);
  const answer = lineAnswerer(settings, selfLines, alphabet);
  if (settings.progress) note('Reading strings.');

  let hasWarned = false;
  for await (const lines of readLines('-')) {
    await print(lines.map((line) => answer(line.trim())).join(''));
    if (alphabet.stranger === undefined || hasWarned) continue;
    note(`${JSON.stringify(alphabet.stranger)} is not in the alphabet: no detector holds such a character.`);
    hasWarned = true;
  }
}
