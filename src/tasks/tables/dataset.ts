/** What classification and table detection share. */

import { gather, range } from '../../core/arrays.js';
import type { ModelKind } from '../../core/definitions.js';
import { UnsuitableData, UserError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import type { DatasetSummary } from '../../core/study.js';
import { selectFeatures } from '../../core/table.js';
import type { Classifier } from '../../estimators/classifier.js';
import type { FittedClassifier } from '../../estimators/fitted-classifier.js';
import { searches } from '../../estimators/search.js';
import { checkHasAnomalies, normalRows, type TableDetector } from '../../estimators/table-detector.js';
import type { FittedTableModel, TableSnapshot } from '../../estimators/table-model.js';
import { MAPPED_POINTS, mapCells } from '../../evaluation/cell-map.js';
import { countCopiedRows } from '../../evaluation/copies.js';
import { focusOf } from '../../evaluation/measures/evidence.js';
import type { Evidence } from '../../evaluation/measures/measure.js';
import { makeSplit, planSplits, type SplittableTable, TRAINING_ONLY } from '../../evaluation/protocols.js';
import type { Split } from '../../evaluation/splits.js';
import { fingerprintOf } from '../../evaluation/statistics/fingerprint.js';
import { numberTestSets } from '../../evaluation/statistics/test-sets.js';
import { checkTuneMeasure, findTuneMeasure } from '../../evaluation/tuning.js';
import { checkPreparedSize } from '../../preprocess/prepared-size.js';
import { scorePredictions } from '../scoring.js';
import type { ProtocolSpec } from '../spec.js';
import type { Dataset, GroundTruth, Job, JobData, JobResult } from '../task.js';
import type { DescribedTable } from './sources.js';

export interface TableData extends JobData {
  table: SplittableTable;
}

/** What a task adds to a table to make it a data set. */
interface TableWork
  extends Pick<GroundTruth, 'evidenceOf' | 'scoresPerRow'>,
    Pick<Dataset, 'lineUp' | 'rankings'>,
    Pick<DatasetSummary, 'task' | 'shown'> {
  kind: ModelKind;
}

const SPLITS_CHECKED = 10;

export async function splitTable(
  { name, description, notes, cautions, profile, listed, ...table }: DescribedTable,
  protocol: ProtocolSpec,
  seed: number,
  { kind, lineUp, rankings, evidenceOf, scoresPerRow, task, shown }: TableWork,
): Promise<Dataset<TableData>> {
  const { columns, rows, values, target, groups, times, timing, effort, folds } = table;
  if (target.classes.length < 2) throw new UnsuitableData(`Every row of ${name} has the same class.`);
  const [other] = Object.entries(protocol).find(([, value]) => value !== undefined) ?? [];
  if (listed && other) throw new UserError(`The folds file lists every split, so ${other} does not apply.`);
  const plan = listed ?? (await planSplits(table, protocol));
  const sample = plan.recipes.filter(({ repeat }) => repeat === plan.recipes[0].repeat).slice(0, SPLITS_CHECKED);
  const splits = sample.map((recipe) => makeSplit(table, recipe, seed));
  const [tested, trained] = (['test', 'train'] as const).map((side) =>
    splits.reduce((count, split) => count + split[side].length, 0),
  );
  const copies = countCopiedRows(table, splits);
  const copiesNote = `${copies} of ${tested} test rows have the same features as a training row, which inflates the scores of models that memorise.`;
  const truth: GroundTruth = {
    ...target,
    focus: focusOf(target),
    testRows: (split) => makeSplit(table, split, seed).test,
    splitOf: (split) => makeSplit(table, split, seed),
    parts: table.parts,
    evidenceOf,
    scoresPerRow,
    ids: table.ids,
    rowNumbers: table.sourceRows?.map((row) => row + 1),
  };
  const mayRetest = !plan.poolsPredictions && (listed !== undefined || (protocol.repeats ?? 1) > 1);
  const testSets = mayRetest ? numberTestSets(plan.recipes, truth.testRows) : undefined;
  const scoring = scorePredictions(truth, plan.recipes, plan.poolsPredictions);
  return {
    data: { kind, size: values.length, table: { columns, rows, values, target, groups, times, timing, effort, folds } },
    splits: plan.recipes,
    valueCount: values.length,
    admit: admitterOf(table, splits, scoring.blankEvidence),
    lineUp,
    rankings,
    importance: plan.poolsPredictions
      ? { objection: 'its test sets are too small to shuffle a column in. Use folds' }
      : { columns: columns.map((column) => column.name) },
    ...scoring,
    summary: {
      name,
      description,
      protocol: plan.description,
      variesTestData: !plan.poolsPredictions && new Set(testSets ?? plan.recipes.keys()).size > 1,
      ...(testSets && { testSets }),
      testTrainRatio: tested / trained,
      fingerprint: fingerprintOf(
        table,
        range(rows).filter((row) => folds?.[row] !== TRAINING_ONLY),
      ),
      notes: [...notes, ...plan.notes, ...(copies > 0 ? [copiesNote] : [])],
      cautions,
      ...(profile && { profile }),
      task,
      rankBy: rankings[0],
      shown,
      ...(protocol.across && { across: protocol.across }),
    },
  };
}

/** Checks only the split with the most training rows, which is the worst case. */
function admitterOf(table: SplittableTable, splits: Split[], evidence: Evidence): Dataset['admit'] {
  const largest = splits.reduce((a, b) => (b.train.length > a.train.length ? b : a));
  return (model) => {
    if (!('setup' in model)) return;
    const { definition, params } = model;
    checkPreparedSize(table, largest, definition.space, params);
    if (!searches(model.setup)) return;
    if (params.tuneMetric !== 'auto')
      checkTuneMeasure(definition.name, findTuneMeasure(definition.name, params.tuneMetric), evidence);
    if (model.kind === 'table-detector')
      checkHasAnomalies(definition.name, largest.train.length - normalRows(table, largest.train).length);
  };
}

export function describeSearch(
  { setup }: Classifier | TableDetector,
  { params, trials }: Pick<FittedClassifier, 'params' | 'trials'>,
): Pick<JobResult, 'tuned' | 'trials'> {
  const chosen = Object.keys(params).filter((key) => Object.hasOwn(setup.space, key));
  return { trials, tuned: searches(setup) ? Object.fromEntries(chosen.map((key) => [key, params[key]])) : undefined };
}

export function describeCells(
  { data: { table }, seed, mapsCells }: Job<TableData>,
  fitted: FittedTableModel<TableSnapshot>,
): Pick<JobResult, 'cells' | 'cellMap'> {
  const cells = mapsCells ? fitted.cells : undefined;
  if (!cells) return { cells: fitted.cellCount };
  const random = new Random(seed, 'map');
  const rows = random.sample(table.rows, MAPPED_POINTS);
  const matrix = fitted.matrixOf(selectFeatures(table, rows));
  return { cells: cells.count, cellMap: mapCells(matrix, gather(table.target.labels, rows), cells, random) };
}
