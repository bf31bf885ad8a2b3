import { countEach, gather, range } from '../core/arrays.js';
import type { Cells, ClassifierDefinition, Learned, ModelDefinition } from '../core/definitions.js';
import { type ParamSchema, type Params, withCommonParams } from '../core/params.js';
import type { Random } from '../core/random.js';
import type { Column, LabelledFeatures } from '../core/table.js';
import { hasRareClass } from '../evaluation/confusion.js';
import { groupCopiedRows } from '../evaluation/copies.js';
import { tableEvidence } from '../evaluation/measures/evidence.js';
import { splitRows } from '../evaluation/out-of-fold.js';
import { bestCandidate, findTuneMeasure, innerFoldCount } from '../evaluation/tuning.js';
import { neutralOrder } from '../preprocess/row-order.js';
import {
  isFeatures,
  type Label,
  type Row,
  type Rows,
  type TrainingRow,
  toTarget,
  toTrainingFeatures,
  withGrouping,
} from '../preprocess/rows.js';
import { learnsDistance, withLearnedChoice } from '../preprocess/steps/learned-distance.js';
import { hasManyCategories } from '../preprocess/steps/rare-categories.js';
import { classifierOfSplits, fitClassifier, type LearnedSpaces } from './classifier-fitting.js';
import { type ClassifierParams, type CommonClassifierParams, commonClassifierParams } from './classifier-params.js';
import type { Factory, GivenParams } from './factory.js';
import { randomOfFit } from './fit-options.js';
import { type ClassifierSnapshot, FittedClassifier } from './fitted-classifier.js';
import { type Searchable, type Setup, searchCandidates, setUpSearch } from './search.js';
import type { TableFitOptions } from './table-model.js';
import { sampleEachClass, withTypicalRows } from './typical-rows.js';

export interface ClassifierFitOptions<L extends Label> extends TableFitOptions {
  /** Of two classes, the one that `threshold` refers to. The default is the rarer. */
  positive?: L;
}

/**
 * `fit` on rows finds its result's type through `this`, so that its signature is the same in every classifier. Otherwise
 * TypeScript could not call that overload in a loop over different ones.
 */
type LearnedBy<Model> = Model extends Classifier<infer Own> ? Own : Learned;

/** A classifier with its parameters checked, ready to fit. */
export class Classifier<Own extends Learned = Learned> {
  readonly kind = 'classifier' as const;

  constructor(
    readonly definition: ClassifierDefinition,
    /** @internal */
    readonly setup: Setup<ClassifierParams>,
  ) {}

  /** Every parameter, defaults included. One that will be searched shows its values, as in `1/3/5` or `1..15`. */
  get params(): ClassifierParams {
    return this.setup.params;
  }

  /**
   * Fits on plain rows and labels, or on a table. Neither this classifier nor the input changes.
   * @example airs2({ k: 1 }).fit([[1], [2], [100], [200]], ['low', 'low', 'high', 'high']).predict([[150]]); // ['high']
   */
  fit<L extends Label, Plain extends TrainingRow<Plain> = Row, Self = Classifier>(
    this: Self,
    rows: Rows<Plain>,
    labels: ArrayLike<L>,
    options?: ClassifierFitOptions<L>,
  ): FittedClassifier<L, LearnedBy<Self>>;
  fit(table: LabelledFeatures, options?: TableFitOptions): FittedClassifier<string, Own>;
  fit(
    rows: Rows,
    second?: ArrayLike<Label> | TableFitOptions,
    options: ClassifierFitOptions<Label> = {},
  ): FittedClassifier {
    const features = toTrainingFeatures(rows);
    const every = range(features.rows);
    if (isFeatures(rows) && 'target' in rows && !('length' in Object(second))) {
      const given = (second ?? {}) as TableFitOptions;
      const random = randomOfFit(given, ['groups', 'times']);
      return this.fitRows(withGrouping(rows as LabelledFeatures, given), every, random);
    }
    const random = randomOfFit(options, ['positive', 'groups', 'times']);
    const { target, classes } = toTarget(second as ArrayLike<Label>, features.rows, options.positive);
    const { snapshot, trials } = this.fitRows(withGrouping({ ...features, target }, options), every, random);
    return new FittedClassifier(this.definition, Object.assign(snapshot, { classes }), trials);
  }

