/** Gives a user's plain model, or an mljs class, all that a built-in algorithm gets: thresholds, resampling, saving. */

import { messageOf, UserError } from '../core/errors.js';
import type { FeatureMatrix } from '../core/matrix.js';
import { Random } from '../core/random.js';
import type { Column } from '../core/table.js';
import { toPlainRows } from '../preprocess/rows.js';
import { type ClassifierFactory, defineClassifier } from './classifier.js';
import { searchCandidates, undeclaredParams } from './search.js';
import { defineTableDetector, type TableDetectorFactory } from './table-detector.js';

type Options = Record<string, unknown>;

interface Fitted {
  predict(rows: unknown[][]): ArrayLike<unknown>;
  score?(rows: unknown[][]): ArrayLike<number> | ArrayLike<number>[];
  classes?: readonly unknown[];
  toJSON?(): unknown;
}

interface Estimator extends Partial<Fitted> {
  fit(rows: unknown[][], labels?: unknown[], options?: { seed: number }): Fitted | undefined;
}

/** An estimator, a class of them or a function that makes one; or an mljs class. `load` undoes `toJSON`. */
type Exported = Estimator & {
  (options: Options): Estimator;
  new (...args: unknown[]): Estimator & Fitted & { train?(rows: unknown[][], labels: unknown[]): void };
  load?(json: unknown): Fitted;
};

/** A model file holds `saved`, its JSON, in place of `fitted`. */
interface State {
  fitted?: Fitted;
  saved?: string;
  columns?: readonly Column[];
  /** What the model calls each class. */
  labels: readonly unknown[];
}

const ABOUT = { name: 'module', summary: "a user's own model", citation: '', params: {}, acceptsAnyParams: true };
const PLAIN_NUMBERS = { scale: 'none', nominal: 'one-hot' } as const;
const RAW = { scale: 'none', nominal: 'raw' } as const;

export function adoptClassifier(given: unknown): ClassifierFactory {
  const exported = given as Exported;
  // mljs models read only numbers, so they get imputed, one-hot rows and numbered labels.
  const isMljs = Boolean(exported?.prototype?.predict && !exported.prototype.fit);
  const factory: ClassifierFactory = defineClassifier({
    ...ABOUT,
    space: isMljs ? PLAIN_NUMBERS : RAW,
    ignoresRowOrder: !isMljs,
    fit(training, params, random): State {
      const options = undeclaredParams(factory.definition, params);
      const state = isMljs
        ? { labels: [...training.classes.keys()] }
        : { labels: training.classes, columns: training.columns };
      const [rows, labels] = [rowsOf(training, state), Array.from(training.labels, (label) => state.labels[label])];
      const fitted = isMljs
        ? trainMljs(exported, options, rows, labels)
        : fitNew(exported, options, random, rows, labels);
      return savable(exported, { ...state, fitted });
    },
    scorer(state) {
      const fitted = fittedOf(exported, state);
      return (rows) =>
        (fitted.score && !isMljs ? classScores : answersAsScores)(fitted, rowsOf(rows, state), state.labels);
    },
    givesOnlyClasses: (state) => isMljs || !fittedOf(exported, state).score,
    decider(state) {
      const fitted = fittedOf(exported, state);
      return fitted.score && !isMljs ? (rows) => answersOf(fitted, rowsOf(rows, state), state.labels) : undefined;
    },
  });
  return isMljs ? factory : checkingEstimator(factory, exported);
}

export function adoptDetector(given: unknown): TableDetectorFactory {
  const exported = given as Exported;
  const factory: TableDetectorFactory = defineTableDetector({
    ...ABOUT,
    space: PLAIN_NUMBERS,
    fit(self, params, random): State {
      const options = undeclaredParams(factory.definition, params);
      return savable(exported, { labels: [], fitted: fitNew(exported, options, random, rowsOf(self, {})) });
    },
    scorer(state) {
      const fitted = fittedOf(exported, state);
      return (rows) => {
        const scores = fitted.score?.(rowsOf(rows, state));
        if (scores?.length !== rows.rows) throw new Error('score must return one number for each row.');
        return Float64Array.from(scores as ArrayLike<number>);
      };
    },
  });
  return checkingEstimator(factory, exported);
}

/** A factory that also makes the user's estimator once, with a search's first values, so that a mistake shows at once. */
function checkingEstimator<Factory extends ClassifierFactory | TableDetectorFactory>(
  factory: Factory,
  exported: Exported,
): Factory {
  const { definition } = factory;
  const configure = (given: Options = {}) => {
    const model = factory(given);
    const [first] = searchCandidates<typeof model.params>(definition, model.setup, new Random('check'));
    const commonKeys = Object.keys(given).filter((key) => Object.hasOwn(definition.params, key));
    checkEstimator(exported, undeclaredParams(definition, first), commonKeys);
    return model;
  };
  return Object.assign(configure, factory);
}

