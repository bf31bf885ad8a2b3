import { type Parameterised, type ParamSchema, type Params, real } from '../core/params.js';
import type { Random } from '../core/random.js';
import type { VariantRuns } from './outcomes.js';
import type { SeriesChart, SimulationRun } from './result.js';

/** What one seed gives. */
export type SeededRun = Omit<SimulationRun, 'seed'>;

/**
 * What a report calls each outcome, and what it means. A nested outcome has a key such as `memory.3`; a `*` at the end
 * of a key stands for any number, which then replaces the `*` in the name.
 */
export type OutcomeTerms = Record<string, [name: string, meaning: string]>;

export interface Scenario<Schema extends ParamSchema = ParamSchema> extends Parameterised<Schema> {
  charts: SeriesChart[];
  outcomes: OutcomeTerms;
  /** Terms that have a meaning of their own in this scenario. */
  glossary?: Record<string, string>;
  /** The unit of each outcome that has one. */
  units?: Record<string, string>;
  /** Says what happened, from the runs of each variant. */
  conclude?(variants: readonly VariantRuns[], params: Params<Schema>): string;
  /** The models that take part when the user names none. A scenario without it takes no models. */
  defaultModels?: readonly string[];
  /** Runs one seed: a trial, or one for each variant. `models` are as the user typed them. */
  run(params: Params<Schema>, random: Random, models: readonly string[]): SeededRun | SeededRun[];
}

export function defineScenario<Schema extends ParamSchema>(scenario: Scenario<Schema>): Scenario<Schema> {
  return scenario;
}

/** The time axis of most charts. */
export const GENERATIONS = { x: 'generation', xTitle: 'Generation' };

/** A parameter from 0 to 1. */
export function probability(summary: string, value: number) {
  return real({ summary, default: value, min: 0, max: 1 });
}

/** Series that grow a row at a time: `add` takes one value for each name, in order. */
export function recordSeries<const Name extends string>(...names: Name[]) {
  const columns = names.map((): number[] => []);
  return {
    series: Object.fromEntries(names.map((name, index) => [name, columns[index]])) as Record<Name, number[]>,
    add(...values: number[]): void {
      for (let index = 0; index < columns.length; index++) columns[index].push(values[index]);
    },
  };
}
