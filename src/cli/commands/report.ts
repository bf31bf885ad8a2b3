import type { Command } from 'commander';
import { type Format, formatOption } from '../options.js';
import { print } from '../terminal.js';

export function register(program: Command): void {
  program
    .command('report')
    .description('rebuild the report and tables of an earlier --out folder')
    .argument('<dir>', 'the folder')
    .addOption(formatOption())
    .action(async (folder: string, { format }: { format: Format }) => {
      const { openReportFolder, readFindings } = await import('../report-folder.js');
      const findings = readFindings(folder);
      const text =
        'study' in findings
          ? await (await import('../../report/study.js')).formatStudy(findings.study, format)
          : await (await import('../../report/simulation.js')).formatSimulation(findings.simulation, format);
      await (await openReportFolder(folder)).write(findings, () => print(text));
    });
}
