/** Follows each file through renames and merges, and records the commits that changed it. */
import type { Change, Changes } from './changes.js';
import type { Commit, Landing } from './landings.js';

export interface Edit {
  /** When it landed. */
  time: number;
  churn: number;
  /** The commit's subject, if it is a fix. */
  fix?: string;
}

export interface FileHistory {
  /** Its latest path. */
  path: string;
  created: number;
  /** Oldest first. */
  edits: Edit[];
}

export class FileHistories {
  /** A file's old path still leads to it, for branches that began before the rename, until a new file takes it. */
  private readonly byPath = new Map<string, FileHistory>();
  /** By content and path, which still tell such a branch's file from the new one. */
  private readonly byVersion = new Map<string, FileHistory>();

  /** The `sweeping` commits create and rename files, but are not counted as edits. */
  constructor(
    private readonly changes: Changes,
    private readonly sweeping: ReadonlySet<Commit>,
  ) {}

  /** The file that is at a path after the landings so far. */
  at(path: string): FileHistory | undefined {
    return this.byPath.get(path);
  }

  land({ commit: landed, merged, time }: Landing): void {
    const changesOf = ({ id }: Commit) => this.changes.get(id) ?? [];
    const commits = [...merged, landed].filter(({ parents }) => parents.length < 2);
    const byMerge = landed.parents.length > 1 ? changesOf(landed) : [];
    const moves = movedByMerge(commits.flatMap(changesOf), byMerge);
    for (const commit of commits) {
      const fix = [commit, landed].find(({ isFix }) => isFix)?.subject;
      for (const change of changesOf(commit)) {
        if (!change.blob) continue;
        const file = this.follow(change, time, moves);
        if (change.isEdit && !this.sweeping.has(commit)) file.edits.push({ time, churn: change.churn, fix });
      }
    }
    // A merge can add or rename a file by itself.
    for (const change of byMerge) {
      if (!change.blob) continue;
      const file = this.at(change.path);
      if (file?.path === change.path) this.byVersion.set(change.blob + change.path, file);
      else this.follow(change, time);
    }
  }

  private follow(change: Change, time: number, moves?: Map<string, string>): FileHistory {
    const [path, from] = [change.path, change.from ?? change.path].map((own) => moves?.get(own) ?? own);
    const known = this.byVersion.get(change.before + from) ?? this.at(from);
    const isNew = !known || (change.status === 'A' && known.path !== path);
    const file = isNew ? { path, created: time, edits: [] } : known;
    if (change.status === 'R') file.path = path;
    if (isNew || change.status === 'R') this.byPath.set(path, file);
    this.byVersion.set(change.blob + path, file);
    return file;
  }
}

/** Where a merge put the branch's files, if under other paths: a subtree merge, or a folder renamed meanwhile. */
function movedByMerge(onBranch: readonly Change[], byMerge: readonly Change[]): Map<string, string> {
  if (byMerge.length === 0) return new Map();
  const latest = new Map(onBranch.map(({ path, blob }) => [path, blob]));
  const arrivals = new Map(byMerge.filter(({ path }) => !latest.has(path)).map(({ blob, path }) => [blob, path]));
  const kept = new Set(byMerge.map(({ path }) => path));
  const moves = new Map<string, string>();
  for (const [path, blob] of latest) {
    const arrival = blob && !kept.has(path) && arrivals.get(blob);
    if (arrival) moves.set(path, arrival);
  }
  return moves;
}
