/** An output folder: what a run found, in `study.json`, and the report that is drawn from it. */
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { UserError } from '../core/errors.js';
import type { Study } from '../core/study.js';
import { isFile } from '../data/input.js';
import { introduceMeasure } from '../evaluation/measures/descriptions.js';
import type { Clustering } from '../models/network/clustering.js';
import { withoutUndrawn } from '../report/charts/undrawn.js';
import type { OutputFormat } from '../report/document.js';
import { FIXED_PATHS, simulationFiles, studyFiles, VARYING_PATHS } from '../report/files.js';
import type { MappedRanking } from '../report/risk/ranking.js';
import type { StudyView } from '../report/study.js';
import { MistakeList } from '../report/tables/mistake-list.js';
import type { Simulation } from '../simulation/result.js';
import { STUDY_FORMAT } from '../storage/formats.js';
import {
  beginRun,
  checkOutput,
  HOW_TO_RESUME,
  isUnfinished,
  type OutputFile,
  RECORD_FOLDER,
  removeLeftovers,
  writeOutput,
} from '../storage/output-folder.js';
import { pack, unpack } from '../storage/stored.js';
import type { StudyRecord } from './record/record.js';
import type { Revision } from './revise-study.js';

/** What `study.json` holds. */
type StoredStudy =
  | { study: Study; record?: StudyRecord }
  | { simulation: Simulation }
  | { clustering: Clustering }
  | { risk: MappedRanking };

export interface Report {
  files(): Promise<OutputFile[]>;
  format(format: OutputFormat, view?: StudyView): Promise<string>;
}

export const STUDY_PATH = 'study.json';
/** The options that `aisbench report` last drew the report with, if any. */
export const REVISION_PATH = `${RECORD_FOLDER}/report.json`;

/** Checks an output folder before any work starts. `paths` are the files that the run adds to those of any report. */
export function openFolder(folder: string, paths: readonly string[] = []) {
  checkOutput(folder, [STUDY_PATH, ...FIXED_PATHS, ...paths]);
  const endRun = beginRun(folder);
  const mistakes = new MistakeList();
  return {
    mistakes,
    add: (files: readonly OutputFile[]) => writeOutput(folder, files),
    async write(found: StoredStudy): Promise<void> {
      const stored = 'study' in found ? { ...found, study: withoutUndrawn(found.study) } : found;
      writeOutput(folder, [{ path: STUDY_PATH, content: pack(STUDY_FORMAT, stored) }]);
      endRun();
      removeLeftovers(folder, ['predictions', 'splits', RECORD_FOLDER], paths);
      await writeReport(folder, reportOf(stored, mistakes));
    },
  };
}

export async function writeReport(folder: string, report: Report): Promise<void> {
  const files = await report.files();
  writeOutput(folder, files);
  removeLeftovers(
    folder,
    [...VARYING_PATHS, REVISION_PATH],
    files.map(({ path }) => path),
  );
}

export async function readReport(folder: string, revision: Revision = {}): Promise<Report> {
  const stored = readStored(folder);
  if ('study' in stored) {
    stored.study.measures?.forEach(introduceMeasure);
    const { study, mistakes } = await (await import('./revise-study.js')).reviseStudy(stored.study, folder, revision);
    const report = reportOf({ study }, mistakes);
    const { metrics, reference } = revision;
    if (!stored.record || (metrics ?? reference) === undefined) return report;
    const named = metrics?.map((key) => (basename(key) === key ? key : `./${basename(key)}`));
    const options = { path: REVISION_PATH, content: `${JSON.stringify({ metrics: named, reference })}\n` };
    return { ...report, files: async () => [...(await report.files()), options] };
  }
  if (revision.metrics ?? revision.reference)
    throw new UserError(`${folder} holds no comparison of models, so --metrics and --reference do not apply.`);
  return reportOf(stored);
}

export function readStored(folder: string): StoredStudy {
  const path = join(folder, STUDY_PATH);
  if (existsSync(path) && isFile(path)) return unpack(STUDY_FORMAT, readFileSync(path, 'utf8'), path) as StoredStudy;
  throw new UserError(
    isUnfinished(folder) || existsSync(join(folder, 'store', 'jobs'))
      ? `The run in ${folder} did not finish. ${HOW_TO_RESUME}`
      : `${folder} holds no aisbench results.`,
  );
}

function reportOf(stored: StoredStudy, mistakes?: MistakeList): Report {
  if ('study' in stored) {
    return {
      files: () => studyFiles(stored.study, mistakes),
      format: async (format, view) => (await import('../report/study.js')).formatStudy(stored.study, format, view),
    };
  }
  if ('simulation' in stored) {
    return {
      files: () => simulationFiles(stored.simulation),
      format: async (format) => (await import('../report/simulation.js')).formatSimulation(stored.simulation, format),
    };
  }
  if ('risk' in stored) {
    return {
      files: async () => (await import('../report/risk/files.js')).rankingFiles(stored.risk),
      format: async (format) => (await import('../report/risk/text.js')).formatRanking(stored.risk, format),
    };
  }
  return {
    files: async () => (await import('../report/clustering-files.js')).clusteringFiles(stored.clustering),
    format: async (format) => (await import('../report/clustering.js')).formatClustering(stored.clustering, format),
  };
}
