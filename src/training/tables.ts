import { range } from '../core/arrays.js';
import type { Features } from '../core/table.js';
import { forDetection } from '../data/tables/detection.js';
import { describeTable, loadFeatures, loadTable } from '../data/tables/load.js';
import type { Classifier } from '../estimators/classifier.js';
import type { FittedClassifier } from '../estimators/fitted-classifier.js';
import { type FittedTableDetector, normalRows, type TableDetector } from '../estimators/table-detector.js';
import { rowsInWindow } from '../evaluation/splits.js';
import { lineUpOf, widthNotes } from '../tasks/tables/classification.js';
import type { TableData } from '../tasks/tables/dataset.js';
import { TABLE_DETECTOR_LINE_UP } from '../tasks/tables/detection.js';
import { tableSourceOf } from '../tasks/tables/sources.js';
import type { JobData } from '../tasks/task.js';
import { predictTable } from './table-prediction.js';
import type { Trainer } from './trainer.js';

const tryOut = (model: FittedClassifier | FittedTableDetector) => void model.score([model.columns.map(() => null)]);

const trainingRows = (table: Features): Int32Array => rowsInWindow(table, range(table.rows));

export const classifierTrainer: Trainer<TableData, Classifier, FittedClassifier> = {
  async load(spec) {
    const { source, options } = tableSourceOf(spec);
    const table = await loadTable(source, options);
    return {
      data: { kind: 'classifier', size: table.values.length, table },
      notes: [describeTable(table), ...table.notes, ...widthNotes(table), ...table.cautions],
      // A saved model sees only the features.
      lineUp: lineUpOf({ ...table, effort: undefined }, table.target.labels),
    };
  },
  fit: ({ table }, model, random, sharing) => model.fitRows({ ...table, sharing }, trainingRows(table), random),
  notesOn: () => [],
  tryOut,
  predict: predictTable,
};

type DetectorData = JobData & { table: Features };

export const detectorTrainer: Trainer<DetectorData, TableDetector, FittedTableDetector> = {
  async load(spec) {
    const { source, options } = tableSourceOf(spec);
    const table = forDetection(await loadFeatures(source, options));
    const normal = normalRows(table, trainingRows(table));
    return {
      data: { kind: 'table-detector', table },
      notes: [describeTable(table), ...table.notes, ...table.cautions, `Training on ${normal.length} rows as normal.`],
      lineUp: { models: TABLE_DETECTOR_LINE_UP },
    };
  },
  fit: ({ table }, model, random) => model.fitRows(table, trainingRows(table), random),
  notesOn: () => [],
  tryOut,
  predict: predictTable,
};
