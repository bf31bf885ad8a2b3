import type { FeatureMatrix, MatrixFormat, TrainingMatrix } from './matrix.js';
import type { Parameterised, ParamSchema, Params, ParamValues } from './params.js';
import type { Paths } from './paths.js';
import type { Random } from './random.js';
import type { SelfTraces } from './traces.js';

export type ModelKind = 'classifier' | 'table-detector' | 'trace-detector' | 'stream-learner';

export interface ModelDefinition<Schema extends ParamSchema = ParamSchema> extends Parameterised<Schema> {
  /** Not an immune algorithm: it is here to be compared against. */
  baseline?: boolean;
  /**
   * Table models: parameters that `params` does not declare reach `fit` too, as the numbers or booleans that they spell.
   * Their lists and ranges are searched like any others.
   */
  acceptsAnyParams?: boolean;
  /** @internal With `acceptsAnyParams`, a whole number written with a point stays text, since 1.0 is not 1 in Python. */
  keepsFloats?: boolean;
}

/** A fitted model's memory cells or detectors, in the coordinates of the feature matrix. */
export interface Cells {
  count: number;
  /** Row-major, as wide as the matrix. NaN marks a feature that the cell does not see. */
  centres: ArrayLike<number>;
  labels?: ArrayLike<number>;
  radii?: ArrayLike<number>;
}

/** The types of a fitted model's `snapshot.state`, `cells` and `params`, which `defineClassifier` and its siblings infer. */
export interface Learned<
  State = unknown,
  OwnCells extends Cells | undefined = Cells | undefined,
  Values extends ParamValues = ParamValues,
> {
  state: State;
  cells: OwnCells;
  params: Values;
}

/** A cell that fired for a row, and how strongly. */
export interface Firing {
  cell: number;
  response: number;
}

/** Both are rows x width, like the feature matrix. */
export interface ColumnEffects {
  /** How much each value adds to its row's anomaly score, or to the score of the class that wins. */
  effects: Float64Array;
  /** What the model expected in its place: a code, in a nominal column. */
  expected: Float64Array;
}

/**
 * `State` is what fitting learns, and what a model file stores: plain objects, arrays, typed arrays, numbers,
 * strings and booleans only.
 */
interface TableModelDefinition<Schema extends ParamSchema, State, Training> extends ModelDefinition<Schema> {
  space: MatrixFormat;
  /** The rows arrive in a seeded random order that does not depend on the user's, and must be left untouched. */
  fit(training: Training, params: Params<Schema>, random: Random): State;
  /** Called once for each fitted model, so it may build an index. The result is called on batches of any size. */
  scorer(state: State): (rows: FeatureMatrix) => Float64Array;
  /**
   * Like `fit`, also giving each training row the scores it would get had it been left out with all of its group
   * (out-of-bag votes, leave-one-out). A detector may stop early, or give NaN for a row that it does not score. A model
   * is cross-fitted instead if it lacks this, or if the rows have times or large groups.
   */
  fitHoldingOut?(training: Training, params: Params<Schema>, random: Random): { state: State; scores: Float64Array };
  cells?(state: State): Cells;
  /** The few cells that decide the answer for a single row, strongest first. */
  explain?(state: State, row: FeatureMatrix): Firing[];
  /** Like `explain` for each row of a batch, and called once as `scorer` is. It is used in its place. */
  explainer?(state: State): (rows: FeatureMatrix) => Firing[][];
  /** Like `scorer`, for a model that knows which columns decide. Any other is explained by swapping values. */
  columnEffects?(state: State): (rows: FeatureMatrix) => ColumnEffects;
  /**
   * Like `scorer` for the stops of each path, in a model that can update a score faster than work it out afresh. On a wide
   * table, explanations and importance then cost one update for each column, and not one prediction.
   */
  pathScorer?(state: State): ((paths: Paths) => Float64Array[]) | undefined;
}

/** Scores are rows x classes: finite, not negative, summing to 1 in each row. The highest is the prediction. */
export interface ClassifierDefinition<Schema extends ParamSchema = ParamSchema, State = unknown>
  extends TableModelDefinition<Schema, State, TrainingMatrix> {
  /** `fit` learns exactly the same from rows in any order, so they may arrive in the user's. */
  ignoresRowOrder?: boolean;
  /** `fit` holds rows out for itself, as early stopping does, so copies of a row must be found and grouped for it. */
  holdsOutInFit?: boolean;
  /** @internal It ranks by the cost of reading, so a study shows it the effort even where that is no feature. */
  ranksByEffort?: boolean;
  /** @internal Most of `fit` runs in `inPieces`, so `train` gains from more cores. */
  fitsInPieces?: boolean;
  /** Gives each row's class, where that is not its highest score. A threshold or calibration overrides it. */
  decider?(state: State): ((rows: FeatureMatrix) => Int32Array) | undefined;
  /** Whether its scores only mark the class that it predicts. A study then does not take them for probabilities. */
  givesOnlyClasses?(state: State): boolean;
}

/** Fitted on one or more normal rows. One finite score a row; higher is more anomalous. */
export interface TableDetectorDefinition<Schema extends ParamSchema = ParamSchema, State = unknown>
  extends TableModelDefinition<Schema, State, FeatureMatrix> {}

/** Fitted on normal traces. One finite score a trace; higher is more anomalous. `State` is plain data, as above. */
export interface TraceDetectorDefinition<Schema extends ParamSchema = ParamSchema, State = unknown>
  extends ModelDefinition<Schema> {
  /** The length below which a trace holds no window and so scores 0. */
  window(params: Params<Schema>): number;
  fit(self: SelfTraces, params: Params<Schema>, random: Random): State;
  scorer(state: State): (trace: Int32Array) => number;
  /** How many detectors the model holds. */
  size?(state: State): number;
}
