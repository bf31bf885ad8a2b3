/** What each commit did to each file. */
import { forEachField, type Repository, textOf } from './repository.js';

export interface Change {
  /** git's letter: Added, Deleted, Modified, Renamed or changed in Type. */
  status: string;
  path: string;
  /** The path before a rename. */
  from?: string;
  /** The object name of the new content, unless the file was deleted. */
  blob?: string;
  /** That of the old content. */
  before: string;
  isEdit: boolean;
  /** Lines added and deleted, where they were counted. */
  churn: number;
}

/** By the commit's object name. A merge is compared with its first parent. */
export type Changes = Map<string, Change[]>;

const DETAIL = { paths: ['--no-renames'], renames: ['-M', '-l5000'], churn: ['-M', '--numstat'] };

/** Links and submodules have other modes. */
export const isFileMode = (mode: string): boolean => mode.startsWith('100');

/** `paths` reads only trees. The other details read file contents, and leave out the `unreadable` paths. */
export async function readChanges(
  repository: Repository,
  commits: readonly { id: string }[],
  detail: keyof typeof DETAIL,
  unreadable: Iterable<string> = [],
  onCommit = () => {},
): Promise<Changes> {
  const changes: Changes = new Map();
  if (commits.length === 0) return changes;
  const log = ['log', '--stdin', '--no-walk=unsorted', '--first-parent', '-m', '--raw', '--no-abbrev', '-z'];
  const pathspec = Array.from(unreadable, (path) => `:(exclude,literal)${path}`);
  const output = repository.read(
    [...log, '--format=%H', ...DETAIL[detail], '--', ...pathspec],
    commits.map(({ id }) => id),
  );

  // A commit is its name, then ":mode mode blob blob status" and one or two paths for each file, then in the same
  // order "added deleted path", or "added deleted" and two paths.
  let own: Change[] = [];
  let [pathsDue, pathsToSkip, counted] = [0, 0, 0];
  await forEachField(output, (text) => {
    if (pathsToSkip > 0) pathsToSkip--;
    else if (pathsDue > 0) own[own.length - 1][pathsDue-- === 2 ? 'from' : 'path'] = text;
    else if (/^\n?:/.test(text)) {
      const [, mode, before, after, [status]] = text.split(' ');
      const blob = isFileMode(mode) ? after : undefined;
      own.push({ status, path: '', blob, before, isEdit: before !== after, churn: 0 });
      pathsDue = status === 'R' ? 2 : 1;
    } else if (text.includes('\t')) {
      const [added, deleted] = text.split('\t', 2);
      const change = own[counted++];
      change.churn = Number(added) + Number(deleted) || 0;
      pathsToSkip = change.status === 'R' ? 2 : 0;
    } else {
      [own, counted] = [[], 0];
      changes.set(text, own);
      onCommit();
    }
  });
  return changes;
}

/** The paths of which some version is absent, as in a partial clone. Reading one would stop git. */
export async function findUnreadable(repository: Repository, changes: readonly Change[]): Promise<Set<string>> {
  const blobs = new Set(changes.flatMap(({ blob }) => blob ?? []));
  const answers = await textOf(repository.read(['cat-file', '--batch-check=%(objectname)', '--buffer'], blobs));
  const missing = new Set(answers.match(/^\w+(?= missing$)/gm));
  return new Set(changes.filter(({ blob }) => blob && missing.has(blob)).map(({ path }) => path));
}
