import type { ParamValues } from './params.js';

export type OutcomeValue = number | string | boolean | null | OutcomeValue[] | { [key: string]: OutcomeValue };

export interface SimulationRun {
  seed: number;
  /** The model or controller, where a scenario compares several on the same seed. */
  variant?: string;
  outcome: Record<string, OutcomeValue>;
  /** Columns of equal length. The first is time. */
  series: Record<string, number[]>;
}

/** A line chart of some series against another. */
export interface SeriesChart {
  title: string;
  x: string;
  y: string[];
}

/** What `simulate` found: plain JSON, from which its tables and report are drawn. */
export interface Simulation {
  scenario: string;
  summary: string;
  citation: string;
  params: ParamValues;
  charts: SeriesChart[];
  runs: SimulationRun[];
}
