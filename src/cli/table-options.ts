import { type Command, Option } from 'commander';
import type { TableOptions } from '../data/tables/options.js';
import { PROFILE_NAMES } from '../data/tables/profiles.js';
import { integerOption, repeatableOption } from './options.js';

function columnsOption(flags: string, summary: string): Option {
  return new Option(flags, summary).argParser((text, earlier: string[] = []) => [
    ...earlier,
    ...text.split(',').filter((name) => name.trim() !== ''),
  ]);
}

const tableOptions = (): Option[] => [
  new Option('--target <column>', 'column of class labels (default: one with a usual name, or the last)'),
  new Option(
    '--profile <name>',
    'family of public data sets whose column roles apply (default: detected from the header)',
  ).choices(PROFILE_NAMES),
  repeatableOption(
    '--positive <labels>',
    'positive classes, separated by commas (default: the defective, anomalous or rarer one)',
  ),
  repeatableOption('--negative <labels>', 'the negative class, which makes all others positive; on a count, give 0'),
  columnsOption('--ignore <columns>', 'columns, or calls of traces, to leave out, separated by commas'),
  columnsOption('--keep <columns>', 'columns to keep although they look like identifiers, dates or the target'),
  new Option('--group <column>', 'rows with the same value in this column stay in the same fold'),
  new Option('--time <column>', 'column that orders the rows, so that folds train on the past'),
  new Option('--gap <length>', 'with --time, how long a label takes to be known, such as 90d'),
  new Option('--window <length>', 'with --time, train only on the latest rows: a sliding window, such as 2y'),
  new Option(
    '--effort <columns>',
    'cost of reading a module: a column, or a sum such as la+ld (default: its lines of code)',
  ),
  columnsOption('--nominal <columns>', 'columns to read as categories'),
  repeatableOption('--missing <text>', 'another value that means "missing"; can be repeated'),
  repeatableOption('--not-missing <text>', 'a word such as NA to read as a class or category, not as missing'),
  new Option('--delimiter <character>', 'what separates cells: a character, tab or space'),
  new Option('--decimal <mark>', 'decimal mark').choices(['.', ',']),
  integerOption('--header <line>', 'line that holds the column names', 1, 1000),
  new Option('--no-header', 'the file has no column names'),
  new Option('--sheet <name>', 'sheet of a workbook or table in a zip, by name or number'),
  new Option('--encoding <name>', 'text encoding other than UTF-8, such as windows-1252 or utf-16'),
  new Option('--keep-case', 'keep labels and categories apart that differ only in letter case'),
];

export function addTableOptions(command: Command): Command {
  for (const option of tableOptions()) command.addOption(option.helpGroup('Reading tables:'));
  return command;
}

/** The table options that were given, out of all that a command parsed. */
export function tableOptionsOf(parsed: object): TableOptions {
  const names = new Set(tableOptions().map((option) => option.attributeName()));
  return Object.fromEntries(Object.entries(parsed).filter(([name, value]) => names.has(name) && value !== undefined));
}
