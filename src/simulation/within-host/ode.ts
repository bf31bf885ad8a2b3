import { argMax } from '../../core/arrays.js';
import { integer, type Params, real } from '../../core/params.js';
import { numberText } from '../../core/phrases.js';
import type { VariantRuns } from '../outcomes.js';
import { defineScenario, recordSeries } from '../scenario.js';
import { CITATION } from './virus.js';

const PARAMS = {
  cells: real({ summary: 'healthy cells at the start, T', default: 1000, min: 1, max: 1e15 }),
  virions: real({ summary: 'virions at the start, V', default: 1, min: 1e-9, max: 1e15 }),
  infectionRate: real({ summary: 'rate of infection, beta', default: 0.0001, min: 1e-18, max: 1000 }),
  replication: real({ summary: 'virions made for each infected cell, r', default: 2, min: 0, max: 1e6 }),
  mortality: real({ summary: 'death rate, gamma', default: 0.08, min: 0, max: 1000 }),
  duration: real({ summary: 'time simulated', default: 200, min: 0.001, max: 1e6 }),
  points: integer({ summary: 'times recorded after the start', default: 200, min: 1, max: 1_000_000 }),
};
type OdeParams = Params<typeof PARAMS>;

/** The logarithms of T and V, so that neither can be stepped below zero. */
type State = readonly [logCells: number, logVirions: number];

/** The most that a logarithm may change in one step. */
const STEP_CHANGE = 0.05;
const MOST_STEPS = 20_000_000;

/** Equation 1: dT/dt = -beta V T and dV/dt = r beta V T - gamma V. */
function slope([logCells, logVirions]: State, { infectionRate, replication, mortality }: OdeParams): State {
  return [-infectionRate * Math.exp(logVirions), replication * infectionRate * Math.exp(logCells) - mortality];
}

function rungeKuttaStep(state: State, step: number, params: OdeParams): State {
  const along = (from: State, rate: State, time: number): State => [from[0] + time * rate[0], from[1] + time * rate[1]];
  const first = slope(state, params);
  const second = slope(along(state, first, step / 2), params);
  const third = slope(along(state, second, step / 2), params);
  const fourth = slope(along(state, third, step), params);
  return along(along(along(along(state, first, step / 6), second, step / 3), third, step / 3), fourth, step / 6);
}

/** V + r T never grows, which bounds both slopes for the whole run. */
function stepsNeeded({ cells, virions, infectionRate, replication, mortality, duration }: OdeParams): number {
  return (duration * (infectionRate * (virions + replication * cells) + mortality)) / STEP_CHANGE;
}

function describeCourse(runs: VariantRuns): string {
  const left = runs.text('finalVirions');
  if (!runs.count('peakAt'))
    return `The virions were still rising at the end, at ${left}: the run stops before any peak.`;
  const course =
    runs.mean('peakAt') === 0
      ? `never rose above the first ${runs.text('peakVirions')}`
      : `peaked at ${runs.text('peakVirions')} at time ${runs.text('peakAt')}`;
  return `The virions ${course}, and ${runs.count('cleared') ? 'were cleared by' : `numbered ${left} at`} the end.`;
}

export const whdOde = defineScenario({
  name: 'whd-ode',
  summary: 'The classical differential equations for healthy cells and virions',
  citation: CITATION,
  params: PARAMS,
  check: (params) =>
    stepsNeeded(params) > MOST_STEPS
      ? 'the rates are too fast for this duration; lower them or shorten it.'
      : undefined,
  charts: [
    {
      title: 'Healthy cells and virions',
      x: 'time',
      xTitle: 'Time, in the unit of the rates',
      y: ['cells', 'virions'],
      names: ['healthy cells', 'virions'],
      yTitle: 'Number',
    },
  ],
  outcomes: {
    cleared: ['Virus cleared', 'Fewer than one virion is left at the end, and fewer than at the start.'],
    peakVirions: ['Most virions', 'The highest number recorded. Undefined if the virions are still rising at the end.'],
    peakAt: ['Time of the most virions', 'When that number was recorded.'],
    finalVirions: ['Virions at the end', 'The number at the last time simulated.'],
    survivingCells: ['Healthy cells at the end', 'The cells that were never infected.'],
  },
  conclude: ([runs], { cells }) =>
    `${describeCourse(runs)} Of ${numberText(cells)} healthy cells, ${runs.text('survivingCells')} are left.`,
  run(params) {
    const { series, add } = recordSeries('time', 'cells', 'virions', 'conserved');
    const steps = Math.ceil(stepsNeeded(params) / params.points);
    const interval = params.duration / params.points;
    let state: State = [Math.log(params.cells), Math.log(params.virions)];
    for (let point = 0; point <= params.points; point++) {
      const [cells, virions] = state.map(Math.exp);
      const conserved = virions + params.replication * cells - (params.mortality / params.infectionRate) * state[0];
      add(point * interval, cells, virions, conserved);
      for (let step = 0; step < steps; step++) state = rungeKuttaStep(state, interval / steps, params);
    }
    const peak = argMax(series.virions);
    const [cells, virions] = [series.cells[params.points], series.virions[params.points]];
    const isRising = slope([Math.log(cells), Math.log(virions)], params)[1] > 0;
    const outcome = {
      cleared: virions < Math.min(1, params.virions),
      peakVirions: isRising ? null : series.virions[peak],
      peakAt: isRising ? null : series.time[peak],
      finalVirions: virions,
      survivingCells: cells,
    };
    return { outcome, series };
  },
});
