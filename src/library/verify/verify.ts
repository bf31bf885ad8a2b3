import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, normalize, resolve, sep } from 'node:path';
import * as v from 'valibot';
import { isUserError, UserError } from '../../core/errors.js';
import { checkOptions, checkPath } from '../../core/options.js';
import { readParam } from '../../core/params.js';
import { counted, listed } from '../../core/phrases.js';
import type { Study } from '../../core/study.js';
import { isOpenmlName } from '../../data/catalog/locate.js';
import { isFile } from '../../data/input.js';
import { planExperiment } from '../../experiment/plan.js';
import { runPlan } from '../../experiment/run.js';
import { EXPERIMENT_PARAMS, type Experiment } from '../../experiment/spec.js';
import { buildId } from '../../experiment/store.js';
import { isModulePath } from '../../experiment/user-module.js';
import { withoutUndrawn } from '../../report/charts/undrawn.js';
import { STUDY_FORMAT } from '../../storage/formats.js';
import { HOW_TO_RESUME, isUnfinished, RECORD_FOLDER, wroteFile } from '../../storage/output-folder.js';
import { isStoredAs } from '../../storage/stored.js';
import { withTemporary } from '../../storage/temporary.js';
import { exportedFiles } from '../exported-rows.js';
import { REVISION_PATH, readReport, readStored, STUDY_PATH } from '../folder.js';
import { listPaths, mapPaths, PathNames } from '../record/paths.js';
import { recordFiles, type StudyRecord, versionsOf } from '../record/record.js';
import { namingAnswers } from '../run-study.js';
import { compareFigures, compareRows, compareVersions, type Difference, hasSameText } from './differences.js';
import { checkStored, codeOf, compareCopies, compareData, findData, stageCopies } from './inputs.js';
import type { Verification, VerifyOptions } from './options.js';

interface Stored {
  folder: string;
  study: Study;
  record: StudyRecord;
}

export async function verifyFolder(folder: string, options: VerifyOptions): Promise<Verification> {
  checkPath('verify', folder, 'the path of an output folder');
  checkOptions('verify', options, ['data', 'allowModel', 'jobs', 'onProgress']);
  if (options.jobs !== undefined) readParam('jobs', EXPERIMENT_PARAMS.jobs, options.jobs);
  const stored = open(folder);
  if (!stored) {
    const message = `${STUDY_PATH} is damaged or was edited: its checksum does not match.`;
    return { identical: false, differences: [{ kind: 'file', name: STUDY_PATH, message }], notes: [], jobs: 0 };
  }
  const { study, record } = stored;
  const experiment = checkStored(record, study.settings, folder);
  const data = findData(record, folder, [options.data ?? []].flat());
  const changed = [...(await compareData(record, data)), ...(await compareCopies(record, folder))];
  const locate = (copies: string) =>
    new Map([...data, ...record.copies.map(({ name, path }) => [name, join(copies, path)] as const)]);
  const inPlace = locate(resolve(folder, RECORD_FOLDER));
  const located = mapPaths(experiment, (name) => inPlace.get(name));
  checkRecorded(located, inPlace, stored);
  const needsCode = codeOf(located).length > 0;
  if (needsCode && options.allowModel !== true) {
    const refusal = `The study runs code of its own: ${listed(codeOf(experiment))}. Read the files in ${join(folder, RECORD_FOLDER)}, and give --allow-model if you trust them.`;
    if (changed.length === 0) throw new UserError(refusal);
    return { identical: false, differences: changed, notes: [`It was not run again. ${refusal}`], jobs: 0 };
  }
  const runStaged = (stage: string) =>
    runAgain(stored, experiment, locate(stage), stageCopies(record, folder, stage), options);
  try {
    const run = await (needsCode
      ? withTemporary(realpathSync(mkdtempSync(join(tmpdir(), 'aisbench-verify-'))), runStaged)
      : runAgain(stored, experiment, inPlace, {}, options));
    const notes = changed.length > 0 && run.differences.length === 0 ? ['The predictions are still identical.'] : [];
    // The report is drawn from the stored figures, so it says nothing more if those differ.
    const files = run.differences.length > 0 ? [] : await compareReport(stored, notes);
    const differences = [...changed, ...run.differences, ...files];
    if (run.differences.length > 0) differences.push(...run.versions);
    else notes.push(...run.versions.map(({ message }) => message));
    if (run.failed > 0) notes.push(`${counted(run.failed, 'job')} failed in this run, and gave no predictions.`);
    return { identical: differences.length === 0, differences, notes, jobs: run.jobs };
  } catch (error) {
    if (!isUserError(error) || changed.length === 0) throw error;
    const failure: Difference = { kind: 'run', message: `The study no longer runs: ${error.message}` };
    return { identical: false, differences: [...changed, failure], notes: [], jobs: 0 };
  }
}

/** Undefined if `study.json` was edited. */
function open(folder: string): Stored | undefined {
  const path = join(folder, STUDY_PATH);
  let stored: ReturnType<typeof readStored>;
  try {
    stored = readStored(folder);
  } catch (error) {
    if (isUserError(error) && /checksum/.test(error.message) && isStoredAs(STUDY_FORMAT, path)) return undefined;
    throw error;
  }
  if (isUnfinished(folder)) throw new UserError(`The last run in ${folder} did not finish. ${HOW_TO_RESUME}`);
  if (!('study' in stored)) {
    const [what, command] =
      'simulation' in stored
        ? ['a simulation', 'simulate']
        : 'risk' in stored
          ? ['a ranking of files', 'risk']
          : ['a clustering', 'cluster'];
    throw new UserError(
      `${folder} holds ${what}, which cannot be verified: only compare, detect, stream and run keep a record. Run "aisbench ${command}" again with the same seed, and compare results.json.`,
    );
  }
  if (stored.record) return { folder, study: stored.study, record: stored.record };
  throw new UserError(
    `${folder} was written by an earlier aisbench, which kept no record of a study's data and code, so it cannot be verified. Run the study again with --out.`,
  );
}

