import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import type { Simulation } from '../core/simulation.js';
import type { Study } from '../core/study.js';
import { pack, unpack } from '../data/stored.js';
import { checkOutput, removeLeftovers, writeOutput } from '../experiment/output-folder.js';
import { withoutUndrawn } from '../report/charts/undrawn.js';
import { FIXED_PATHS, simulationFiles, studyFiles, VARYING_PATHS } from '../report/files.js';
import { note } from './terminal.js';

/** What a report is drawn from. */
export type Findings = { study: Study } | { simulation: Simulation };

const FINDINGS_FORMAT = { format: 'aisbench study', version: 1 };
const FINDINGS_PATH = 'study.json';

/** Checks an output folder before any work starts. */
export async function openReportFolder(folder: string) {
  checkOutput(folder, [FINDINGS_PATH, ...FIXED_PATHS]);
  return {
    openStore: async () => new (await import('../experiment/store.js')).ResultStore(folder),
    /** Writes before it shows, because a reader such as `head` ends the process; and shows even if writing fails. */
    async write(findings: Findings, show: () => Promise<void>): Promise<void> {
      await writeReport(folder, findings).finally(show);
      note(`Report: ${join(folder, 'report.html')}`);
    },
  };
}

async function writeReport(folder: string, found: Findings): Promise<void> {
  const findings = 'study' in found ? { study: withoutUndrawn(found.study) } : found;
  writeOutput(folder, [{ path: FINDINGS_PATH, content: pack(FINDINGS_FORMAT, findings) }]);
  const files = await ('study' in findings ? studyFiles(findings.study) : simulationFiles(findings.simulation));
  writeOutput(folder, files);
  removeLeftovers(folder, VARYING_PATHS, files);
}

export function readFindings(folder: string): Findings {
  const path = join(folder, FINDINGS_PATH);
  if (existsSync(path)) return unpack(FINDINGS_FORMAT, readFileSync(path, 'utf8'), path) as Findings;
  const isUnfinished = existsSync(join(folder, 'store', 'jobs'));
  throw new UserError(
    isUnfinished
      ? `The run in ${folder} did not finish. Run it again: finished jobs are reused.`
      : `${folder} holds no aisbench results.`,
  );
}
