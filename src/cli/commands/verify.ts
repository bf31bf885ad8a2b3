import { type Command, Option } from 'commander';
import { counted } from '../../core/phrases.js';
import type { Verification } from '../../library/verify/options.js';
import { verify } from '../../library/verify.js';
import { jobsOption, repeatableOption } from '../options.js';
import { startProgress } from '../progress.js';
import { plainText, print } from '../terminal.js';

interface Flags {
  data?: string[];
  allowModel?: boolean;
  jobs?: number;
  format: 'table' | 'json';
}

const MOST_SHOWN = 40;

function describe({ identical, differences, notes, jobs }: Verification): string {
  const verdict = identical
    ? `Verified: ${counted(jobs, 'job')} ran again, and gave identical predictions and figures.`
    : `Not verified: ${counted(differences.length, 'difference')}.`;
  const lines = differences.slice(0, MOST_SHOWN).map(({ message }) => `  ${message}`);
  if (differences.length > MOST_SHOWN) lines.push('  --format json lists the others.');
  return [verdict, ...lines, ...notes].map((line) => plainText(line.replaceAll('\n', ' '))).join('\n');
}

export function register(program: Command): void {
  program
    .command('verify')
    .description('run the study in an --out folder again, and say whether its predictions are the same')
    .argument('<dir>', 'the folder, which is left as it is')
    .addOption(repeatableOption('--data <path>', 'a data file that has moved, or a folder that holds such files'))
    .option('--allow-model', "run the folder's own modules and Python models, which get all your permissions")
    .addOption(jobsOption())
    .addOption(new Option('--format <format>', 'output format').choices(['table', 'json']).default('table'))
    .action(async (folder: string, { format, ...options }: Flags) => {
      const progress = startProgress();
      const found = await verify(folder, { ...options, onProgress: progress.update }).finally(() => progress.stop());
      if (!found.identical) process.exitCode = 1;
      await print(`${format === 'json' ? JSON.stringify(found, null, 2) : describe(found)}\n`);
    });
}
