import type { ParamValues } from '../core/params.js';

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
  /** What the legend calls each of `y`, where its key is not plain words. */
  names?: string[];
  /** The axes' titles, with their units. */
  xTitle?: string;
  yTitle?: string;
  /** Draws the mean of each so many steps, where single steps are too noisy to read. */
  stepsAPoint?: number;
  /** For runs of very different lengths. */
  xScale?: 'log';
  /** The outcome that gives the `x` at which a run's lines end, for a run in which it is a number. */
  until?: string;
}

/** What `simulate` found: plain JSON, from which its tables and report are drawn. */
export interface Simulation {
  scenario: string;
  summary: string;
  /** What happened, in a sentence or two. */
  conclusion?: string;
  citation: string;
  params: ParamValues;
  charts: SeriesChart[];
  /** The unit of each outcome that has one. */
  units?: Record<string, string>;
  runs: SimulationRun[];
}
