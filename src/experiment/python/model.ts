import type { ModelKind } from '../../core/definitions.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { FeatureMatrix, TrainingMatrix } from '../../core/matrix.js';
import { choice, type ParamValues, readParam } from '../../core/params.js';
import { Random, randomOfSplit } from '../../core/random.js';
import { type Classifier, defineClassifier } from '../../estimators/classifier.js';
import { searchCandidates, undeclaredParams } from '../../estimators/search.js';
import { defineTableDetector, type TableDetector } from '../../estimators/table-detector.js';
import { isRange, type SearchValues } from '../../evaluation/search-space.js';
import { taskOf } from '../../tasks/registry.js';
import type { Job, JobResult, ModelEntry, PythonClass } from '../../tasks/task.js';
import { loadMeasures } from '../user-module.js';
import { Estimator, type LoadedClass, loadClass } from './estimator.js';
import { describeVersions } from './name.js';

export type PythonEntry = Pick<ModelEntry, 'name' | 'given' | 'measure'> & { python: PythonClass };

const inputParam = choice({
  summary: 'imputed and encoded numbers, or a data frame with categories and missing values',
  choices: ['numbers', 'raw'],
  default: 'numbers',
});

/** Their models are standard methods, which reports set against the immune ones. */
const BASELINE_PACKAGES = ['sklearn', 'catboost', 'lightgbm', 'xgboost', 'pyod'];

const isRealRange = (values?: SearchValues): boolean => values !== undefined && isRange(values) && !values.isInteger;

/** Builds the model and checks aisbench's own parameters. It can be fitted only with `loaded`. */
export async function buildPythonModel(
  { name, given, python, measure }: PythonEntry,
  kind: ModelKind,
  loaded?: LoadedClass,
  seed = 0,
): Promise<{ model: Classifier | TableDetector; create(params: ParamValues): Estimator }> {
  if (measure) await loadMeasures(measure.path);
  if (kind === 'trace-detector') throw new UserError(`${name}: a Python model reads tables, not traces.`);
  const isRaw = readParam(`${name} input`, inputParam, given.input ?? inputParam.default) === 'raw';
  const create = (params: ParamValues): Estimator => {
    const own = Object.entries(undeclaredParams(model.definition, params)).map(([key, value]) => [
      key.replace(/^own\./, ''),
      Number.isInteger(value) && isRealRange(model.setup.space[key]) ? `${value}.0` : value,
    ]);
    return new Estimator(loaded as LoadedClass, Object.fromEntries(own), seed, isRaw);
  };
  const about = {
    name,
    summary: 'a Python model',
    citation: '',
    baseline: BASELINE_PACKAGES.includes(python.module.split('.')[0]),
    params: { input: inputParam },
    acceptsAnyParams: true,
    // `max_features=1.0` means every column, and `max_features=1` one.
    keepsFloats: true,
    space: { scale: 'none', nominal: isRaw ? 'raw' : 'one-hot' },
  } as const;
  const model: Classifier | TableDetector =
    kind === 'classifier'
      ? defineClassifier({
          ...about,
          // The rows then arrive in the file's order, as they would in a script.
          ignoresRowOrder: true,
          fit: (training, params) => fitClassifier(create(params), training, model.params.calibrate !== 'none'),
          scorer: ({ score }) => score,
          decider: ({ decide }) => decide,
        })(given)
      : defineTableDetector({
          ...about,
          fit: (normal, params) => fitDetector(create(params), normal),
          scorer: (score) => score,
        })(given);
  return { model, create };
}

/** scikit-learn numbers the classes in sorted order, and breaks ties by it. */
function sortedPlaces(classes: readonly string[]): number[] {
  const areNumbers = classes.every((name) => Number.isFinite(Number(name)));
  const sorted = areNumbers ? classes.toSorted((a, b) => Number(a) - Number(b)) : classes.toSorted();
  return classes.map((name) => sorted.indexOf(name));
}

/** Maps a margin into (0, 1), as calibration needs. The logistic function would round large margins to 1, and so tie them. */
const squash = (margin: number): number => 0.5 + (0.5 * margin) / (1 + Math.abs(margin));

