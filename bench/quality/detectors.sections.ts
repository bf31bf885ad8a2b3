import { mean, range, sum, variance } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { type Features, selectFeatures } from '../../src/core/table.js';
import type { FittedTableDetector } from '../../src/estimators/table-detector.js';
import { rocAuc } from '../../src/evaluation/ranking.js';
import { isolationForest, knnDetector, repertoireDetector, rnsa, vDetector } from '../../src/models/index.js';
import { oneClassSuite } from '../one-class-suite.js';
import { onReferenceFolds, peerFigures } from '../reference-tables.js';
import { printTable, type Section } from './section.js';

const DETECTORS = [repertoireDetector(), vDetector(), rnsa(), knnDetector(), isolationForest()];
const HEADINGS = DETECTORS.map(({ definition }) => definition.name);

function printWithMeans(columns: string[], rows: [name: string, figures: number[]][]): void {
  const means = rows[0][1].map((_, at) => mean(rows.map(([, figures]) => figures[at]).filter(Number.isFinite)));
  printTable(columns, [...rows.map((row) => row.flat()), ['**mean**', ...means]], 4);
}

async function printSuite(): Promise<void> {
  const aucs: [string, number[]][] = [];
  const falseAlarms: typeof aucs = [];
  for await (const { name, peerAuc, self, test, labels } of oneClassSuite()) {
    const answers = DETECTORS.map((detector) => detector.fit(self).detect(test));
    aucs.push([name, [...answers.map(({ scores }) => rocAuc(scores, labels) ?? Number.NaN), peerAuc]]);
    falseAlarms.push([name, answers.map(({ predicted }) => mean(predicted.filter((_, row) => labels[row] === 0)))]);
  }
  printWithMeans(['AUC', ...HEADINGS, 'isolation-forest (scikit-learn)'], aucs);
  printWithMeans(['False alarms at a target of 0.05', ...HEADINGS], falseAlarms);
}

async function printDefects(): Promise<void> {
  const rows: [string, number[]][] = [];
  for (const { name } of peerFigures('defects', 'random-forest')) {
    const aucs = [];
    for (const detector of DETECTORS) aucs.push((await onReferenceFolds(detector, 'defects', name)).auc);
    rows.push([name, aucs]);
  }
  printWithMeans(['AUC', ...HEADINGS], rows);
}

/** Gives a wrong value, from the right one and the column's training values. */
type Corruption = (value: number, column: Float64Array, random: Random) => number;

const CORRUPTIONS: Record<string, Corruption> = {
  'Moved by four deviations': (value, column, random) => value + random.pick([-4, 4]) * Math.sqrt(variance(column)),
  'Drawn evenly from its range': (_, column, random) => random.between(Math.min(...column), Math.max(...column)),
  "Another row's value": (_, column, random) => random.pick(column),
};
const CORRUPTED_ROWS = 150;

/** Of the rows that a corruption turns into alarms, whether the first reason is the corrupted column. */
function namings(model: FittedTableDetector, self: Features, sound: Features, corrupt: Corruption): number[] {
  const { columns, rows } = sound;
  const random = new Random(1);
  const values = sound.values.slice();
  const wrong = range(rows).map(() => random.integer(columns.length));
  for (const [row, column] of wrong.entries()) {
    const known = Float64Array.from(range(self.rows), (other) => self.values[other * columns.length + column]);
    values[row * columns.length + column] = corrupt(values[row * columns.length + column], known, random);
  }
  const corrupted = { columns, rows, values };
  const { predicted } = model.detect(corrupted);
  const alarms = range(rows).filter((row) => predicted[row] === 1);
  return model
    .reasonsForFeatures(selectFeatures(corrupted, alarms), () => '')
    .map(([first], place) => Number(first?.column === columns[wrong[alarms[place]]].name));
}

async function printExplanations(): Promise<void> {
  const tables: [string, number[][]][] = [];
  for await (const { name, self, test, labels } of oneClassSuite()) {
    const model = repertoireDetector().fit(self);
    const normal = range(test.rows).filter((row) => labels[row] === 0);
    const drawn = selectFeatures(test, new Random(1).shuffle(normal).subarray(0, CORRUPTED_ROWS));
    const { predicted } = model.detect(drawn);
    const sound = selectFeatures(
      drawn,
      range(drawn.rows).filter((row) => predicted[row] === 0),
    );
    tables.push([name, Object.values(CORRUPTIONS).map((corrupt) => namings(model, self, sound, corrupt))]);
  }
  const pooled = Object.keys(CORRUPTIONS).map((_, at) => tables.flatMap(([, hits]) => hits[at]));
  printTable(
    ['Alarms that name the corrupted column first', ...Object.keys(CORRUPTIONS)],
    [...tables, ['**all**', pooled] as const].map(([name, hits]) => [
      name,
      ...hits.map((own) => `${sum(own)} of ${own.length}`),
    ]),
  );
}

export const sections: Section[] = [
  { name: 'detectors/suite', page: 'docs/detectors.md', measure: printSuite },
  { name: 'detectors/defects', page: 'docs/detectors.md', measure: printDefects },
  { name: 'detectors/explanations', page: 'docs/detectors.md', measure: printExplanations },
];