function checkEstimator(exported: Exported, options: Options, commonKeys: readonly string[]): void {
  const [unused] = Object.keys(options);
  if (typeof exported?.fit === 'function' && unused !== undefined)
    throw new UserError(`An object takes no parameters, so ${unused} would have no effect. Export a function of them.`);
  const watched = { ...options };
  for (const key of commonKeys) {
    Object.defineProperty(watched, key, {
      get() {
        throw new UserError(`Its own parameter ${key} clashes with one that every model has. Rename it.`);
      },
    });
  }
  let estimator: Estimator;
  try {
    estimator = create(exported, watched);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
  if (typeof estimator?.fit !== 'function')
    throw new UserError('It must export by default a model with fit(rows, labels), or an mljs class with predict.');
}

function create(exported: Exported, options: Options): Estimator {
  if (typeof exported !== 'function') return exported;
  return exported.prototype?.fit ? new exported(options) : exported(options);
}

/** `fit` may return the fitted model or, in the manner of scikit-learn, fit the object itself. */
function fitNew(exported: Exported, options: Options, random: Random, rows: unknown[][], labels?: unknown[]): Fitted {
  const estimator = create(exported, options);
  const fitted = estimator.fit(rows, labels, { seed: random.integer(2 ** 31) }) ?? (estimator as Fitted);
  if (fitted instanceof Promise) throw new Error('fit must not be asynchronous.');
  return fitted;
}

function trainMljs(Mljs: Exported, options: Options, rows: unknown[][], labels: unknown[]): Fitted {
  const model = Mljs.prototype.train ? new Mljs(options) : new Mljs(rows, labels, options);
  model.train?.(rows, labels);
  return model;
}

function savable(exported: Exported, state: State): State & { toJSON(): State } {
  return {
    ...state,
    toJSON() {
      const { fitted, ...rest } = state;
      if (fitted?.toJSON && exported.load) return { ...rest, saved: JSON.stringify(fitted) };
      throw new UserError('To be saved, a fitted model needs toJSON(), and what its module exports needs load(json).');
    },
  };
}

function fittedOf(exported: Exported, state: State): Fitted {
  state.fitted ??= exported.load?.(JSON.parse(state.saved ?? 'null'));
  if (!state.fitted) throw new UserError('What its module exports has no load(json).');
  return state.fitted;
}

/** With `columns`, raw rows: numbers, category names and null. Otherwise numbers alone. */
function rowsOf({ rows, width, values }: FeatureMatrix, { columns }: Pick<State, 'columns'>): unknown[][] {
  if (columns) return toPlainRows({ columns, rows, values });
  return Array.from({ length: rows }, (_, row) => Array.from(values.subarray(row * width, (row + 1) * width)));
}

function answersOf(fitted: Fitted, rows: unknown[][], labels: readonly unknown[]): Int32Array {
  const answers = fitted.predict(rows);
  if (answers?.length !== rows.length)
    throw new Error(`predict must return an array with one label for each of the ${rows.length} rows.`);
  const codes = new Map(labels.map((label, code) => [String(label), code]));
  return Int32Array.from(answers, (answer) => {
    const code = codes.get(String(answer));
    if (code === undefined) throw new Error(`predict returned "${answer}", which is not one of the labels.`);
    return code;
  });
}

/** 1 for the predicted class. */
function answersAsScores(fitted: Fitted, rows: unknown[][], labels: readonly unknown[]): Float64Array {
  const scores = new Float64Array(rows.length * labels.length);
  for (const [row, code] of answersOf(fitted, rows, labels).entries()) scores[row * labels.length + code] = 1;
  return scores;
}

/** The model's scores follow its `classes`, or else the sorted training labels. */
function classScores(fitted: Fitted, rows: unknown[][], labels: readonly unknown[]): Float64Array {
  const order = (fitted.classes ?? labels.toSorted()).map(String);
  const graded = fitted.score?.(rows) as ArrayLike<number>[];
  const isWhole = (own: ArrayLike<number>) => own?.length === order.length && Array.from(own).every(Number.isFinite);
  if (graded?.length !== rows.length || !Array.from(graded).every(isWhole))
    throw new Error(`score must return, for each of the ${rows.length} rows, one finite number a class.`);
  const places = labels.map((label) => order.indexOf(String(label)));
  return Float64Array.from(Array.from(graded).flatMap((own) => places.map((place) => own[place] ?? 0)));
}