/** Without `predict_proba` the scores are margins, so that the measures that need probabilities are withheld. */
function fitClassifier(estimator: Estimator, training: TrainingMatrix, isCalibrated: boolean) {
  const numbers = sortedPlaces(training.classes);
  const count = numbers.length;
  const ownOrder = estimator.fit(
    training,
    Array.from(training.labels, (label) => numbers[label]),
  );
  const columns = ownOrder.length > 0 ? numbers.map((number) => ownOrder.indexOf(number)) : numbers;
  const decide = (rows: FeatureMatrix) =>
    Int32Array.from(rows.rows > 0 ? estimator.call('predict', rows, [1]) : [], (number) => {
      if (!numbers.includes(number)) throw new Error(`predict gave ${number}, which is not one of the labels.`);
      return numbers.indexOf(number);
    });
  const { predict_proba: hasChances, decision_function: hasMargins } = estimator.methods;
  function score(rows: FeatureMatrix): Float64Array {
    const scores = new Float64Array(rows.rows * count);
    if (hasChances || hasMargins) {
      const values = hasChances
        ? estimator.call('predict_proba', rows, [count])
        : estimator.call('decision_function', rows, count === 2 ? [1, 2] : [count]);
      for (let at = 0; at < scores.length; at++) {
        const [row, column] = [Math.floor(at / count), columns[at % count]];
        // Of two classes, only the second has a margin.
        scores[at] = values.length < scores.length ? (2 * column - 1) * values[row] : values[row * count + column];
      }
    } else {
      scores.fill(-1);
      for (const [row, label] of decide(rows).entries()) scores[row * count + label] = 1;
    }
    return isCalibrated && !hasChances ? scores.map(squash) : scores;
  }
  return { score, decide };
}

/** PyOD scores anomalies high. scikit-learn, known by `score_samples` or its mixin, scores them low. */
function fitDetector(estimator: Estimator, normal: FeatureMatrix): (rows: FeatureMatrix) => Float64Array {
  estimator.fit(normal);
  const { bases, methods } = estimator;
  const isPyod = bases.includes('pyod.BaseDetector');
  const method = methods.score_samples && !isPyod ? 'score_samples' : 'decision_function';
  const sign = method === 'score_samples' || (!isPyod && bases.includes('sklearn.OutlierMixin')) ? -1 : 1;
  return (rows) => estimator.call(method, rows, [1]).map((score) => sign * score);
}

/** The kind of model that a base class implies. The wrong kind would run, but give meaningless figures. */
const ROLES: Record<string, string> = {
  'pyod.BaseDetector': 'detector',
  'sklearn.OutlierMixin': 'detector',
  'sklearn.DensityMixin': 'detector',
  'sklearn.ClassifierMixin': 'classifier',
  'catboost.CatBoostClassifier': 'classifier',
  'sklearn.RegressorMixin': 'regressor',
  'catboost.CatBoostRegressor': 'regressor',
  'sklearn.ClusterMixin': 'clusterer',
};

/** Checks in a pool process, before any job, that the class loads, takes its parameters and has the methods needed. */
export async function checkPythonModel(entry: PythonEntry, { kind }: { kind: ModelKind }): Promise<PythonClass> {
  const refusing = <Value>(step: () => Value): Value => {
    try {
      return step();
    } catch (error) {
      const isMissing = messageOf(error).startsWith('ModuleNotFoundError');
      const hint = isMissing ? '. Install it, or set AISBENCH_PYTHON to an interpreter that has it.' : '';
      throw new UserError(`${entry.name}: ${messageOf(error)}${hint}`);
    }
  };
  const loaded = refusing(() => loadClass(entry.python));
  const { model, create } = await buildPythonModel(entry, kind, loaded);
  const [params] = searchCandidates(model.definition, model.setup as Classifier['setup'], new Random('check'));
  const { bases, methods } = refusing(() => create(params));
  const wanted = kind === 'classifier' ? 'classifier' : 'detector';
  const role = bases.map((base) => ROLES[base]).find(Boolean) ?? wanted;
  if (role !== wanted) throw new UserError(`${entry.name} is a ${role}, but this needs a ${wanted}.`);
  const answering = wanted === 'classifier' ? ['predict'] : ['decision_function', 'score_samples'];
  const lacking = [['fit'], answering].find((names) => !names.some((name) => methods[name]));
  if (lacking) throw new UserError(`${entry.name} has no method ${lacking.join(' or ')}, which a ${wanted} needs.`);
  const { hash, versions, files } = loaded;
  if (params.input !== 'raw') return { ...entry.python, hash, files, versions };
  const { pandas } = refusing(() => loadClass({ ...entry.python, module: 'pandas', name: 'DataFrame' })).versions;
  return { ...entry.python, hash, files, versions: { ...versions, pandas } };
}

/** Checks the model, and builds it to be fitted in this process. */
export async function loadPythonModel(
  entry: PythonEntry,
  kind: ModelKind,
  seed: number,
): Promise<Classifier | TableDetector> {
  await checkPythonModel(entry, { kind });
  return (await buildPythonModel(entry, kind, loadClass(entry.python), randomOfSplit(seed).integer(2 ** 31))).model;
}

export async function runPythonJob(job: Job, python: PythonClass): Promise<JobResult> {
  const loaded = loadClass(python);
  if (loaded.hash !== python.hash) {
    const versions = `the study has ${describeVersions(python)}, and this job ${describeVersions(loaded)}`;
    throw new Error(`Its file or its packages have changed since the study began: ${versions}.`);
  }
  const seed = randomOfSplit(job.seed, job.split).integer(2 ** 31);
  const { model } = await buildPythonModel({ ...job.model, python }, job.data.kind, loaded, seed);
  return { ...(await (await taskOf(job.data.kind)).run(job, model)), seed };
}
