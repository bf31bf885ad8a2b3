/** A repository's history as snapshots of its source files, each measured from what had landed by then. */
import { UserError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { counted, listed } from '../../core/phrases.js';
import { listFiles, measureBlobs, type TreeFile } from './contents.js';
import { type Counter, readEdits } from './edits.js';
import type { FileHistory } from './file-histories.js';
import { describeFixRule, type FixOptions, fixRule } from './fixes.js';
import { DAY, HORIZON_DAYS } from './horizon.js';
import { type Landing, readLandings } from './landings.js';
import { isFixedAfter, type Metrics, metricsAt, proxyCaution } from './metrics.js';
import { PARTIAL_CLONE_REMEDY, withRepository } from './repository.js';
import { holdsSource, type PathOptions, sourcePathRule } from './source-files.js';

export interface HistoryOptions extends FixOptions, PathOptions {
  /** Reads nothing that landed later. A day such as `2024-12-31` lasts to its end in UTC. */
  at?: string | Date;
  /** A branch, tag or commit to read in place of HEAD. */
  branch?: string;
  onProgress?(progress: { done: number; total: number; unit?: string; current: string }): void;
}

export interface SnapshotFile {
  path: string;
  metrics: Metrics;
  /** The label: whether a fix changed it in the next 180 days. */
  isFixedLater: boolean;
  latestFix?: { time: number; subject: string };
}

export interface Snapshot {
  time: number;
  files: SnapshotFile[];
}

export interface History {
  name: string;
  /** The last commit that was read. */
  commit: string;
  commits: number;
  /** The commits that are fixes to source files. */
  fixes: number;
  /** Those whose labels are complete, oldest first. */
  snapshots: Snapshot[];
  /** The files at the last commit, whose labels are not yet known. */
  latest: Snapshot;
  /** What bears on whether a figure from this history can be trusted. */
  cautions: string[];
}

/** The share of landings that may be long after their own dates without a caution. */
const MOST_LATE = 0.05;

/** The time taken is linear in the commits and in the rows. */
export async function readHistory(path: string, options: HistoryOptions = {}): Promise<History> {
  const [isFix, until] = [fixRule(options), endOf(options.at)];
  const counter: Counter = (total, unit, current) => {
    let done = 0;
    return () => options.onProgress?.({ done: ++done, total, unit, current });
  };
  return withRepository(path, options.branch, async (repository) => {
    const landings = await readLandings(repository, isFix, until);
    if (landings.length === 0) {
      throw new UserError(`${path} has no commits up to ${dayOf(until)}. Give a later date with --at.`);
    }
    const isSourcePath = sourcePathRule(options, repository.folder);
    const { histories, unreadable, ...counts } = await readEdits(repository, landings, isSourcePath, counter);

    const isWanted = (file: string) => isSourcePath(file) && !unreadable.includes(file);
    const trees: { time: number; files: (TreeFile & { history?: FileHistory })[] }[] = [];
    let [landed, rows] = [0, 0];
    for (const time of snapshotTimes(landings)) {
      while (landings[landed]?.time <= time) histories.land(landings[landed++]);
      const files = await listFiles(repository, landings[landed - 1].commit.id, isWanted);
      trees.push({ time, files: files.map((file) => ({ ...file, history: histories.at(file.path) })) });
      rows += files.length;
      checkLimit('rows', rows, `rows in the history of ${path} (narrow it with --include)`);
    }

    const blobs = new Set(trees.flatMap(({ files }) => files.map(({ blob }) => blob)));
    const measured = await measureBlobs(repository, blobs, counter(blobs.size, 'files', 'counting lines'));
    const snapshots = trees.map(({ time, files }) => ({
      time,
      files: files.flatMap(({ path, blob, history = { path, created: time, edits: [] } }) => {
        const { lines = 0, content = 'not source' } = measured.get(blob) ?? {};
        return lines > 0 && holdsSource(path, content) ? [describeFile(time, path, history, lines)] : [];
      }),
    }));
    const latest = snapshots.pop() as Snapshot;
    if (latest.files.length === 0) {
      throw new UserError(
        `${path} has no source files on ${dayOf(latest.time)}${options.include?.length || options.exclude?.length ? ' in the given paths' : ''}. ` +
          'Tests, docs, examples, data, vendored and generated files are left out unless --include names them.',
      );
    }
    const cautions = [proxyCaution(describeFixRule(options)), ...clockCautions(landings)];
    if (unreadable.length > 0) {
      cautions.push(
        `This partial clone lacks versions of ${listed(unreadable)}, left out here. ${PARTIAL_CLONE_REMEDY}`,
      );
    }
    return {
      name: repository.name,
      commit: landings[landed - 1].commit.id,
      ...counts,
      snapshots: snapshots.filter(({ files }) => files.length > 0),
      latest,
      cautions,
    };
  });
}

/**
 * The last landing, and every 180 days before it, oldest first. Counting back from there keeps the newest labels
 * complete. A time after which nothing landed for 180 days is skipped: in a pause, no file is fixed whatever its state.
 */
function snapshotTimes(landings: readonly Landing[]): number[] {
  const [end, step] = [landings[landings.length - 1].time, HORIZON_DAYS * DAY];
  const before = new Set(landings.map(({ time }) => end - step * (Math.floor((end - time) / step) + 1)));
  return [...before, end].filter((time) => time >= landings[0].time);
}

/** A date far ahead of its time looks like a pause, after which the commits of years all land at once. */
function clockCautions(landings: readonly Landing[]): string[] {
  const late = landings.filter(({ commit, time }) => time - commit.date > HORIZON_DAYS * DAY);
  if (late.length <= MOST_LATE * landings.length) return [];
  const [{ time }] = late;
  const ahead = landings.find((landing) => landing.time === time) as Landing;
  return [
    `The dates are out of order, as from a wrong clock: the time of ${counted(late.length, 'commit')} was moved on by over ` +
      `${HORIZON_DAYS} days, first to follow ${ahead.commit.id.slice(0, 10)} of ${dayOf(time)}. Recent counts and labels are off there.`,
  ];
}

function describeFile(time: number, path: string, history: FileHistory, lines: number): SnapshotFile {
  const latest = history.edits.findLast((edit) => edit.fix !== undefined && edit.time <= time);
  return {
    path,
    metrics: metricsAt(time, history, lines),
    isFixedLater: isFixedAfter(time, history),
    latestFix: latest && { time: latest.time, subject: latest.fix as string },
  };
}

export const describeCommits = ({ commits, fixes }: History): string =>
  `Read ${counted(commits, 'commit')}, with ${counted(fixes, 'fixing commit')} to source files.`;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[-+]\d\d:?\d\d)?)?$/;

function endOf(at: string | Date | undefined): number {
  if (at === undefined) return Infinity;
  if (at instanceof Date && !Number.isNaN(at.getTime())) return at.getTime();
  const [, day, clock = '23:59:59.999', zone = 'Z'] = ISO_DATE.exec(String(at).trim()) ?? [];
  const time = Date.parse(`${day}T${clock}${zone}`);
  // Date.parse takes 30 February for a day in March.
  if (!Number.isNaN(time) && dayOf(Date.parse(day)) === day) return time;
  throw new UserError(`--at needs a date such as 2024-12-31 or 2024-12-31T18:00:00Z, not "${at}".`);
}
