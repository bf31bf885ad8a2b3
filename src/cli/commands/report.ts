import type { Command } from 'commander';
import { readReport, writeReport } from '../../library/folder.js';
import { HOW_TO_RESUME, isUnfinished } from '../../storage/output-folder.js';
import { writeThenShow } from '../show.js';
import { addViewOptions, metricsOption, type ViewFlags } from '../study-options.js';
import { note, print } from '../terminal.js';

export function register(program: Command): void {
  const command = program
    .command('report')
    .description('rebuild the report and tables of an earlier --out folder, with no new run')
    .argument('<dir>', 'the folder')
    .addOption(metricsOption());
  addViewOptions(command).action(async (folder: string, flags: ViewFlags & { metrics?: string[] }) => {
    const { format, summary: isSummary, metrics, reference } = flags;
    const report = await readReport(folder, { metrics, reference, onNote: note });
    if (isUnfinished(folder)) {
      note(`The last run in ${folder} did not finish, so these are an earlier run's results. ${HOW_TO_RESUME}`);
    }
    await writeThenShow(
      folder,
      () => writeReport(folder, report),
      async () => print(await report.format(format, { isSummary })),
    );
  });
}
