/** A file's process metrics at one time (Moser et al. 2008), with exponential decay as in Graves et al. (2000). */
import type { Edit, FileHistory } from './file-histories.js';
import { DAY, HORIZON_DAYS } from './horizon.js';

const HALF_LIFE_DAYS = 365;

export const METRICS = [
  'lines',
  'age_days',
  'idle_days',
  'commits',
  'commits_90d',
  'commits_365d',
  'commits_decayed',
  'churn',
  'churn_decayed',
  'fixes',
  'fixes_365d',
  'fixes_decayed',
] as const;

export const LABEL = 'fixed_proxy';
export const HISTORY_HEADER = ['snapshot', 'path', ...METRICS, LABEL];

export const proxyCaution = (rule: string): string =>
  `The label is a proxy for defects: a file counts as fixed if, in the next ${HORIZON_DAYS} days, it is changed by a commit ${rule}.`;

export type Metric = (typeof METRICS)[number];
export type Metrics = Record<Metric, number>;

export function metricsAt(time: number, { created, edits }: FileHistory, lines: number): Metrics {
  const past = edits.filter((edit) => edit.time <= time);
  const fixes = past.filter(({ fix }) => fix !== undefined);
  const daysSince = (then: number) => (time - then) / DAY;
  const within = (days: number, some: Edit[]) => some.filter((edit) => daysSince(edit.time) < days).length;
  const decayed = (some: Edit[], amountOf = (_: Edit) => 1) =>
    Math.round(
      1e4 * some.reduce((total, edit) => total + amountOf(edit) / 2 ** (daysSince(edit.time) / HALF_LIFE_DAYS), 0),
    ) / 1e4;
  return {
    lines,
    age_days: Math.floor(daysSince(created)),
    idle_days: Math.floor(daysSince(past.at(-1)?.time ?? created)),
    commits: past.length,
    commits_90d: within(90, past),
    commits_365d: within(365, past),
    commits_decayed: decayed(past),
    churn: past.reduce((total, { churn }) => total + churn, 0),
    churn_decayed: decayed(past, ({ churn }) => churn),
    fixes: fixes.length,
    fixes_365d: within(365, fixes),
    fixes_decayed: decayed(fixes),
  };
}

export const isFixedAfter = (time: number, { edits }: FileHistory): boolean =>
  edits.some((edit) => edit.fix !== undefined && edit.time > time && edit.time <= time + HORIZON_DAYS * DAY);
