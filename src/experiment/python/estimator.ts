/** One Python object with `fit`, and the conventions of the common libraries for seeds, threads and categories. */
import { readFileSync } from 'node:fs';
import { unknownChoice } from '../../core/errors.js';
import type { FeatureMatrix, TrainingMatrix } from '../../core/matrix.js';
import type { ParamValues } from '../../core/params.js';
import { sha256 } from '../../storage/stored.js';
import type { PythonClass } from '../../tasks/task.js';
import { askPython } from './bridge.js';

export interface LoadedClass extends Required<PythonClass> {
  /** Its constructor's parameters, and whether it has `**kwargs`. */
  parameters: string[];
  takesAny: boolean;
  /** The package of the class, then that of each class it inherits from. */
  packages: string[];
}

/** Imports the class, for the estimators that follow. */
export function loadClass({ folder, module, name }: PythonClass): LoadedClass {
  const { files, ...loaded } = askPython<LoadedClass & { files: string[] }>('load', { folder, module, name });
  const code = files.map((file) => readFileSync(file, 'utf8'));
  // The first is the adapter.
  return {
    ...loaded,
    files: files.slice(1),
    folder,
    module,
    name,
    hash: sha256(JSON.stringify([module, name, loaded.versions, code])),
  };
}

/** Each list holds the names that libraries have for one setting. */
const SEED = ['random_state', 'random_seed', 'seed'];
const THREADS = ['n_jobs', 'thread_count', 'nthread', 'num_threads'];
const VERBOSITY = ['verbose', 'verbosity', 'silent', 'logging_level'];

/** The user's parameters, with a seed, one thread and no progress output unless they set those. */
function withDefaults({ parameters, takesAny, packages }: LoadedClass, own: ParamValues, seed: number, isRaw: boolean) {
  const unknown = Object.keys(own).find((key) => !takesAny && !parameters.includes(key));
  if (unknown !== undefined) throw unknownChoice('parameter', unknown, parameters);
  const params = { ...own };
  const setDefault = (
    names: string[],
    value: number | boolean,
    key = names.find((one) => parameters.includes(one)),
  ) => {
    if (key && (takesAny || parameters.includes(key)) && !names.some((name) => name in own)) params[key] = value;
  };
  setDefault(SEED, seed);
  // scikit-learn uses one thread by default, and warns about n_jobs where it has no effect.
  if (packages[0] !== 'sklearn') setDefault(THREADS, 1);
  if (packages.includes('lightgbm')) setDefault(VERBOSITY, -1, 'verbose');
  if (packages.includes('xgboost') && isRaw) setDefault(['enable_categorical'], true);
  if (packages.includes('catboost')) {
    setDefault(VERBOSITY, false);
    setDefault(['allow_writing_files'], false);
  }
  return params;
}

/** Python holds only the latest estimator, so that a long search does not fill its memory. */
let latest: Estimator | undefined;

export class Estimator {
  /** The classes that it inherits from, as in `sklearn.ClassifierMixin`. */
  readonly bases: string[];
  /** The parameters of each of its methods. */
  readonly methods: Record<string, string[] | undefined>;
  private readonly params: ParamValues;
  private columns: { name: string; categories?: readonly string[]; gap?: string }[] | undefined;

  constructor(
    private readonly loaded: LoadedClass,
    own: ParamValues,
    seed: number,
    private readonly isRaw: boolean,
  ) {
    this.params = withDefaults(loaded, own, seed, isRaw);
    latest = undefined;
    ({ bases: this.bases, methods: this.methods } = askPython<Estimator>('create', { params: this.params, seed }));
    latest = this;
  }

  /** Gives its `classes_`, or none if it has no such attribute. */
  fit(training: FeatureMatrix & Partial<TrainingMatrix>, labels?: number[]): number[] {
    // CatBoost must be told which columns are categories, and takes no gap among them.
    const namesCategories = this.isRaw && this.methods.fit?.includes('cat_features');
    const nominal = [...training.levels.keys()].filter((at) => training.levels[at] > 0);
    const options = namesCategories && !('cat_features' in this.params) ? { cat_features: nominal } : {};
    // LightGBM and XGBoost refuse some punctuation in a column's name.
    const isStrict = this.loaded.packages.some((name) => name === 'lightgbm' || name === 'xgboost');
    if (this.isRaw) {
      this.columns = training.names.map((name, at) => {
        const column = training.columns?.[at];
        const codes = Array.from({ length: training.levels[at] }, (_, code) => String(code));
        const categories = column?.type === 'nominal' ? column.categories : codes;
        let gap = '?';
        while (categories.includes(gap)) gap += '?';
        return {
          name: isStrict && /[^\w.-]/.test(name) ? `${name.replace(/[^\w.-]/g, '_')}_${at}` : name,
          ...(categories.length > 0 && { categories, gap: namesCategories ? gap : undefined }),
        };
      });
    }
    return this.ask<{ classes: number[] }>('fit', training, options, labels).classes;
  }

  /** What a method gives for the rows, row by row. Each row must get one of `widths` numbers. */
  call(method: string, rows: FeatureMatrix, widths: number[]): Float64Array {
    // CatBoost predicts on every core, whatever it was fitted on.
    const options = this.methods[method]?.includes('thread_count') ? { thread_count: 1 } : {};
    const reply = this.ask<{ values: string }>(method, rows, options);
    const values = new Float64Array(new Uint8Array(Buffer.from(reply.values, 'base64')).buffer);
    if (widths.includes(values.length / rows.rows)) return values;
    throw new Error(`${method} gave ${values.length} numbers for ${rows.rows} rows, not ${widths[0]} for each.`);
  }

  private ask<Reply>(
    method: string,
    { rows, width, values }: FeatureMatrix,
    options: object,
    labels?: number[],
  ): Reply {
    if (latest !== this) throw new Error('A Python model was used after another had replaced it.');
    const request = { method, shape: [rows, width], options, columns: this.columns, labels };
    return askPython<Reply>('call', request, values.subarray(0, rows * width));
  }
}
