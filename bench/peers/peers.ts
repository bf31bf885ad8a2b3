import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as v from 'valibot';

/** A peer that is not installed, and why. One that is installed but fails throws instead. */
export interface Missing {
  missing: string;
}

export interface CrossValidation {
  /** An ARFF file with the class last. The Python peers also read CSV. */
  dataFile: string;
  /** One fold number a row. */
  foldsFile: string;
  /** How many of the folds to run, from the lowest number up. */
  folds: number;
}

const foldMeansSchema = v.object({
  folds: v.number(),
  accuracy: v.nullable(v.number()),
  auc: v.nullable(v.number()),
  fitSeconds: v.number(),
  predictSeconds: v.number(),
  peakBytes: v.nullable(v.number()),
});
const answerSchema = v.union([foldMeansSchema, v.object({ missing: v.string() })]);

/** Means over the folds. Seconds are the working thread's CPU time after a warm-up; the peak is the whole process's. */
export type FoldMeans = v.InferOutput<typeof foldMeansSchema>;

export interface WholeProcess {
  /** Over all threads, start-up included, to a hundredth of a second. */
  cpuSeconds: number;
  wallSeconds: number;
  peakBytes: number;
  output: string;
}

export type PythonModel =
  | `aisp-${'airs' | 'ainet' | 'rnsa' | 'v-detector' | 'rnsa-one-class' | 'v-detector-one-class'}`
  | `sklearn-${'knn' | 'random-forest' | 'logistic' | 'naive-bayes' | 'isolation-forest'}`
  | `pyod-${'knn' | 'isolation-forest' | 'lof'}`;

// The default collector would work on other cores.
const JAVA_OPTIONS = ['-XX:+UseSerialGC'];

/**
 * Runs a classifier on AISBENCH_WEKA_CLASSPATH, such as `weka.classifiers.immune.airs.AIRS2`.
 * The flag value `ROWS` stands for the number of training rows.
 */
export function runWeka(className: string, flags: string[], task: CrossValidation): FoldMeans | Missing {
  const classpath = process.env.AISBENCH_WEKA_CLASSPATH;
  if (!classpath) return { missing: 'AISBENCH_WEKA_CLASSPATH is not set' };
  if (!succeeds('javap', ['-version'])) return { missing: 'no JDK is installed' };
  const absent = ['weka.core.Instances', className].find((name) => !succeeds('javap', ['-cp', classpath, name]));
  if (absent) return { missing: `${absent} is not on AISBENCH_WEKA_CLASSPATH` };
  const driver = driverArguments('WekaPeer.java', task);
  return runDriver('java', [...JAVA_OPTIONS, '-cp', classpath, ...driver, className, ...flags]);
}

/** Runs a model with the interpreter AISBENCH_PYTHON. `params` go to its constructor; `target` names the class column. */
export function runPython(
  model: PythonModel,
  params: Record<string, number | string | boolean | null>,
  task: CrossValidation & { target?: string },
): FoldMeans | Missing {
  const python = process.env.AISBENCH_PYTHON;
  if (!python) return { missing: 'AISBENCH_PYTHON is not set' };
  if (!succeeds(python, ['--version'])) return { missing: `AISBENCH_PYTHON (${python}) does not run` };
  const options = [`--params=${JSON.stringify(params)}`, ...(task.target ? [`--target=${task.target}`] : [])];
  return runDriver(python, [...driverArguments('python_peer.py', task), model, ...options]);
}

/** Runs AISBENCH_NEGSEL_JAR with a file of test strings as its standard input. */
export function runNegsel(flags: string[], inputFile: string): WholeProcess | Missing {
  const jar = process.env.AISBENCH_NEGSEL_JAR;
  if (!jar) return { missing: 'AISBENCH_NEGSEL_JAR is not set' };
  if (!existsSync(jar)) return { missing: `AISBENCH_NEGSEL_JAR (${jar}) does not exist` };
  if (!succeeds('java', ['-version'])) return { missing: 'Java is not installed' };
  return measureProcess('java', [...JAVA_OPTIONS, '-jar', jar, ...flags], inputFile);
}

/** Measures a command from start to exit, through GNU time: Node does not report what a child used. */
export function measureProcess(command: string, args: string[], inputFile: string): WholeProcess | Missing {
  if (!succeeds('time', ['--version'])) return { missing: 'GNU time is not installed' };
  const input = openSync(inputFile, 'r');
  try {
    const start = performance.now();
    const { stdout, stderr } = run('time', ['--format=\\n%U %S %M', command, ...args], input);
    const wallSeconds = (performance.now() - start) / 1000;
    const [user, system, kibibytes] = lastLine(stderr).split(' ').map(Number);
    return { cpuSeconds: user + system, wallSeconds, peakBytes: kibibytes * 1024, output: stdout };
  } finally {
    closeSync(input);
  }
}

function driverArguments(driver: string, { dataFile, foldsFile, folds }: CrossValidation): string[] {
  return [fileURLToPath(new URL(driver, import.meta.url)), dataFile, foldsFile, String(folds)];
}

function runDriver(command: string, args: string[]): FoldMeans | Missing {
  return v.parse(answerSchema, JSON.parse(lastLine(run(command, args).stdout)));
}

function run(command: string, args: string[], input: number | 'ignore' = 'ignore'): SpawnSyncReturns<string> {
  const result = spawnSync(command, args, { stdio: [input, 'pipe', 'pipe'], encoding: 'utf8', maxBuffer: Infinity });
  if (result.error) throw result.error;
  if (result.status !== 0) throw new Error(`${command} ${args.join(' ')} failed:\n${result.stderr}`);
  return result;
}

function succeeds(command: string, args: string[]): boolean {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

function lastLine(text: string): string {
  const trimmed = text.trimEnd();
  return trimmed.slice(trimmed.lastIndexOf('\n') + 1);
}
