/** Which measures a study computes, shows and ranks by. */
import { UserError, unknownChoice } from '../core/errors.js';
import { underKey } from '../core/key-path.js';
import { MEASURES } from '../evaluation/measures/built-in.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import type { Dataset } from '../tasks/task.js';
import type { Benchmark } from './benchmark.js';
import type { Comparison } from './spec.js';
import { isModulePath, loadMeasures } from './user-module.js';

export interface AskedMetrics {
  keys?: string[];
  /** The user's own measures among them. */
  own: AnyMeasure[];
  /** The module of each of those, by key, unless a program gave the measure itself. */
  paths: Map<string, string>;
}

/** `storedKeys` are those of the user's measures that a finished study already holds. */
export async function readMetrics(metrics: Comparison['metrics'], storedKeys: string[] = []): Promise<AskedMetrics> {
  const paths = new Map<string, string>();
  if (metrics === undefined) return { own: [], paths };
  const [keys, own] = [new Set<string>(), new Map<string, AnyMeasure>()];
  for (const [index, metric] of metrics.entries()) {
    await underKey([index], async () => {
      if (typeof metric === 'string' && !isModulePath(metric)) {
        const known = [...MEASURES.map(({ key }) => key), ...storedKeys, ...own.keys()];
        if (!known.includes(metric)) throw unknownChoice('metric', metric, known);
        keys.add(metric);
        return;
      }
      for (const measure of await loadMeasures(metric)) {
        if ((own.get(measure.key) ?? measure) !== measure)
          throw new UserError(`Two measures have the key ${measure.key}.`);
        own.set(measure.key, measure);
        if (typeof metric === 'string') paths.set(measure.key, metric);
        keys.add(measure.key);
      }
    });
  }
  return { keys: [...keys], own: [...own.values()], paths };
}

/**
 * The measures that apply to a data set, which are all computed, and its summary with those that are shown. Only a
 * member of a group may lack one that was asked for, and then not the one that ranks.
 */
export function chooseMeasures(
  { summary, blankEvidence, rankings }: Dataset,
  { keys, own }: Omit<AskedMetrics, 'paths'>,
  isMember: boolean,
): Pick<Dataset, 'summary' | 'rankings'> & { measures: AnyMeasure[] } {
  const all = [...MEASURES, ...own];
  const lacksOf = ({ needs = [] }: AnyMeasure) => needs.filter((need) => blankEvidence[need] === undefined);
  const measures = all.filter((measure) => lacksOf(measure).length === 0);
  const applying = measures.map(({ key }) => key);
  const unfit = keys?.filter((key) => !applying.includes(key)) ?? [];
  if (unfit.length > 0 && (!isMember || unfit[0] === keys?.[0])) {
    const lacksSize = all.some((measure) => measure.key === unfit[0] && lacksOf(measure).join() === 'effort');
    if (!lacksSize) throw unknownChoice(`metric for ${summary.name}`, unfit[0], applying);
    throw new UserError(
      `${unfit[0]} needs the size of each module, and ${summary.name} has no size column. Name one with --effort.`,
    );
  }
  const notes = [...summary.notes, ...(unfit.length > 0 ? [`It cannot be measured by ${unfit.join(', ')}.`] : [])];
  const askedMetrics = keys?.filter((key) => !unfit.includes(key));
  return {
    measures,
    rankings: keys?.slice(0, 1) ?? rankings,
    summary: { ...summary, notes, ...(askedMetrics && { shown: askedMetrics, askedMetrics }) },
  };
}

/** Ranks each data set by the measure that suits most of them, so that they can be compared with each other. */
export function rankAlike(benchmarks: readonly Benchmark[]): void {
  const suited = (key: string) => benchmarks.filter(({ rankings }) => rankings.includes(key)).length;
  for (const { summary, rankings } of benchmarks) {
    [summary.rankBy] = rankings.toSorted((a, b) => suited(b) - suited(a));
    // A user's own measure does not travel with a job, so importance then keeps the data set's usual one.
    if (summary.importanceBy && MEASURES.some(({ key }) => key === summary.rankBy))
      summary.importanceBy = summary.rankBy;
  }
}