  /** @internal Fits on some rows of a table, and learns nothing from the others. */
  fitRows(given: LabelledFeatures, train: Int32Array, random: Random): FittedClassifier<string> {
    const { definition } = this;
    const tuning = random.fork('tune');
    const candidates = searchCandidates(definition, this.setup, tuning);
    const holdsOut =
      definition.holdsOutInFit || candidates.length > 1 || wrapperHoldsOut(definition, candidates[0], given.columns);
    const isPlain = definition.ignoresRowOrder && !holdsOut && !wrapperNeedsOrder(candidates[0]);
    const rows = isPlain ? train : neutralOrder(given, random.fork('order'), given.target.labels, train);
    const data = holdsOut ? groupCopiedRows(given, rows) : given;
    const { params, trials } = this.search(candidates, data, rows, tuning);
    const snapshot = fitClassifier(definition, params, data, rows, random);
    const samples = sampleEachClass(rows, data.target.labels, data.target.classes.length);
    const byClass = Array.from(snapshot.trained, (label) => samples[label]);
    return new FittedClassifier(definition, withTypicalRows(snapshot, data, byClass), trials);
  }

  /** @internal */
  restore(snapshot: ClassifierSnapshot): FittedClassifier {
    return new FittedClassifier(this.definition, snapshot);
  }

  private search(candidates: ClassifierParams[], data: LabelledFeatures, rows: Int32Array, random: Random) {
    const { definition, params } = this;
    const splits =
      candidates.length > 1 ? splitRows(data, rows, innerFoldCount(params, 'search', rows.length), random) : [];
    if (splits.length === 0) return { params: candidates[0], trials: 1 };
    const measure = findTuneMeasure(definition.name, searchMetric(params, data, rows));
    // A threshold is costly to tune on every inner fold, and a measure of the scores alone does not depend on it.
    const ignoresThreshold = measure.needs?.some((need) => need === 'rankings' || need === 'probabilities');
    const spaces: LearnedSpaces = new Map();
    const fits = candidates.map((one) => {
      const threshold = ignoresThreshold && one.threshold === 'mcc' ? 'none' : one.threshold;
      return classifierOfSplits(definition, { ...one, threshold }, data, spaces);
    });
    const best = bestCandidate(
      {
        model: definition.name,
        labels: data.target.labels,
        splits,
        measure,
        evidenceOf: (answers) => tableEvidence(data, answers),
      },
      fits,
      random,
    );
    return { params: candidates[best], trials: candidates.length };
  }
}

function searchMetric(
  { tuneMetric, threshold }: ClassifierParams,
  { target }: LabelledFeatures,
  rows: Int32Array,
): string {
  if (tuneMetric !== 'auto') return tuneMetric;
  if (threshold === 'mcc' && target.classes.length === 2) return 'auc';
  return hasRareClass(countEach(gather(target.labels, rows), target.classes.length)) ? 'mcc' : 'accuracy';
}

/** A tuned threshold, calibration, a learned distance and target encoding each use inner folds. */
function wrapperHoldsOut(definition: ModelDefinition, params: ClassifierParams, columns: readonly Column[]): boolean {
  return (
    params.threshold === 'mcc' ||
    params.calibrate !== 'none' ||
    learnsDistance(definition.params, params) ||
    columns.some(hasManyCategories)
  );
}

/** Resampling and sampling pick rows by position, and the standard scaling's rounding depends on their order. */
function wrapperNeedsOrder({ resample, scale, maxCorrelation }: ClassifierParams): boolean {
  return resample !== 'none' || maxCorrelation !== 'none' || scale === 'standard';
}

/** A parameter named `distance` that offers the usual distances also takes `learned`. */
type WithLearnedDistance<Values> = {
  [Key in keyof Values]: [Key, 'euclidean' | 'manhattan'] extends ['distance', Values[Key]]
    ? Values[Key] | 'learned'
    : Values[Key];
};

type AllParams<Schema extends ParamSchema> = WithLearnedDistance<Params<Schema>> & CommonClassifierParams;

export type ClassifierFactory<Given = GivenParams, Own extends Learned = Learned> = Factory<Classifier<Own>, Given>;

/** Wraps an algorithm in parameter checks, preprocessing, resampling, tuning, calibration and a decision threshold. */
export function defineClassifier<Schema extends ParamSchema, State, OwnCells extends Cells | undefined = undefined>(
  algorithm: ClassifierDefinition<Schema, State> & { cells?(state: State): OwnCells },
): ClassifierFactory<Searchable<AllParams<Schema>>, Learned<State, OwnCells, AllParams<Schema>>> {
  const params = withLearnedChoice(withCommonParams(algorithm, commonClassifierParams(algorithm.space)));
  const definition = { ...algorithm, params } as ClassifierDefinition;
  return Object.assign(
    (given: GivenParams = {}) =>
      new Classifier<Learned<State, OwnCells, AllParams<Schema>>>(
        definition,
        setUpSearch<ClassifierParams>(definition, given),
      ),
    {
      kind: 'classifier' as const,
      definition,
      restore: (snapshot: ClassifierSnapshot) => new FittedClassifier(definition, snapshot),
    },
  );
}
