import type { Command } from 'commander';
import { UserError } from '../../core/errors.js';
import { RISK_MODEL, type RiskOptions, rankRepository, topParam } from '../../library/risk.js';
import { formatRanking, verdicts } from '../../report/risk/text.js';
import { addHistoryOptions, type HistoryFlags, historyOptionsOf } from '../history-options.js';
import {
  type Format,
  formatOption,
  jobsOption,
  outOption,
  paramOption,
  repeatableOption,
  seedOption,
} from '../options.js';
import { startProgress } from '../progress.js';
import { writeThenShow } from '../show.js';
import { note, print } from '../terminal.js';

interface Flags extends HistoryFlags, Pick<RiskOptions, 'top' | 'perLine' | 'seed' | 'jobs' | 'out'> {
  model?: string[];
  format: Format;
}

async function rankByRisk(repository: string, flags: Flags): Promise<void> {
  const { model: [model, another] = [], top, perLine, seed, jobs, format, out } = flags;
  if (another !== undefined)
    throw new UserError('risk takes one model. To compare several, use mine and then compare.');
  const folder = out === undefined ? undefined : (await import('../../library/folder.js')).openFolder(out);
  const progress = startProgress();
  const options = { ...(await historyOptionsOf(flags)), model, top, perLine, seed, jobs, onProgress: progress.update };
  const ranking = await rankRepository(repository, options).finally(progress.stop);

  // The other formats say these themselves.
  const untold = format === 'csv' || format === 'json' ? [...verdicts(ranking), ...ranking.cautions] : [];
  for (const text of [...ranking.notes, ...untold]) note(text);
  const show = async () => print(await formatRanking(ranking, format));
  await writeThenShow(out, () => folder?.write({ risk: ranking }), show);
}

export function register(program: Command): void {
  const command = program
    .command('risk')
    .description("rank a git repository's files by the risk of a fix, with a backtest on its own past")
    .addOption(repeatableOption('-m, --model <model>', `any classifier (default: ${RISK_MODEL})`))
    .addOption(paramOption('--top <n>', topParam).default(topParam.default))
    .option('--per-line', 'order by score per line of code, which finds the most fixed files for the lines read')
    .addOption(seedOption())
    .addOption(formatOption())
    .addOption(outOption())
    .addOption(jobsOption());
  addHistoryOptions(command).action(rankByRisk);
}
