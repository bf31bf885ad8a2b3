import { type Command, Option } from 'commander';
import type { HistoryOptions } from '../data/git/history.js';
import { repeatableOption } from './options.js';

export interface HistoryFlags extends Pick<HistoryOptions, 'at' | 'branch' | 'fixPattern' | 'include' | 'exclude'> {
  bugKeys?: string;
}

export function addHistoryOptions(command: Command): Command {
  const options = [
    new Option('--at <date>', 'ignore commits that reached the branch after this day, such as 2024-12-31'),
    new Option('--branch <name>', 'branch, tag or commit to read (default: the current branch)'),
    new Option(
      '--fix-pattern <regex>',
      'pattern for the subject of a fixing commit (default: fix:, or words such as bug and crash)',
    ),
    new Option(
      '--bug-keys <file>',
      'list or export of bug keys such as PROJ-12 or #12: a commit that names one is a fix',
    ),
    repeatableOption('--include <path>', 'read only this folder, file or glob; can be repeated'),
    repeatableOption('--exclude <path>', 'leave out this folder, file or glob; can be repeated'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Reading the history:'));
  return command.argument('<repository>', 'the folder of a git repository, bare or not');
}

export async function historyOptionsOf(flags: HistoryFlags): Promise<HistoryOptions> {
  const { at, branch, fixPattern, include, exclude } = flags;
  const bugKeys =
    flags.bugKeys === undefined
      ? undefined
      : await (await import('../data/git/bug-keys.js')).readBugKeys(flags.bugKeys);
  return { at, branch, fixPattern, include, exclude, bugKeys };
}
