import type { Command } from 'commander';
import { counted } from '../../core/phrases.js';
import { describeCommits } from '../../data/git/history.js';
import { HISTORY_HEADER } from '../../data/git/metrics.js';
import { historyRows } from '../../data/git/table.js';
import { mineHistory } from '../../library/mine.js';
import { renderCsv } from '../../report/text/csv.js';
import { openingOf } from '../../storage/stored.js';
import { writeWhole } from '../../storage/write-whole.js';
import { addHistoryOptions, type HistoryFlags, historyOptionsOf } from '../history-options.js';
import { checkOutputFile } from '../model-output.js';
import { startProgress } from '../progress.js';
import { note, print } from '../terminal.js';

interface Flags extends HistoryFlags {
  output: string;
  force?: boolean;
}

async function mineRepository(repository: string, flags: Flags): Promise<void> {
  const { output } = flags;
  if (output !== '-')
    checkOutputFile(flags, 'a mined table', () => openingOf(output).startsWith(`${HISTORY_HEADER}\n`));
  const progress = startProgress();
  const options = { ...(await historyOptionsOf(flags)), onProgress: progress.update };
  const history = await mineHistory(repository, options).finally(progress.stop);

  const files = history.snapshots.flatMap((snapshot) => snapshot.files);
  const fixed = files.filter(({ isFixedLater }) => isFixedLater).length;
  const summary = `${history.name}: ${counted(files.length, 'row')} in ${counted(history.snapshots.length, 'snapshot')}, ${counted(fixed, 'row')} labelled as fixed`;
  const remedy =
    fixed === 0 ? ['If this project describes its fixes in other words, give --fix-pattern or --bug-keys.'] : [];
  note([summary, describeCommits(history), ...history.cautions, ...remedy].join('\n  '));
  const csv = renderCsv(HISTORY_HEADER, historyRows(history.snapshots));
  if (output === '-') await print(csv);
  else writeWhole(output, csv);
}

export function register(program: Command): void {
  const command = program
    .command('mine')
    .description('turn a git history into a defect table, with fixing commits as a proxy label')
    .option('-o, --output <file>', 'the CSV file to write, or - for standard output', '-')
    .option('--force', 'replace a file that is not a mined table')
    .addHelpText('after', '\n"aisbench compare FILE" then compares models on it, in order of time.');
  addHistoryOptions(command).action(mineRepository);
}
