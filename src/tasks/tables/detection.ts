import { gather } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { randomOfSplit } from '../../core/random.js';
import { selectFeatures } from '../../core/table.js';
import { forDetection } from '../../data/tables/detection.js';
import { adoptDetector } from '../../estimators/own-models.js';
import { searches } from '../../estimators/search.js';
import type { TableDetector } from '../../estimators/table-detector.js';
import { detectionEvidence } from '../../evaluation/measures/evidence.js';
import { makeSplit, type Protocol } from '../../evaluation/protocols.js';
import { DETECTION_SHOWN } from '../scoring.js';
import { type Dataset, fitThenPredict, type Task } from '../task.js';
import { describeCells, describeSearch, splitTable, type TableData } from './dataset.js';
import { idleDetectorParams } from './idle-params.js';
import { permutationImportance } from './importance.js';
import { type DescribedTable, loadDescribedTable } from './sources.js';

export const TABLE_DETECTOR_LINE_UP = ['repertoire', 'v-detector', 'rnsa', 'knn', 'isolation-forest'];

const SEARCH_NOTE =
  "A detector's search is scored on the labelled anomalies among its training rows, so it is not trained on normal rows alone.";

export const tableDetection: Task<TableData, TableDetector> = {
  modelKinds: ['table-detector'],
  load: async (spec, protocol, seed) => splitAnomalies(await loadDescribedTable(spec, forDetection), protocol, seed),
  adopt: adoptDetector,

  run(job, model) {
    const { table } = job.data;
    const { train, test } = makeSplit(table, job.split, job.seed);
    const testing = selectFeatures(table, test);
    const [fitted, result] = fitThenPredict(
      () => model.fitRows(table, train, randomOfSplit(job.seed, job.split)),
      (detector) => detector.detect(testing),
    );
    const importance = permutationImportance(
      job,
      testing,
      result.answers,
      { answer: (rows) => fitted.detect(rows), answerAlong: fitted.detectAlong, usedColumns: fitted.usedColumns },
      (answers) => detectionEvidence(gather(table.target.labels, test), answers),
    );
    return {
      ...result,
      ...describeCells(job, fitted),
      ...describeSearch(model, fitted),
      threshold: fitted.threshold,
      importance,
      idle: idleDetectorParams(job.model.given, model),
      notes: searches(model.setup) ? [SEARCH_NOTE] : undefined,
    };
  },
};

/** Label 1 is anomalous, and label 0 normal. */
async function splitAnomalies(table: DescribedTable, protocol: Protocol, seed: number): Promise<Dataset<TableData>> {
  const { name, classes, labels, positive } = forDetection(table).target;
  if (positive === undefined) {
    throw new UserError(
      `${table.name} has ${classes.length} classes. Name the normal one with --negative, or the anomalous with --positive.`,
    );
  }
  const normal = classes.length === 2 ? classes[1 - positive] : `not ${classes[positive]}`;
  const target = {
    name,
    classes: [normal, classes[positive]],
    labels: labels.map((label) => Number(label === positive)),
    positive: 1,
  };
  const dataset = await splitTable({ ...table, target }, protocol, seed, {
    kind: 'table-detector',
    task: 'detection',
    rankings: ['auc'],
    shown: DETECTION_SHOWN,
    lineUp: { models: TABLE_DETECTOR_LINE_UP },
    scoresPerRow: 1,
    evidenceOf: (answers) => detectionEvidence(gather(target.labels, answers.rows), answers),
  });
  dataset.summary.protocol += ', fitted on normal rows';
  return dataset;
}
