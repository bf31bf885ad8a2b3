import type { PrintedTable } from '../../dist/report/document.js';
import { isReading, keyOf, type MeanTarget, type Reading, type Sides, type Target } from '../case.js';
import { CASES } from '../cases/all.js';
import { DEFAULT_MEANS } from '../cases/defaults.js';
import { WEKA_CASES } from '../cases/table-peers.js';
import { shown, times } from './figures.js';
import { geometricMean } from './peers.js';
import type { Results } from './results.js';

export interface Verdict {
  name: string;
  goal: string;
  measured: string;
  verdict: 'met' | 'missed' | 'not measured';
}

/** A gap of ours is a miss, unless data was missing. Without the peer there is nothing to judge. */
function judge(name: string, { goal, check }: Target, sides: Sides): Verdict {
  const gaps = Object.entries(sides).filter(([, outcome]) => !isReading(outcome));
  if (gaps.length === 0) {
    const { measured, met } = check(sides as Record<string, Reading>);
    return { name, goal, measured, verdict: met ? 'met' : 'missed' };
  }
  const isPeer = (side: string) => side.startsWith('peer');
  const measured = new Set(gaps.map(([side, gap]) => `${isPeer(side) ? 'peer ' : ''}${shown(gap, String)}`));
  const isMiss = gaps.some(([side, gap]) => !isPeer(side) && !('missing' in gap));
  return { name, goal, measured: [...measured].join(', '), verdict: isMiss ? 'missed' : 'not measured' };
}

const MEANS: MeanTarget[] = [{ name: 'weka', cases: WEKA_CASES, least: 40 }, ...DEFAULT_MEANS];

/** Judged only when every row is there, so that a choice of rows cannot flatter it. */
function judgeMean({ name, cases, least }: MeanTarget, results: Results): Verdict[] {
  if (!cases.every((one) => keyOf(one) in results)) return [];
  const sides = cases.flatMap((one) =>
    Object.entries(results[keyOf(one)].sides).map(([side, outcome]) => [`${side} ${one.name}`, outcome]),
  );
  const target: Target = {
    goal: `at least ${times(least)} the peer's speed`,
    check(read) {
      const ratio = geometricMean(cases.map(({ name }) => read[`peer ${name}`].seconds / read[`ours ${name}`].seconds));
      return { measured: times(ratio), met: ratio >= least };
    },
  };
  return [judge(`${name}, geometric mean of all rows`, target, Object.fromEntries(sides))];
}

export function judgeTargets(results: Results): Verdict[] {
  const verdicts = CASES.flatMap((one) => {
    const sides = results[keyOf(one)]?.sides;
    return one.target && sides ? [judge(`${one.section}: ${one.name}`, one.target, sides)] : [];
  });
  return [...MEANS.flatMap((one) => judgeMean(one, results)), ...verdicts];
}

export function targetTable(title: string, verdicts: readonly Verdict[]): PrintedTable {
  const rows = verdicts.map(({ name, goal, measured, verdict }) => [name, goal, measured, verdict]);
  return { title, columns: ['Case', 'Target', 'Measured', 'Verdict'], rows };
}
