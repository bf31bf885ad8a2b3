/** Every model in the registry, at its defaults, on each shape of input that it reads. */
import { MODELS } from '../../dist/models/registry.js';
import { streamFile } from '../inputs/stream-files.js';
import type { StreamShape } from '../inputs/streams.js';
import { tableFile } from '../inputs/table-files.js';
import type { TableShape } from '../inputs/tables.js';
import { traceFile } from '../inputs/trace-files.js';
import type { TraceShape } from '../inputs/traces.js';
import { command, probe } from '../run/ours.js';
import { CAP, type ScalingCell, scalingTable } from './scaling.js';

const TABLES: Record<string, TableShape> = {
  narrow: { rows: 1000, width: 4, classes: 2 },
  wide: { rows: 100, width: 500, classes: 2 },
  nominal: { rows: 1000, width: 20, classes: 2, nominal: true },
  'many classes': { rows: 1000, width: 20, classes: 50 },
};

const TRACES: Record<string, { size: number; shape(size: number): TraceShape }> = {
  'many traces': { size: 300, shape: (traces) => ({ traces, length: 100 }) },
  'long traces': { size: 3000, shape: (length) => ({ traces: 10, length }) },
};

const STREAMS: Record<string, StreamShape> = {
  bits: { kind: 'bits', events: 3000, width: 32 },
  narrow: { kind: 'numbers', events: 3000, width: 4 },
  wide: { kind: 'numbers', events: 300, width: 500 },
  text: { kind: 'text', events: 1000, width: 40 },
};

const throughCli = (model: string, args: (string | number)[]) =>
  command([...args, '-m', model, '--jobs', 1], { cap: CAP });

function tableCells(kind: 'classifier' | 'table-detector', model: string): ScalingCell[] {
  const shapes = Object.entries(TABLES).filter(([, { classes }]) => kind === 'classifier' || classes === 2);
  const verb = kind === 'classifier' ? 'compare' : 'detect';
  return [
    ...shapes.map(([column, shape]) => ({
      row: model,
      column,
      size: shape.rows,
      measure: (rows: number) =>
        probe('syntheticTable', { kind, model, shape: { ...shape, rows }, testRows: rows / 5 }, CAP),
    })),
    {
      row: model,
      column: 'command line',
      size: TABLES.narrow.rows,
      measure: async (rows) => throughCli(model, [verb, await tableFile({ ...TABLES.narrow, rows }), '--holdout', 0.2]),
    },
  ];
}

function traceCells(model: string): ScalingCell[] {
  const { size, shape } = TRACES['many traces'];
  return [
    ...Object.entries(TRACES).map(([column, input]) => ({
      row: model,
      column,
      size: input.size,
      measure: (amount: number) => probe('syntheticTraces', { model, shape: input.shape(amount) }, CAP),
    })),
    {
      row: model,
      column: 'command line',
      size,
      async measure(traces) {
        const self = await traceFile(shape(traces), 'self');
        const normal = await traceFile(shape(traces / 2), 'normal');
        const anomalous = await traceFile(shape(traces / 2), 'anomalous');
        return throughCli(model, ['detect', '--self', self, '--normal', normal, '--anomalous', anomalous]);
      },
    },
  ];
}

function streamCells(model: string, reads: readonly string[]): ScalingCell[] {
  const shapes = Object.entries(STREAMS).filter(([, { kind }]) => reads.includes(kind));
  const [[, first]] = shapes;
  return [
    ...shapes.map(([column, shape]) => ({
      row: model,
      column,
      size: shape.events,
      measure: (events: number) => probe('syntheticStream', { model, shape: { ...shape, events } }, CAP),
    })),
    {
      row: model,
      column: 'command line',
      size: first.events,
      measure: async (events) => throughCli(model, ['stream', await streamFile({ ...first, events })]),
    },
  ];
}

const namesOf = (wanted: string): string[] =>
  MODELS.filter(({ kind }) => kind === wanted).map(({ definition }) => definition.name);

export const MODEL_TABLES = [
  scalingTable(
    {
      section: 'classifiers',
      title: 'Classifiers',
      subject: 'Model',
      note: 'Fitting, and predicting a fifth as many rows. Narrow is 10,000 x 4, wide 1,000 x 500, nominal 10,000 x 20, and many classes 10,000 x 20 with 50 classes. The command line compares on the narrow table with a 20% holdout.',
    },
    namesOf('classifier').flatMap((model) => tableCells('classifier', model)),
  ),
  scalingTable(
    {
      section: 'table-detectors',
      title: 'Table detectors',
      subject: 'Model',
      note: 'The same tables, fitted on the commoner class, with the calibration of the threshold.',
    },
    namesOf('table-detector').flatMap((model) => tableCells('table-detector', model)),
  ),
  scalingTable(
    {
      section: 'trace-detectors',
      title: 'Trace detectors',
      subject: 'Model',
      note: 'Fitting and calibrating on 300,000 calls, and scoring as many: 3,000 traces of 100 calls (also for the command line), or 10 of 30,000.',
    },
    namesOf('trace-detector').flatMap(traceCells),
  ),
  scalingTable(
    {
      section: 'stream-learners',
      title: 'Stream learners',
      subject: 'Model',
      note: "30,000 events of 32 bits or of 4 numbers, 3,000 of 500 numbers, or 10,000 of 40 words. The command line reads the model's first stream from CSV.",
    },
    MODELS.flatMap((model) =>
      model.kind === 'stream-learner' ? streamCells(model.definition.name, model.definition.reads) : [],
    ),
  ),
];
