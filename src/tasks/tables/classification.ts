import { countEach } from '../../core/arrays.js';
import { randomOfSplit } from '../../core/random.js';
import { findSizeColumn, type LabelledFeatures, selectFeatures, type Target } from '../../core/table.js';
import { namesDefects } from '../../data/tables/roles/names.js';
import type { Classifier } from '../../estimators/classifier.js';
import { adoptClassifier } from '../../estimators/own-models.js';
import { hasRareClass } from '../../evaluation/confusion.js';
import { evidenceOfRows, tableEvidence } from '../../evaluation/measures/evidence.js';
import { makeSplit, type Protocol, type SplittableTable, TRAINING_ONLY } from '../../evaluation/protocols.js';
import { isTooWide } from '../../preprocess/steps/useful-columns.js';
import { type Dataset, fitThenPredict, type LineUp, type Task } from '../task.js';
import { describeCells, describeSearch, splitTable, type TableData } from './dataset.js';
import { idleClassifierParams } from './idle-params.js';
import { permutationImportance } from './importance.js';
import { type DescribedTable, loadDescribedTable } from './sources.js';

const IMMUNE_MODELS = ['repertoire', 'airs2', 'clonalg', 'csca', 'immunos99', 'ainet', 'nsa'];
const BASELINES = ['gradient-boosting', 'random-forest', 'logistic', 'knn', 'naive-bayes', 'majority'];
export const CLASSIFIER_LINE_UP = [...IMMUNE_MODELS, ...BASELINES];
const SHOWN = ['accuracy', 'precision', 'recall', 'mcc', 'auc'];
const SHOWN_WITH_EFFORT = ['accuracy', 'mcc', 'auc', 'popt', 'recallAt20', 'ifa'];

export const classification: Task<TableData, Classifier> = {
  modelKinds: ['classifier'],
  load: async (spec, protocol, seed) => splitClasses(await loadDescribedTable(spec), protocol, seed),
  adopt: adoptClassifier,

  run(job, model) {
    const { table } = job.data;
    const effortOnly = model.definition.ranksByEffort ? hiddenEffortOf(table) : undefined;
    const { train, test } = makeSplit(table, job.split, job.seed);
    const testing = selectFeatures(table, test);
    const [fitted, result] = fitThenPredict(
      () => model.fitRows(effortOnly ?? table, train, randomOfSplit(job.seed, job.split)),
      (classifier) => classifier.answer(effortOnly ? selectFeatures(effortOnly, test) : testing),
    );
    return {
      ...result,
      ...describeCells(job, fitted),
      ...describeSearch(model, fitted),
      threshold: fitted.snapshot.threshold,
      importance: permutationImportance(
        job,
        testing,
        result.answers,
        {
          answer: (rows) => fitted.answer(rows),
          answerAlong: fitted.answerAlong,
          usedColumns: effortOnly ? new Set() : fitted.usedColumns,
        },
        evidenceOfRows(table, test),
      ),
      idle: idleClassifierParams(job.model.given, model, table.target.classes.length, result.answers),
    };
  },
};

/** The table with its effort as the only feature, if some of that effort is in no feature. */
function hiddenEffortOf(table: LabelledFeatures): LabelledFeatures | undefined {
  if (!table.effort || table.columns.some((column) => 'isSize' in column)) return undefined;
  return { ...table, columns: [{ name: 'effort', type: 'numeric', isSize: true }], values: table.effort };
}

const isRare = (labels: Int32Array, { classes }: Target): boolean => hasRareClass(countEach(labels, classes.length));

/** It depends only on the training rows, so that `train` and a comparison with a test table agree. */
export function lineUpOf({ columns, effort, target }: SplittableTable, trainingLabels: Int32Array): LineUp {
  const hasSize = target.classes.length === 2 && (effort || findSizeColumn(columns) >= 0);
  return {
    models: [...CLASSIFIER_LINE_UP, ...(hasSize ? ['size'] : [])],
    ...(isRare(trainingLabels, target) && {
      params: { threshold: 'mcc' },
      note: 'One class is rare, so the default models have threshold=mcc.',
      noteOnNamed: (model: string) =>
        'One class is rare. The default models would have their thresholds tuned for it, but those that you name do not. ' +
        `To tune them, add threshold=mcc to each, as in -m ${model}:threshold=mcc.`,
    }),
  };
}

export const widthNotes = ({ rows, columns }: SplittableTable): string[] =>
  isTooWide(rows, columns.length)
    ? [
        'By default a model keeps only the columns that depend most on the class in its training rows. keepColumns=all keeps them all.',
      ]
    : [];

function effortNotes({ columns, effort, target: { name, classes, positive = 1 } }: SplittableTable): string[] {
  const isOfDefects = classes.length === 2 && [name, classes[positive]].some(namesDefects);
  return isOfDefects && !effort && findSizeColumn(columns) < 0
    ? ['It has no size column, so effort (popt, recallAt20, ifa) is not measured. Name one with --effort.']
    : [];
}

function splitClasses(table: DescribedTable, protocol: Protocol, seed: number): Promise<Dataset<TableData>> {
  const { target, folds } = table;
  const [neverTested, tested] = [true, false].map((side) =>
    target.labels.filter((_, row) => (folds?.[row] === TRAINING_ONLY) === side),
  );
  const hasOneTestSet = neverTested.length > 0 && new Set(folds).size === 2;
  // A class may be rare only in the release that is tested, or only in the one that is learned from.
  const hasRare = isRare(neverTested, target) || isRare(tested, target);
  const asksEffort =
    target.classes.length === 2 && (table.effort || table.columns.some((column) => 'isSize' in column));
  return splitTable(
    { ...table, notes: [...table.notes, ...widthNotes(table), ...effortNotes(table)] },
    protocol,
    seed,
    {
      kind: 'classifier',
      task: 'classification',
      rankings: hasRare ? ['mcc'] : ['accuracy', 'mcc'],
      shown: asksEffort ? SHOWN_WITH_EFFORT : SHOWN,
      lineUp: lineUpOf(table, hasOneTestSet ? neverTested : target.labels),
      scoresPerRow: target.classes.length,
      evidenceOf: (answers) => tableEvidence(table, answers),
    },
  );
}
