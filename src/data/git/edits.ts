/** Reads what the commits did to the source files. Trees are quick to compare, and contents are read only as needed. */
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/phrases.js';
import { findUnreadable, readChanges } from './changes.js';
import { FileHistories } from './file-histories.js';
import type { Commit, Landing } from './landings.js';
import { PARTIAL_CLONE_REMEDY, type Repository } from './repository.js';

/** Starts a stage of the work. The function that it returns is called after each step. */
export type Counter = (total: number, unit: string, current: string) => () => void;

/** A commit to more files is a reformatting, a move or an import, and says little about any one of them. */
const MOST_FILES = 30;
/** A clone with a size limit lacks a few huge files. One that lacks more source than this is refused. */
const MOST_UNREADABLE = 0.05;

const isOrdinary = ({ parents }: Commit): boolean => parents.length < 2;

export async function readEdits(
  repository: Repository,
  landings: readonly Landing[],
  isSourcePath: (path: string) => boolean,
  counter: Counter,
) {
  // Newest first, the order in which git stores the versions of a file.
  const commits = landings.flatMap(({ commit, merged }) => [...merged.filter(isOrdinary), commit]).reverse();
  const changes = await readChanges(
    repository,
    commits,
    'paths',
    [],
    counter(commits.length, 'commits', 'listing changes'),
  );
  const all = [...changes.values()].flat();
  const unreadable = await findUnreadable(repository, all);
  const tracked = new Set(all.map(({ path }) => path).filter(isSourcePath));
  const lost = [...unreadable].filter(isSourcePath);
  if (lost.length > MOST_UNREADABLE * tracked.size) {
    throw new UserError(
      `${repository.path} is a partial clone that lacks versions of ${counted(lost.length, 'source file')}. ${PARTIAL_CLONE_REMEDY}`,
    );
  }

  const changesOf = ({ id }: Commit) => changes.get(id) ?? [];
  const sweeping = new Set(commits.filter((commit) => changesOf(commit).length > MOST_FILES));
  async function readAgain(some: readonly Commit[], detail: 'renames' | 'churn', stage: string) {
    const detailed = await readChanges(repository, some, detail, unreadable, counter(some.length, 'commits', stage));
    for (const [id, own] of detailed) changes.set(id, own);
  }

  // A source file may have come from a path that is left out, and its history there counts too.
  const deleting = new Set(commits.filter((commit) => changesOf(commit).some(({ status }) => status === 'D')));
  const addsTracked = (commit: Commit) =>
    changesOf(commit).some(({ status, path }) => status === 'A' && tracked.has(path));
  const renames: { path: string; from: string }[] = [];
  for (let known = 0; known < tracked.size; ) {
    known = tracked.size;
    const moving = [...deleting].filter(addsTracked);
    await readAgain(moving, 'renames', 'following renames');
    for (const commit of moving) {
      deleting.delete(commit);
      for (const { path, from } of changesOf(commit)) if (from !== undefined) renames.push({ path, from });
    }
    for (const { path, from } of renames) if (tracked.has(path)) tracked.add(from);
  }

  const editsTracked = (commit: Commit) =>
    changesOf(commit).some(({ path, blob, isEdit }) => blob && isEdit && tracked.has(path));
  const edits = new Set(
    commits.filter((commit) => isOrdinary(commit) && !sweeping.has(commit) && editsTracked(commit)),
  );
  await readAgain([...edits], 'churn', 'counting changed lines');

  const fixes = landings.flatMap(({ commit: landed, merged }) =>
    [...merged, landed].filter((commit) => edits.has(commit) && (commit.isFix || landed.isFix)),
  );
  return {
    histories: new FileHistories(changes, sweeping),
    unreadable: lost,
    commits: landings.reduce((count, { merged }) => count + merged.length + 1, 0),
    fixes: fixes.length,
  };
}
