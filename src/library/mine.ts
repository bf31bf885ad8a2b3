import { UserError } from '../core/errors.js';
import { checkOptions, checkPath } from '../core/options.js';
import type { Table } from '../core/table.js';
import type { History, HistoryOptions } from '../data/git/history.js';

export type MineOptions = HistoryOptions;

/**
 * Does what `aisbench mine` does: reads a git history as a defect table, with a row for each source file every 180
 * days. The label is a proxy: whether a commit that reads like a fix changed the file in the next 180 days.
 * @example const { metrics } = await crossValidate(logistic({ scale: 'log' }), await mine('path/to/repository'));
 */
export async function mine(repository: string, options: MineOptions = {}): Promise<Table> {
  const history = await mineHistory(repository, options);
  return (await import('../data/git/table.js')).historyTable(history);
}

/** Refuses a history that is too short for any label to be complete. */
export async function mineHistory(repository: string, options: MineOptions): Promise<History> {
  const history = await readHistoryFor('mine', repository, options);
  if (history.snapshots.length > 0) return history;
  throw new UserError(
    `The source files of ${repository} have under 180 days of history, so no label is known yet. "aisbench risk" can still rank them.`,
  );
}

/** Checks the options of a library call, of which `others` are its further keys, and reads the history. */
export async function readHistoryFor(
  call: string,
  repository: string,
  options: HistoryOptions,
  others: readonly string[] = [],
): Promise<History> {
  checkPath(call, repository, 'the path of a git repository');
  const lists = ['include', 'exclude', 'bugKeys'] as const;
  checkOptions(call, options, ['at', 'branch', 'fixPattern', ...lists, 'onProgress', ...others]);
  const single = lists.find((key) => options[key] !== undefined && !Array.isArray(options[key]));
  if (single) throw new UserError(`The option ${single} of ${call} must be a list.`);
  return (await import('../data/git/history.js')).readHistory(repository, options);
}
