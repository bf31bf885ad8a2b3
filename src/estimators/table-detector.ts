import { gather, range } from '../core/arrays.js';
import type { Cells, Learned, TableDetectorDefinition } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { type FeatureMatrix, type Scaling, selectMatrix } from '../core/matrix.js';
import { type ParamSchema, type Params, type ParamValues, withCommonParams } from '../core/params.js';
import type { AlongPaths } from '../core/paths.js';
import type { Random } from '../core/random.js';
import { type Features, selectFeatures, type Target } from '../core/table.js';
import { forDetection } from '../data/tables/detection.js';
import { groupCopiedRows } from '../evaluation/copies.js';
import { DETECTION_CLASSES, detectionEvidence } from '../evaluation/measures/evidence.js';
import { type Classified, type ClassifySplit, splitRows } from '../evaluation/out-of-fold.js';
import type { Contrast } from '../evaluation/shapley.js';
import { allowsShortcuts } from '../evaluation/splits.js';
import { falseAlarmRateParam, falseAlarmThreshold, scoreNormalOutOfFold } from '../evaluation/thresholds.js';
import {
  bestCandidate,
  findTuneMeasure,
  innerFoldCount,
  type TuningParams,
  tuningParams,
} from '../evaluation/tuning.js';
import { fitPreprocessing, type StepSchema, stepParams } from '../preprocess/preprocessing.js';
import { neutralOrder } from '../preprocess/row-order.js';
import { type Rows, type TrainingRow, toFeatures, toTrainingFeatures, withGrouping } from '../preprocess/rows.js';
import type { Factory, GivenParams } from './factory.js';
import { randomOfFit } from './fit-options.js';
import { type Searchable, type Setup, searchCandidates, setUpSearch } from './search.js';
import { FittedTableModel, scaleParam, type TableFitOptions, type TableSnapshot } from './table-model.js';
import { sampleEachClass, withTypicalRows } from './typical-rows.js';

export interface TableDetectorSnapshot<State = unknown> extends TableSnapshot<State> {
  kind: 'table-detector';
  threshold: number;
}

export class FittedTableDetector<Own extends Learned = Learned> extends FittedTableModel<
  TableDetectorSnapshot<Own['state']>,
  Own
> {
  readonly kind = 'table-detector' as const;

  /** A score above this is an alarm. */
  get threshold(): number {
    return this.snapshot.threshold;
  }

  /** One score a row; higher is more anomalous. */
  score(rows: Rows): number[] {
    return Array.from(this.scoreFeatures(toFeatures(rows, this.columns)));
  }

  /** True for each anomalous row. */
  predict(rows: Rows): boolean[] {
    return this.score(rows).map((score) => score > this.threshold);
  }

  /** @internal Scores rows that already have this model's columns; 1 predicts an anomaly. */
  detect(features: Features, scores = this.scoreFeatures(features)): Classified {
    return this.conclude(scores);
  }

  /** @internal As `detect` for the stops of paths, if the algorithm can update its scores. */
  get detectAlong(): AlongPaths<Classified> | undefined {
    const { scoreAlong } = this;
    return scoreAlong && ((...paths) => scoreAlong(...paths).map((scores) => this.conclude(scores)));
  }

  private conclude(scores: Float64Array): Classified {
    const predicted = new Int32Array(scores.length);
    for (let row = 0; row < scores.length; row++) predicted[row] = scores[row] > this.snapshot.threshold ? 1 : 0;
    return { scores, predicted };
  }

  /** @internal */
  protected contrast(_: Features, scores: Float64Array): { contrasts: Contrast[] } {
    const [baseline] = this.snapshot.typicalRows;
    return {
      contrasts: Array.from(scores, (figure): Contrast => ({ baseline, figure, read: (own, row) => own[row] })),
    };
  }
}

/** Those of a table's `rows` that are not labelled anomalous. */
export function normalRows(table: Features & { target?: Target }, rows = range(table.rows)): Int32Array {
  const { target } = forDetection(table);
  if (!target || target.classes.length === 1) return rows;
  if (target.positive === undefined) {
    throw new UserError(
      `Name the normal class with --negative or the anomalous with --positive, or take every row for normal with --ignore ${target.name}.`,
    );
  }
  const normal = rows.filter((row) => target.labels[row] !== target.positive);
  if (normal.length === 0) throw new UserError('The training rows hold no normal one.');
  return normal;
}

export type CommonDetectorParams = Partial<Params<StepSchema>> &
  TuningParams & { scale: Scaling; falseAlarmRate: number };

type DetectorParams = ParamValues & CommonDetectorParams;

/** Refuses a detector's search where the training rows give it no anomaly to be scored on. */
export function checkHasAnomalies(model: string, anomalies: number): void {
  if (anomalies > 0) return;
  throw new UserError(
    `${model}: a search is scored on labelled anomalies among the training rows, and there are none. ` +
      'Use folds of a labelled table, or set each parameter to one value.',
  );
}

/** A detector with its parameters checked, ready to fit. */
export class TableDetector<Own extends Learned = Learned> {
  readonly kind = 'table-detector' as const;

  constructor(
    readonly definition: TableDetectorDefinition,
    /** @internal */
    readonly setup: Setup<DetectorParams>,
  ) {}

  /** Every parameter, defaults included. One that will be searched shows its values, as in `1/3/5` or `1..15`. */
  get params(): DetectorParams {
    return this.setup.params;
  }

