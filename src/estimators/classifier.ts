import { gather, range } from '../core/arrays.js';
import type { Cells, ClassifierDefinition, Learned, ModelDefinition } from '../core/definitions.js';
import { type ParamSchema, type Params, withCommonParams } from '../core/params.js';
import type { Random } from '../core/random.js';
import type { Column, LabelledFeatures } from '../core/table.js';
import { groupCopiedRows } from '../evaluation/copies.js';
import { splitRows } from '../evaluation/out-of-fold.js';
import { bestCandidate, innerFoldCount, searchMetric } from '../evaluation/tuning.js';
import { neutralOrder } from '../preprocess/row-order.js';
import { isFeatures, type Label, type Rows, toTarget, toTrainingFeatures, withGrouping } from '../preprocess/rows.js';
import { hasManyCategories } from '../preprocess/steps/rare-categories.js';
import { classifierOfSplits, fitClassifier } from './classifier-fitting.js';
import {
  type ClassifierParams,
  type ClassifierSetup,
  type CommonClassifierParams,
  commonClassifierParams,
  searchCandidates,
  setUpClassifier,
} from './classifier-params.js';
import { randomOfFit } from './fit-options.js';
import { type ClassifierSnapshot, FittedClassifier } from './fitted-classifier.js';
import type { TableFitOptions } from './table-model.js';
import { sampleEachClass, withTypicalRows } from './typical-rows.js';

export interface ClassifierFitOptions<L extends Label> extends TableFitOptions {
  /** Of two classes, the one that `threshold` refers to. The default is the rarer. */
  positive?: L;
}

/** A classifier with its parameters checked, ready to fit. */
export class Classifier<Own extends Learned = Learned> {
  readonly kind = 'classifier';

  constructor(
    readonly definition: ClassifierDefinition,
    private readonly setup: ClassifierSetup,
  ) {}

  /** Every parameter, defaults included. One that will be searched shows its values, as in `1/3/5`. */
  get params(): ClassifierParams {
    return this.setup.params;
  }

  /**
   * Fits on plain rows and labels, or on a table. Neither this classifier nor the input changes.
   * @example airs2({ k: 1 }).fit([[1], [2], [100], [200]], ['low', 'low', 'high', 'high']).predict([[150]]); // ['high']
   */
  fit<L extends Label>(rows: Rows, labels: ArrayLike<L>, options?: ClassifierFitOptions<L>): FittedClassifier<L, Own>;
  fit(table: LabelledFeatures, options?: TableFitOptions): FittedClassifier<string, Own>;
  fit(
    rows: Rows,
    second?: ArrayLike<Label> | TableFitOptions,
    options: ClassifierFitOptions<Label> = {},
  ): FittedClassifier {
    const features = toTrainingFeatures(rows);
    if (isFeatures(rows) && 'target' in rows && !('length' in Object(second))) {
      const given = (second ?? {}) as TableFitOptions;
      const random = randomOfFit(given, ['groups', 'times']);
      return this.fitFeatures(withGrouping(rows as LabelledFeatures, given), random);
    }
    const random = randomOfFit(options, ['positive', 'groups', 'times']);
    const { target, classes } = toTarget(second as ArrayLike<Label>, features.rows, options.positive);
    const { snapshot } = this.fitFeatures(withGrouping({ ...features, target }, options), random);
    return new FittedClassifier(this.definition, Object.assign(snapshot, { classes }));
  }

  /** @internal */
  fitFeatures(table: LabelledFeatures, random: Random): FittedClassifier<string> {
    return this.fitRows(table, range(table.rows), random);
  }

  /** @internal Fits on some rows of a table, and learns nothing from the others. */
  fitRows(given: LabelledFeatures, train: Int32Array, random: Random): FittedClassifier<string> {
    const { definition } = this;
    const tuning = random.fork('tune');
    const candidates = searchCandidates(definition, this.setup, tuning);
    const holdsOut = definition.holdsOutInFit || candidates.length > 1 || wrapperHoldsOut(candidates[0], given.columns);
    const isPlain = definition.ignoresRowOrder && !holdsOut && !wrapperNeedsOrder(candidates[0]);
    const rows = isPlain ? train : neutralOrder(given, random.fork('order'), given.target.labels, train);
    const data = holdsOut ? groupCopiedRows(given, rows) : given;
    const params = this.chooseParams(candidates, data, rows, tuning);
    const snapshot = fitClassifier(definition, params, data, rows, random);
    const samples = sampleEachClass(rows, data.target.labels, data.target.classes.length);
    const byClass = Array.from(snapshot.trained, (label) => samples[label]);
    return new FittedClassifier(definition, withTypicalRows(snapshot, data, byClass));
  }

  /** @internal */
  restore(snapshot: ClassifierSnapshot): FittedClassifier {
    return new FittedClassifier(this.definition, snapshot);
  }

  private chooseParams(
    candidates: ClassifierParams[],
    data: LabelledFeatures,
    rows: Int32Array,
    random: Random,
  ): ClassifierParams {
    const { definition, params } = this;
    const splits = candidates.length > 1 ? splitRows(data, rows, innerFoldCount(params), random) : [];
    if (splits.length === 0) return candidates[0];
    // No threshold is tuned on an inner fold.
    const fits = candidates.map((one) =>
      classifierOfSplits(definition, { ...one, threshold: one.threshold === 'mcc' ? 'none' : one.threshold }, data),
    );
    const metric = searchMetric(
      { ...data.target, labels: gather(data.target.labels, rows) },
      params,
      params.threshold === 'mcc',
    );
    return candidates[bestCandidate(data.target, splits, fits, metric, random)];
  }
}

/** A tuned threshold, calibration and target encoding each use inner folds. */
function wrapperHoldsOut({ threshold, calibrate }: ClassifierParams, columns: readonly Column[]): boolean {
  return threshold === 'mcc' || calibrate !== 'none' || columns.some(hasManyCategories);
}

/** Resampling and sampling pick rows by position, and the standard scaling's rounding depends on their order. */
function wrapperNeedsOrder({ resample, scale, maxCorrelation }: ClassifierParams): boolean {
  return resample !== 'none' || maxCorrelation !== 'none' || scale === 'standard';
}

/** Each parameter takes one value, or a list of values to search. */
type OneOrMany<Values> = { [Key in keyof Values]?: Values[Key] | readonly Values[Key][] };

export interface ClassifierFactory<Given = Record<string, unknown>, Own extends Learned = Learned> {
  (params?: Given): Classifier<Own>;
  kind: 'classifier';
  /** With the parameters that every classifier takes. */
  definition: ModelDefinition;
  /** @internal */
  restore(snapshot: ClassifierSnapshot): FittedClassifier;
}

/** Wraps an algorithm in parameter checks, preprocessing, resampling, tuning, calibration and a decision threshold. */
export function defineClassifier<Schema extends ParamSchema, State, OwnCells extends Cells | undefined = undefined>(
  algorithm: ClassifierDefinition<Schema, State> & { cells?(state: State): OwnCells },
): ClassifierFactory<OneOrMany<Params<Schema> & CommonClassifierParams>, Learned<State, OwnCells>> {
  const params = withCommonParams(algorithm, commonClassifierParams(algorithm.space));
  const definition = { ...algorithm, params } as ClassifierDefinition;
  return Object.assign(
    (given: Record<string, unknown> = {}) =>
      new Classifier<Learned<State, OwnCells>>(definition, setUpClassifier(definition, given)),
    {
      kind: 'classifier' as const,
      definition,
      restore: (snapshot: ClassifierSnapshot) => new FittedClassifier(definition, snapshot),
    },
  );
}
