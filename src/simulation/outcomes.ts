import { mean } from '../core/arrays.js';
import { numberText } from '../core/phrases.js';
import type { SimulationRun } from './result.js';

/** The runs of one variant, with the summaries that a conclusion quotes. */
export class VariantRuns {
  constructor(
    readonly variant: string | undefined,
    readonly runs: readonly SimulationRun[],
  ) {}

  /** Over the runs where the outcome is a number. A path leads into a nested outcome. */
  mean(...path: string[]): number {
    return mean(this.values(path).filter((value) => typeof value === 'number'));
  }

  /** The mean, for a sentence. */
  text(...path: string[]): string {
    const value = this.mean(...path);
    return numberText(Math.abs(value) < 100 ? Number(value.toPrecision(3)) : Math.round(value));
  }

  /** The runs in which an outcome is true or has a value. */
  count(name: string): number {
    return this.values([name]).filter((value) => value !== false && value !== null && value !== undefined).length;
  }

  /** " in 3 of 5 runs", and nothing if there is only one. */
  inRuns(name: string): string {
    const { length } = this.runs;
    return length > 1 ? ` in ${numberText(this.count(name))} of ${numberText(length)} runs` : '';
  }

  private values(path: readonly string[]): unknown[] {
    return this.runs.map(({ outcome }) =>
      path.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], outcome),
    );
  }
}