/** An input that the record does not list could be a download, or standard input. */
function checkRecorded(experiment: Experiment, paths: ReadonlyMap<string, string>, { record, folder }: Stored): void {
  const catalogued = record.data.flatMap(({ name, isCatalogued }) => (isCatalogued ? name : []));
  const known = new Set([...paths.values(), ...catalogued]);
  const roles = listPaths(experiment);
  const sources = (path: string) => (Object.hasOwn(record.groups, path) ? record.groups[path].sources : [path]);
  // A stream that is no file is a scenario.
  const isScenario = (path: string) => roles.get(path) === 'stream' && !isOpenmlName(path);
  const stray = [...roles.keys()].flatMap(sources).find((path) => !known.has(path) && !isScenario(path));
  const testedGroup = experiment.comparisons
    .flatMap(({ datasets }) => datasets as { test?: string }[])
    .find(({ test }) => test !== undefined && !known.has(test))?.test;
  if ((stray ?? testedGroup) !== undefined)
    throw new UserError(`The study in ${folder} reads ${stray ?? testedGroup}, which its record does not list.`);
}

/** Runs every job anew, with no store, and writes nothing. */
async function runAgain(
  { folder, study, record }: Stored,
  experiment: Experiment,
  paths: ReadonlyMap<string, string>,
  packages: Record<string, string>,
  { jobs, onProgress }: VerifyOptions,
) {
  const located = mapPaths(experiment, (name) => paths.get(name));
  const plan = await planExperiment(located, undefined, record.groups).catch((error: unknown) => {
    // The copies run from a temporary folder, which means nothing to the user.
    if (isUserError(error))
      for (const { name } of record.copies)
        error.message = error.message.replaceAll(paths.get(name) ?? name, () => name);
    throw error;
  });
  // A folder's name is tidied as it is in the paths of its files.
  const isFolder = (name: string) => record.data.some((data) => data.name === name && !('.' in data.checksums));
  const tidy = (name: string) => (isFolder(name) ? normalize(name + sep).slice(0, -1) : name);
  const names = new PathNames(plan, new Map([...paths].map(([name, path]) => [path, tidy(name)])));
  for (const { summary, files } of plan.benchmarks) Object.assign(summary, names.all(summary), { files });
  const differences: Difference[] = [];
  const onAnswers = namingAnswers(names, async (benchmark, dataset, models) => {
    for (const at of Object.values(benchmark.files).keys()) {
      const make = () => exportedFiles(benchmark, dataset, models)[at];
      differences.push(...(await compareRows(folder, benchmark.summary.name, make)));
    }
  });
  const fresh = names.study(await runPlan(plan, { jobs, onProgress, onAnswers }));
  const isSameBuild = record.build === buildId();
  // Other predictions give other figures, which need no line of their own unless a job failed.
  const isExplained = ({ dataset, model }: Difference) =>
    differences.some((one) => one.dataset === dataset && one.model === model && one.kind === 'prediction') &&
    !fresh.results.some((result) => result.dataset === dataset && result.label === model && result.errors);
  differences.push(...compareFigures(study, withoutUndrawn(fresh), isSameBuild).filter((one) => !isExplained(one)));
  const versions = compareVersions(record.versions, versionsOf(plan, packages));
  if (!isSameBuild && !versions.some(({ name }) => name === 'aisbench'))
    versions.push({ kind: 'version', name: 'aisbench', message: 'The study ran on another build of this aisbench.' });
  return { differences, versions, jobs: fresh.jobs.run, failed: fresh.jobs.failed };
}

const REVISION = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ metrics: v.optional(v.array(v.string())), reference: v.optional(v.string()) }),
);

/** Draws the report again, in memory, to find files that were edited. What it cannot check goes into `notes`. */
async function compareReport({ folder, record }: Stored, notes: string[]): Promise<Difference[]> {
  const edited = (name: string): Difference => ({
    kind: 'file',
    name,
    message: `${name} was edited: it is not what the study's results give.`,
  });
  const path = join(folder, REVISION_PATH);
  const revision = v.safeParse(REVISION, isFile(path) ? readFileSync(path, 'utf8') : '{}');
  if (!revision.success) return [edited(REVISION_PATH)];
  const hasModule = revision.output.metrics?.some(isModulePath);
  const report = await readReport(folder, hasModule ? {} : revision.output);
  const files = [...(await report.files()), ...recordFiles(record)];
  const present = files.filter(({ path }) => isFile(join(folder, path)));
  if (present.length < files.length)
    notes.push(`The folder lacks ${counted(files.length - present.length, 'file')} of the report.`);
  const differing = present.filter((file) => !hasSameText(folder, file)).map(({ path }) => path);
  if (!hasModule && record.build === buildId()) return differing.map(edited);
  // These would differ anyway, so all that can be told is whether aisbench wrote them.
  const unchecked = differing.filter((name) => wroteFile(folder, name));
  const why = hasModule ? 'with a measure that is not in the record' : 'by another build';
  if (unchecked.length > 0) {
    notes.push(
      `The report was drawn ${why}, so ${counted(unchecked.length, 'file')} of it could not be checked. "aisbench report" draws it from the verified results.`,
    );
  }
  return differing.filter((name) => !unchecked.includes(name)).map(edited);
}
