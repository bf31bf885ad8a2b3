import { type Params, real } from '../../core/params.js';
import type { SignalTriple } from '../../core/stream.js';
import { SIGNAL_WEIGHTS, weighSignals } from '../../models/danger/signals.js';
import { defineScenario, GENERATIONS, recordSeries } from '../scenario.js';
import {
  concludeResponse,
  FITNESS_CHART,
  humoralResponse,
  INFECTION_OUTCOMES,
  INFECTION_UNITS,
  RESPONSE_PARAMS,
} from './infection.js';
import { CITATION } from './virus.js';

const level = (summary: string, value: number) => real({ summary, default: value, min: 0, max: 1e6 });

function weight(output: keyof typeof SIGNAL_WEIGHTS, signal: 0 | 1 | 2) {
  const summary = `weight of the ${['PAMP', 'danger', 'safe'][signal]} signal in the ${output === 'semiMature' ? 'semi-mature' : output} output`;
  return real({ summary, default: SIGNAL_WEIGHTS[output][signal], min: -1000, max: 1000 });
}

const PARAMS = {
  ...RESPONSE_PARAMS,
  pamp: level('PAMP signal at the start', 0),
  danger: level('danger signal at the start', 0),
  safe: level('safe signal at the start', 0),
  pampStep: level('rise of the PAMP signal in a generation', 0.001),
  dangerStep: level('rise of the danger signal in a generation', 0),
  safeStep: level('rise of the safe signal in a generation', 0),
  inflammationLevel: level('PAMP or danger signal above which the tissue is inflamed', 0.5),
  inflammation: level('inflammation multiplies the signals by 1 plus this', 1),
  migrationThreshold: level('costimulation at which a dendritic cell migrates', 10),
  w11: weight('costimulation', 0),
  w12: weight('costimulation', 1),
  w13: weight('costimulation', 2),
  w21: weight('semiMature', 0),
  w22: weight('semiMature', 1),
  w23: weight('semiMature', 2),
  w31: weight('mature', 0),
  w32: weight('mature', 1),
  w33: weight('mature', 2),
};

/** Equation 10, until a cell migrates mature. A semi-mature one raises no alarm, and a fresh cell takes its place. */
function watchTissue(params: Params<typeof PARAMS>) {
  const { series, add } = recordSeries('pamp', 'costimulation', 'semiMature', 'mature');
  let [costimulation, semiMature, mature] = [0, 0, 0];
  let migratedAt: number | null = null;
  for (let generation = 0; generation <= params.generations; generation++) {
    const signals: SignalTriple = [
      params.pamp + generation * params.pampStep,
      params.danger + generation * params.dangerStep,
      params.safe + generation * params.safeStep,
    ];
    if (migratedAt === null) {
      const gain = Math.max(signals[0], signals[1]) > params.inflammationLevel ? 1 + params.inflammation : 1;
      costimulation += gain * weighSignals([params.w11, params.w12, params.w13], signals);
      semiMature += gain * weighSignals([params.w21, params.w22, params.w23], signals);
      mature += gain * weighSignals([params.w31, params.w32, params.w33], signals);
    }
    add(signals[0], costimulation, semiMature, mature);
    if (costimulation < params.migrationThreshold) continue;
    if (mature > semiMature) migratedAt ??= generation;
    else [costimulation, semiMature, mature] = [0, 0, 0];
  }
  return { migratedAt, series };
}

export const whdDanger = defineScenario({
  name: 'whd-danger',
  summary: 'A dendritic cell weighs the signals of an infected tissue and, once mature, calls the B-cells',
  citation: CITATION,
  params: PARAMS,
  charts: [
    FITNESS_CHART,
    {
      title: 'Outputs of the dendritic cell, until it migrates mature',
      ...GENERATIONS,
      y: ['costimulation', 'semiMature', 'mature'],
      names: ['costimulation', 'semi-mature output', 'mature output'],
      yTitle: 'Weighted signals, running total',
      until: 'migratedAt',
    },
  ],
  outcomes: {
    ...INFECTION_OUTCOMES,
    migratedAt: [
      'Time of migration',
      'The generation in which a dendritic cell migrated mature and called the B-cells.',
    ],
  },
  units: { ...INFECTION_UNITS, migratedAt: 'generation' },
  conclude: ([runs]) =>
    `${runs.count('migratedAt') ? `A dendritic cell migrated mature at generation ${runs.text('migratedAt')}` : 'No dendritic cell migrated mature'}. ${concludeResponse(runs)}`,
  run(params, random) {
    const { migratedAt, series: outputs } = watchTissue(params);
    const { outcome, series } = humoralResponse(params, migratedAt, random);
    // A cleared virus sheds no more PAMP.
    if (typeof outcome.clearedAt === 'number') outputs.pamp.fill(0, outcome.clearedAt + 1);
    return { outcome: { ...outcome, migratedAt }, series: { ...series, ...outputs } };
  },
});
