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
      await (await openReportFolder(folder)).write(findings);
      if ('study' in findings)
        await print(await (await import('../../report/study.js')).formatStudy(findings.study, format));
      else
        await print(await (await import('../../report/simulation.js')).formatSimulation(findings.simulation, format));
    });
}
