/** The one place that decides what each column of a table is for. */
import { UserError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import type { Table } from '../../../core/table.js';
import { listedColumns, type RawColumn, type RawTable } from '../cells.js';
import { markEffort } from '../effort.js';
import { type Feature, readFeature, shareColumns } from '../features.js';
import type { TableOptions } from '../options.js';
import { findField, matchNames, namesOf, quote, unknownField } from '../sheet.js';
import { readLabels } from './labels.js';
import { findLeaks } from './leaks.js';
import { mayNameRows } from './names.js';
import { IDENTIFIER, RESTATES, reasonToLeaveOut, streamPositions } from './row-names.js';
import { chooseSides, type TargetRole } from './sides.js';
import { checkTarget, conflict, findTarget, guessCautions, type TargetChoice } from './target.js';

/** The roles in tables that share their columns. A list of columns has one for each table. */
export interface Roles extends Pick<Table, 'targetReason' | 'ignored' | 'notes' | 'cautions'> {
  target?: TargetRole;
  features: Feature[];
  /** The column that tells the rows apart best. */
  identifier?: RawColumn[];
}

/** Only for `classes` is the last column taken for the target merely for being last. */
export type Use = 'classes' | 'detector' | 'clusters';

/** With `trainsOnFirst`, the other tables are only tested on. */
export function assignRoles(tables: RawTable[], options: TableOptions, use: Use, trainsOnFirst = false): Roles {
  checkNamedColumns(tables, options);
  const choices = findTargets(tables, options, use === 'classes');
  const targets = choices.map(({ cells }) => cells);
  const roles: Roles = { targetReason: choices[0]?.reason, features: [], ignored: [], notes: [], cautions: [] };
  if (targets.length > 0) {
    for (const [index, table] of tables.entries()) checkTarget(table, targets[index], options);
    const labels = readLabels(targets, options);
    roles.target = { columns: targets, labels, ...chooseSides(targets[0].field.name, labels, options) };
  }

  const [first] = tables;
  const kept = new Set(listedColumns(first, [options.keep, options.nominal, options.effort]));
  const unwanted = first.columns.filter((cells) => cells.field.role === 'aside' && !kept.has(cells));
  const reasons = new Map<RawColumn, string | undefined>([
    ...first.columns.map((cells) => [cells, kept.has(cells) ? undefined : cells.field.reason] as const),
    ...unwanted.map((cells) => [cells, 'as the file says'] as const),
    ...streamPositions(first.columns).map((cells) => [cells, 'stream position'] as const),
    ...listedColumns(first, [options.time]).map(
      (cells) => [cells, kept.has(cells) ? undefined : 'time order'] as const,
    ),
    ...listedColumns(first, [options.ignore]).map((cells) => [cells, 'as asked'] as const),
    ...listedColumns(first, [options.group]).map((cells) => [cells, 'groups'] as const),
  ]);
  const shared = shareColumns(tables, targets, options, roles.notes);
  // What never varies in normal rows is the surest sign of an anomaly.
  const learnsNormal = use !== 'clusters' && !(roles.target && hasSeveralClasses(roles.target.labels.codes[0]));
  const outcomes = shared.map((parts) => {
    const [cells] = parts;
    const keepsConstant = kept.has(cells) || (learnsNormal && !mayNameRows(cells.field.name));
    return (
      reasons.get(cells) ??
      (parts.length < tables.length ? 'not in every file' : undefined) ??
      (kept.has(cells) ? undefined : reasonToLeaveOut(parts, cells === first.columns[0])) ??
      readFeature(parts, options, roles.notes, { keepsConstant, trainsOnFirst })
    );
  });
  const candidates = outcomes.filter((outcome) => typeof outcome !== 'string');
  const found = roles.target && findLeaks(candidates, roles.target, ({ parts }) => kept.has(parts[0]));
  for (const [at, outcome] of outcomes.entries()) {
    const { name } = shared[at][0].field;
    if (typeof outcome !== 'string' && !found?.leaks.has(outcome)) roles.features.push(outcome);
    else roles.ignored.push({ name, reason: typeof outcome === 'string' ? outcome : RESTATES });
  }
  const used = new Set(roles.features.map(({ parts }) => parts[0]));
  roles.notes.push(...(found?.notes ?? []));
  roles.cautions.push(...choices.flatMap((choice) => guessCautions(choice, used)), ...(found?.cautions ?? []));
  const doubted = [...used].filter((cells) => cells.field.doubt && !kept.has(cells));
  if (doubted[0] && roles.targetReason) throw conflict(first, [targets[0], ...doubted], doubted[0].field.doubt);
  roles.cautions.push(...doubted.flatMap(({ field }) => field.doubt ?? []));
  checkSomeFeature(first, roles);
  const [last] = roles.features[roles.features.length - 1].parts;
  if (use === 'detector' && !roles.target && last === first.columns.at(-1) && last.variety(3) === 2) {
    roles.notes.push(
      `No column is read as labels. If ${quote(last.field.name)} marks anomalies, name it with --target.`,
    );
  }
  markEffort(first, roles.features, options.effort);

  const namesRows = (parts: RawColumn[], at: number): boolean =>
    outcomes[at] === IDENTIFIER || (unwanted.includes(parts[0]) && reasonToLeaveOut(parts, at === 0) === IDENTIFIER);
  const variety = ([cells]: RawColumn[]): number => cells.variety(LIMITS.categories);
  return { ...roles, identifier: shared.filter(namesRows).sort((a, b) => variety(b) - variety(a))[0] };
}

function hasSeveralClasses(codes: Int32Array): boolean {
  const first = codes.find((code) => code >= 0);
  return codes.some((code) => code >= 0 && code !== first);
}

function checkNamedColumns(tables: RawTable[], { ignore, keep, nominal, group, time, effort }: TableOptions): void {
  const lacks = (name: string) => (table: RawTable) => findField(table.fields, name) < 0;
  for (const name of [ignore, keep, nominal].flatMap((names) => names ?? [])) {
    if (tables.every(lacks(name))) throw unknownField(tables[0], name);
  }
  for (const name of [group, time, effort].flatMap((names) => names ?? [])) {
    const lacking = tables.find(lacks(name));
    if (lacking) throw unknownField(lacking, name);
  }
}

/** A later table follows the first one's choice where it can: by name or, without a header, by position. */
function findTargets(tables: RawTable[], options: TableOptions, needsTarget: boolean): TargetChoice[] {
  const hasSides = options.positive !== undefined || options.negative !== undefined;
  const choices: TargetChoice[] = [];
  for (const table of tables) {
    const first = choices[0]?.cells;
    const byPosition = [table, tables[0]].some(({ fields }) => fields[0].unnamed === 'all');
    const [named] = first ? matchNames([first.field.name], namesOf(table.fields)) : [-1];
    const same = table.columns[byPosition ? tables[0].columns.indexOf(first) : named];
    const choice = same ? { cells: same } : findTarget(table, options, needsTarget || hasSides);
    if (!choice && !needsTarget) return [];
    if (!choice || (first && !same && findField(tables[0].fields, choice.cells.field.name) >= 0)) {
      throw new UserError(`${table.file} has no column of labels${first ? ` like ${quote(first.field.name)}` : ''}.`);
    }
    choices.push(choice);
  }
  return choices;
}

function checkSomeFeature({ file }: RawTable, { features, ignored }: Roles): void {
  if (features.length > 0) return;
  const why = ignored.slice(0, 10).map(({ name, reason }) => `${quote(name)}: ${reason}`);
  const cause = why.length > 0 ? why.join(', ') : 'it has one column; if it has more, give --delimiter';
  throw new UserError(`${file} has no feature to learn from (${cause}).`);
}
