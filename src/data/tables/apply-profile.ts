/** Finds a table's profile, and marks its columns as a file that declares their roles would. */
import { UserError, unknownChoice } from '../../core/errors.js';
import { type Column, findSizeColumn } from '../../core/table.js';
import { listedColumns, type RawColumn, type RawTable } from './cells.js';
import { countLines, effortNames } from './effort.js';
import type { TableOptions } from './options.js';
import { NO_PROFILE, PROFILE_NAMES, PROFILES, type Profile } from './profiles.js';
import { isClassName, isLabelName } from './roles/names.js';
import { IDENTIFIER, RESTATES } from './roles/row-names.js';
import { matchNames, namesOf, quote } from './sheet.js';
import { plainName } from './spellings.js';

interface Match {
  profile: Profile;
  /** How much of the family's header the table has. */
  share: number;
  /** The table's columns of these names, in the order of the names. */
  columns(...names: (string | undefined)[]): RawColumn[];
}

const split = (names = ''): string[] => names.toLowerCase().match(/\S+/g) ?? [];

/** Gives the profile that applies, if one does. */
export function applyProfile(table: RawTable, options: TableOptions): Profile | undefined {
  const wanted = options.profile?.toLowerCase();
  if (wanted === NO_PROFILE) return undefined;
  const byName = new Map(table.columns.map((cells) => [plainName(cells.field.name), cells] as const).reverse());
  const matches = PROFILES.filter(({ name }) => name === (wanted ?? name))
    .map((profile) => matchOf(profile, byPosition(table, profile) ?? byName))
    .sort((a, b) => b.share - a.share);
  if (matches.length === 0) throw unknownChoice('profile', wanted ?? '', PROFILE_NAMES);
  const [{ profile, share, columns }] = matches;
  if (wanted === undefined && share <= 0.5) {
    markPart(table, matches);
    return undefined;
  }
  if (share === 0 && columns(profile.target).length === 0) {
    throw new UserError(`${table.file} has none of the columns of the profile ${profile.name} (${profile.title}).`);
  }
  for (const { field } of columns(profile.target, profile.leaks)) field.reason = RESTATES;
  for (const { field } of columns(profile.identifiers)) field.reason = IDENTIFIER;
  for (const { field } of columns(profile.dates)) field.reason = 'dates';
  for (const { field } of columns(profile.target)) field.marksDefects = profile.marksDefects;
  const ignored = listedColumns(table, [options.ignore]);
  const target = columns(profile.target).find((cells) => !ignored.includes(cells) && cells.field.role !== 'aside');
  if (target && !table.fields.some(({ role }) => role === 'target')) target.field.role = 'target';
  if (profile.caution) table.cautions.push(profile.caution);
  return profile;
}

function matchOf(profile: Profile, named: Map<string, RawColumn>): Match {
  const find = (name: string) => named.get(name.replace(/[^a-z\d]/g, '')) ?? [];
  const columns: Match['columns'] = (...names) => [...new Set(names.flatMap(split).flatMap(find))];
  const share = Math.max(...profile.headers.map((header) => columns(header).length / split(header).length));
  return { profile, share, columns };
}

/** The columns of a file without a header under the family's names, if its layout is the family's. */
function byPosition({ fields, columns }: RawTable, { headers, headerless }: Profile) {
  if (fields[0].unnamed !== 'all' || !headerless?.widths.includes(fields.length)) return undefined;
  const names = split(headers[0]);
  const { words, numberCount } = columns[names.indexOf(headerless.column)];
  const fits = numberCount === 0 && words.length > 0 && words.every(({ text }) => headerless.values.includes(text));
  return fits ? new Map(columns.map((cells, at) => [plainName(names[at]), cells])) : undefined;
}

/**
 * A table may hold little else than a few of a family's columns, with its target and its size or its leaks. That
 * supports a guess at the target and a doubt about the leaks, but drops no column.
 */
function markPart(table: RawTable, matches: Match[]): void {
  const isPart = ({ profile: { headers, target, leaks, size }, columns }: Match): boolean => {
    // Names that only copies use, such as `level` and `score`, are too common to suggest the family.
    const published = columns(target, leaks).filter((cells) => columns(...headers).includes(cells));
    return (
      columns(target).length > 0 &&
      (columns(size).length > 0 || published.length > 2) &&
      columns(...headers, target, leaks).length > table.columns.length / 2
    );
  };
  const { profile, columns } = matches.find(isPart) ?? {};
  if (!profile || !columns) return;
  const [{ field }] = columns(profile.target);
  if (!isLabelName(field.name) && !isClassName(field.name)) field.marksDefects = profile.marksDefects;
  const outcomes = columns(profile.target, profile.leaks);
  for (const { field } of outcomes.length > 1 ? outcomes : []) {
    const way = `Give --profile ${profile.name} if this file is a part of those, or else --profile ${NO_PROFILE}`;
    field.doubt = `${quote(field.name)} would be a label or a leak in ${profile.title}. ${way}.`;
  }
}

/**
 * The user's options over the profile's, with the effort as a list of columns. Where tables take turns to be tested, as
 * projects do, none comes first, so a profile's order in time does not apply.
 */
export function withDefaults(given: TableOptions, tables: RawTable[], takeTurns = false): TableOptions {
  const [{ profile, fields }] = tables;
  const { time, gap, effort, ...others } = profile?.options ?? {};
  const options: TableOptions = {
    ...others,
    ...(!takeTurns && { time, gap }),
    ...(effort && tables.every((table) => countLines(table, effort)) && { effort }),
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  };
  return options.effort === undefined ? options : { ...options, effort: effortNames(options.effort, namesOf(fields)) };
}

/** Marks the profile's size, unless a column is found without that: a mark also changes the measures that are shown. */
export function markSize(columns: Column[], profile?: Profile): void {
  if (!profile || findSizeColumn(columns) >= 0) return;
  const size = columns[matchNames(split(profile.size), namesOf(columns)).find((at) => at >= 0) ?? -1];
  if (size?.type === 'numeric') size.isSize = true;
}
