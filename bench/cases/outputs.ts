/** Every scenario in the catalog, and every form of report. */
import { SCENARIOS } from '../../dist/simulation/catalog.js';
import { tableFile } from '../inputs/table-files.js';
import type { ReportFormat } from '../probes/studies.js';
import { command, prepareWith, probe } from '../run/ours.js';
import { prepared } from '../run/scratch.js';
import { CAP, type ScalingCell, scalingTable } from './scaling.js';

/** A sweep only repeats the run that is timed. */
const SETTINGS: Record<string, string> = { 'gene-libraries': ':sweep=none' };

export const SIMULATION_TABLE = scalingTable(
  {
    section: 'simulations',
    title: 'Simulations',
    subject: 'Scenario',
    note: 'Ten runs, at the defaults unless stated.',
  },
  SCENARIOS.map(({ name }) => name + (SETTINGS[name] ?? '')).flatMap((row): ScalingCell[] => [
    { row, column: 'library', size: 1, measure: (runs) => probe('simulation', { scenario: row, runs }, CAP) },
    {
      row,
      column: 'command line',
      size: 1,
      measure: (runs) => command(['simulate', row, '--runs', runs], { cap: CAP }),
    },
  ]),
);

const FORMATS: ReportFormat[] = ['table', 'json', 'csv', 'md', 'latex', 'html'];
const MODELS = ['knn', 'naive-bayes', 'immunos2', 'majority'];
const SCENARIO = 'whd-humoral';

const tables = (count: number): Promise<string[]> =>
  Promise.all(
    Array.from({ length: count }, (_, at) => tableFile({ rows: 100, width: 4, classes: 2, sample: `s${at}` })),
  );

async function rebuild(name: string, words: (string | number)[]) {
  const folder = await prepared(name, (path) => prepareWith([...words, '--out', path]));
  return command(['report', folder], { cap: CAP });
}

export const REPORT_TABLE = scalingTable(
  {
    section: 'reports',
    title: 'Reports',
    subject: 'Report',
    note: 'A study of 4 models on 10 data sets, with its statistics, or 100 runs of whd-humoral. html is all that --out writes; the command is report.',
  },
  [
    ...FORMATS.map((format) => ({
      row: `study as ${format}`,
      column: 'library',
      size: 1,
      async measure(count: number) {
        const experiment = { comparisons: [{ datasets: await tables(count), models: MODELS }] };
        return probe('studyReport', { experiment, format }, CAP);
      },
    })),
    {
      row: 'study as html',
      column: 'command line',
      size: 1,
      measure: async (count) =>
        rebuild(`study-${count}`, ['compare', ...(await tables(count)), ...MODELS.flatMap((model) => ['-m', model])]),
    },
    {
      row: 'simulation as html',
      column: 'library',
      size: 10,
      measure: (runs) => probe('simulationReport', { scenario: SCENARIO, runs }, CAP),
    },
    {
      row: 'simulation as html',
      column: 'command line',
      size: 10,
      measure: (runs) => rebuild(`simulation-${runs}`, ['simulate', SCENARIO, '--runs', runs]),
    },
  ],
);
