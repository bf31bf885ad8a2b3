/** What it costs to bring a model of your own, as a module or in Python. */
import { pathToFileURL } from 'node:url';
import { sum } from '../../dist/core/arrays.js';
import type { Result } from '../../dist/core/study.js';
import { type Case, isReading, type Outcome, type Sides } from '../case.js';
import { sized } from '../options.js';
import { time, times } from '../page/figures.js';
import { CLI, commandWithOutput } from '../run/ours.js';
import { runProcess } from '../run/process.js';
import { projectPath, textFile } from '../run/scratch.js';

async function compareOnThreeTables(model: string): Promise<Outcome> {
  const args = ['compare', 'sonar', 'ionosphere', 'breast-cancer', '-m', model, '--repeats', sized(5, 1)];
  const ran = await commandWithOutput([...args, '--format', 'json'], { cap: 120 });
  if (!isReading(ran)) return ran;
  const results: Result[] = JSON.parse(ran.output).results;
  return {
    seconds: ran.seconds,
    peakBytes: ran.peakBytes,
    digest: JSON.stringify(results.map(({ metrics }) => metrics)),
  };
}

const renamedModule: Case = {
  section: 'runs',
  name: 'airs2 as a renamed module',
  target: {
    goal: `the built-in's results, in at most ${times(1.3)} its CPU time`,
    check: ({ ours, builtIn }) => ({
      measured: `${times(ours.seconds / builtIn.seconds)}: ${time(ours.seconds)} against ${time(builtIn.seconds)}`,
      met: ours.digest === builtIn.digest && ours.seconds <= 1.3 * builtIn.seconds,
    }),
  },
  async measure() {
    const module = await textFile('renamed.mjs', () => [
      `import { airs2, defineClassifier } from '${pathToFileURL(projectPath('dist/bundle/index.js'))}';`,
      "export default defineClassifier({ ...airs2.definition, name: 'renamed' });",
    ]);
    return { builtIn: await compareOnThreeTables('airs2'), ours: await compareOnThreeTables(module) };
  },
};

/** The last time that each Python process reported. They are killed and not waited for, so no parent counts them. */
function pythonSeconds(printed: string): number {
  const reports = [...printed.matchAll(/python seconds (\d+) ([\d.]+)/g)];
  return sum([...new Map(reports.map(([, pid, seconds]) => [pid, Number(seconds)])).values()]);
}

const pythonJobs = (cores: number): Case => ({
  section: 'runs',
  name: `100 small jobs in Python, with --jobs ${cores}`,
  target: {
    goal: "at most 2 s of CPU time beyond a script's",
    check: ({ ours, peer }) => ({
      measured: `${time(ours.seconds - peer.seconds)} added to ${time(peer.seconds)}`,
      met: ours.seconds - peer.seconds <= 2,
    }),
  },
  async measure(): Promise<Sides> {
    const python = process.env.AISBENCH_PYTHON;
    if (!python) return { ours: { missing: 'AISBENCH_PYTHON is not set' } };
    const [forest, data] = [projectPath('bench/peers/timed_forest'), projectPath('datasets/iris.csv')];
    const [repeats, env] = [sized(10, 1), { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', MKL_NUM_THREADS: '1' }];
    const script = await runProcess(python, [`${forest}.py`, data, String(10 * repeats)], { cap: 120, env });
    const args = ['compare', data, '-m', `python:${forest}.TimedForest:n_estimators=10`, '--repeats', repeats];
    const usage = ['--require', projectPath('bench/run/usage.cjs')];
    const ran = await runProcess(process.execPath, [...usage, CLI, ...args, '--jobs', cores].map(String), { cap: 120 });
    return {
      peer: 'output' in script ? { seconds: pythonSeconds(script.errors), peakBytes: null } : script,
      ours:
        'output' in ran ? { seconds: JSON.parse(ran.usage).seconds + pythonSeconds(ran.errors), peakBytes: null } : ran,
    };
  },
});

export const OWN_MODEL_CASES: Case[] = [renamedModule, pythonJobs(1), pythonJobs(2)];
