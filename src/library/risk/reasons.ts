/** Puts a model's reasons for a file into plain words. */
import { counted, numberText } from '../../core/phrases.js';
import type { Metric, Metrics } from '../../data/git/metrics.js';
import type { ColumnReason } from '../../estimators/reasons.js';

const MOST_REASONS = 3;

const fixesText = (count: number): string => `${numberText(count)} ${count === 1 ? 'fix' : 'fixes'}`;
const daysText = (days: number): string =>
  days < 730 ? counted(days, 'day') : counted(Math.floor(days / 365.25), 'year');

const allFixes = ({ fixes }: Metrics) => `${fixesText(fixes)} in all`;
const allCommits = ({ commits }: Metrics) => `${counted(commits, 'commit')} in all`;
const allChurn = ({ churn }: Metrics) => `${counted(churn, 'line')} changed`;
const recentFixes = (file: Metrics) =>
  file.fixes_365d > 0 ? `${fixesText(file.fixes_365d)} in the last year` : allFixes(file);
const recentCommits = (file: Metrics) =>
  file.commits_365d > 0 ? `${counted(file.commits_365d, 'commit')} in the last year` : allCommits(file);

/** A decayed sum means nothing to a reader, so the nearest plain count stands for it. */
const PHRASES: Record<Metric, (file: Metrics) => string> = {
  lines: ({ lines }) => counted(lines, 'line'),
  age_days: ({ age_days }) => (age_days > 0 ? `added ${daysText(age_days)} ago` : 'just added'),
  idle_days: ({ idle_days }) => (idle_days > 0 ? `changed ${daysText(idle_days)} ago` : 'just changed'),
  commits: allCommits,
  commits_90d: ({ commits_90d }) => `${counted(commits_90d, 'commit')} in the last 90 days`,
  commits_365d: recentCommits,
  commits_decayed: recentCommits,
  churn: allChurn,
  churn_decayed: allChurn,
  fixes: allFixes,
  fixes_365d: recentFixes,
  fixes_decayed: recentFixes,
};

/**
 * The strongest reason of each kind. Related counts share their effect and can get opposite signs, so a count is a
 * reason only where it is above that of a typical file that was not fixed, and a number of days only where below.
 */
export function plainReasons(file: Metrics, reasons: readonly ColumnReason[]): string[] {
  const standOut = reasons.filter(({ column, value, expected }) =>
    column.endsWith('_days') ? Number(value) < Number(expected) : Number(value) > Number(expected),
  );
  const kinds = standOut.map(({ column }) => column.split('_')[0]);
  const strongest = standOut.filter((_, place) => kinds.indexOf(kinds[place]) === place).slice(0, MOST_REASONS);
  return strongest.length > 0 ? strongest.map(({ column }) => PHRASES[column as Metric](file)) : untrainedReasons(file);
}

export const untrainedReasons = (file: Metrics): string[] => [PHRASES.lines(file), recentCommits(file)];
