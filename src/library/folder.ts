/** An output folder: what a run found, in `study.json`, and the report that is drawn from it. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/errors.js';
import type { Study } from '../core/study.js';
import { introduceMeasure } from '../evaluation/measures/descriptions.js';
import type { Clustering } from '../models/network/clustering.js';
import { withoutUndrawn } from '../report/charts/undrawn.js';
import type { OutputFormat } from '../report/document.js';
import { FIXED_PATHS, simulationFiles, studyFiles, VARYING_PATHS } from '../report/files.js';
import type { Simulation } from '../simulation/result.js';
import { STUDY_FORMAT } from '../storage/formats.js';
import {
  beginRun,
  checkOutput,
  isUnfinished,
  type OutputFile,
  removeLeftovers,
  writeOutput,
} from '../storage/output-folder.js';
import { pack, unpack } from '../storage/stored.js';

/** What `study.json` holds. */
type StoredStudy = { study: Study } | { simulation: Simulation } | { clustering: Clustering };

export interface Report {
  files(): Promise<OutputFile[]>;
  format(format: OutputFormat): Promise<string>;
}

const STUDY_PATH = 'study.json';

/** Checks an output folder before any work starts. `paths` are the files that the run adds to those of any report. */
export function openFolder(folder: string, paths: readonly string[] = []) {
  checkOutput(folder, [STUDY_PATH, ...FIXED_PATHS, ...paths]);
  const endRun = beginRun(folder);
  return {
    add: (files: readonly OutputFile[]) => writeOutput(folder, files),
    async write(found: StoredStudy): Promise<void> {
      const stored = 'study' in found ? { study: withoutUndrawn(found.study) } : found;
      writeOutput(folder, [{ path: STUDY_PATH, content: pack(STUDY_FORMAT, stored) }]);
      endRun();
      removeLeftovers(folder, ['predictions', 'splits'], paths);
      await writeReport(folder, reportOf(stored));
    },
  };
}

export async function writeReport(folder: string, report: Report): Promise<void> {
  const files = await report.files();
  writeOutput(folder, files);
  removeLeftovers(
    folder,
    VARYING_PATHS,
    files.map(({ path }) => path),
  );
}

export function readReport(folder: string): Report {
  const path = join(folder, STUDY_PATH);
  if (existsSync(path)) return reportOf(unpack(STUDY_FORMAT, readFileSync(path, 'utf8'), path) as StoredStudy);
  throw new UserError(
    isUnfinished(folder) || existsSync(join(folder, 'store', 'jobs'))
      ? `The run in ${folder} did not finish. Run it again: finished jobs are reused.`
      : `${folder} holds no aisbench results.`,
  );
}

function reportOf(stored: StoredStudy): Report {
  if ('study' in stored) {
    stored.study.measures?.forEach(introduceMeasure);
    return {
      files: () => studyFiles(stored.study),
      format: async (format) => (await import('../report/study.js')).formatStudy(stored.study, format),
    };
  }
  if ('simulation' in stored) {
    return {
      files: () => simulationFiles(stored.simulation),
      format: async (format) => (await import('../report/simulation.js')).formatSimulation(stored.simulation, format),
    };
  }
  return {
    files: async () => (await import('../report/clustering-files.js')).clusteringFiles(stored.clustering),
    format: async (format) => (await import('../report/clustering.js')).formatClustering(stored.clustering, format),
  };
}