  /**
   * Fits on normal rows alone. Of a labelled table, it takes those outside the positive class, and a search is scored on
   * the others.
   * @example vDetector({ falseAlarmRate: 0.01 }).fit(normalRows).predict([[9, 9]]); // [true]
   */
  fit<Plain extends TrainingRow<Plain>>(rows: Rows<Plain>, options: TableFitOptions = {}): FittedTableDetector<Own> {
    const random = randomOfFit(options, ['groups', 'times']);
    const table = withGrouping(toTrainingFeatures(rows), options);
    return this.fitRows(table, range(table.rows), random);
  }

  /** @internal Fits on the normal ones among some rows of a table, and learns nothing from the other rows. */
  fitRows(table: Features & { target?: Target }, train: Int32Array, random: Random): FittedTableDetector<Own> {
    const normal = normalRows(table, train);
    const tuning = random.fork('tune');
    const candidates = searchCandidates(this.definition, this.setup, tuning);
    const { params, trials } =
      candidates.length > 1
        ? this.search(candidates, table, train, normal, tuning)
        : { params: candidates[0], trials: 1 };
    return new FittedTableDetector(this.definition, this.fitNormal(params, table, normal, random), trials);
  }

  /** Each inner fold fits on its normal training rows, and is scored on its held-out rows of both kinds. */
  private search(candidates: DetectorParams[], table: Features, train: Int32Array, normal: Int32Array, random: Random) {
    const { definition, params } = this;
    checkHasAnomalies(definition.name, train.length - normal.length);
    const labels = new Int32Array(table.rows).fill(1);
    for (const row of normal) labels[row] = 0;
    const rows = neutralOrder(table, random.fork('order'), labels, train);
    const data = groupCopiedRows({ ...table, target: { name: '', classes: DETECTION_CLASSES, labels } }, rows);
    const splits = splitRows(data, rows, innerFoldCount(params, 'search', rows.length), random)
      .map((split) => ({ ...split, train: split.train.filter((row) => labels[row] === 0) }))
      .filter((split) => split.train.length > 0);
    if (splits.length === 0) return { params: candidates[0], trials: 1 };
    const fits = candidates.map(
      (one): ClassifySplit =>
        (split, foldRandom) =>
          this.restore(this.fitNormal(one, table, split.train, foldRandom)).detect(selectFeatures(table, split.test)),
    );
    const measure = findTuneMeasure(definition.name, params.tuneMetric === 'auto' ? 'auc' : params.tuneMetric);
    const best = bestCandidate(
      {
        model: definition.name,
        labels,
        splits,
        measure,
        evidenceOf: (answers) => detectionEvidence(gather(labels, answers.rows), answers),
      },
      fits,
      random,
    );
    return { params: candidates[best], trials: candidates.length };
  }

  private fitNormal(
    params: DetectorParams,
    table: Features,
    normal: Int32Array,
    random: Random,
  ): TableDetectorSnapshot {
    const { definition } = this;
    const order = neutralOrder(table, random.fork('order'), undefined, normal);
    const settings = { ...params, ...definition.space, scale: params.scale };
    const { preprocessing, matrix: self } = fitPreprocessing(groupCopiedRows(table, order), settings, order);
    const { state, scores } =
      definition.fitHoldingOut && allowsShortcuts(self)
        ? definition.fitHoldingOut(self, params, random.fork('fit'))
        : this.crossFit(params, self, random);
    const snapshot = {
      kind: 'table-detector' as const,
      name: definition.name,
      params,
      columns: table.columns,
      preprocessing,
      state,
      threshold: falseAlarmThreshold(scores, params.falseAlarmRate, self.groups),
    };
    return withTypicalRows(snapshot, table, sampleEachClass(order));
  }

  /** @internal */
  restore(snapshot: TableDetectorSnapshot): FittedTableDetector {
    return new FittedTableDetector(this.definition, snapshot);
  }

  private crossFit(
    params: DetectorParams,
    self: FeatureMatrix,
    random: Random,
  ): { state: unknown; scores: Float64Array } {
    const { definition } = this;
    const scores = scoreNormalOutOfFold(self, random.fork('calibrate'), ({ train, test }, foldRandom) =>
      definition.scorer(definition.fit(selectMatrix(self, train), params, foldRandom))(selectMatrix(self, test)),
    );
    return { state: definition.fit(self, params, random.fork('fit')), scores };
  }
}

export type TableDetectorFactory<Given = GivenParams, Own extends Learned = Learned> = Factory<
  TableDetector<Own>,
  Given
>;

type AllParams<Schema extends ParamSchema> = Params<Schema> & CommonDetectorParams;

/** Wraps a one-class algorithm in parameter checks, preprocessing and threshold calibration. */
export function defineTableDetector<Schema extends ParamSchema, State, OwnCells extends Cells | undefined = undefined>(
  algorithm: TableDetectorDefinition<Schema, State> & { cells?(state: State): OwnCells },
): TableDetectorFactory<Searchable<AllParams<Schema>>, Learned<State, OwnCells, AllParams<Schema>>> {
  const params = withCommonParams(algorithm, {
    scale: scaleParam(algorithm.space),
    ...stepParams(false),
    falseAlarmRate: falseAlarmRateParam,
    ...tuningParams,
    tuneFolds: { ...tuningParams.tuneFolds, summary: 'inner folds of a search; auto is 5, or 3 on 2,000 rows or more' },
  });
  const definition = { ...algorithm, params } as TableDetectorDefinition;
  return Object.assign(
    (given: GivenParams = {}) =>
      new TableDetector<Learned<State, OwnCells, AllParams<Schema>>>(
        definition,
        setUpSearch<DetectorParams>(definition, given),
      ),
    {
      kind: 'table-detector' as const,
      definition,
      restore: (snapshot: TableDetectorSnapshot) => new FittedTableDetector(definition, snapshot),
    },
  );
}
