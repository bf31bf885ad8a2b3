import { checkOptions } from '../core/options.js';
import { readParam } from '../core/params.js';
import { planExperiment } from '../experiment/plan.js';
import { EXPERIMENT_PARAMS } from '../experiment/spec.js';
import type { Comparisons } from '../report/comparisons.js';
import { type ExperimentInput, type MetricInput, toDatasetSpec } from './inputs.js';
import type { OwnKey, Study } from './results.js';
import { prepareStudy, type StudyOptions } from './run-study.js';

/**
 * Runs what `aisbench compare`, `detect`, `stream` and `run` do: an experiment file, or an object with its keys. In an
 * object, tables, models and measures may stand in place of their names.
 * @example
 * const { results } = await runExperiment({ datasets: ['iris'], models: ['knn', airs2({ k: 5 })] });
 */
export function runExperiment<Metric extends MetricInput = never>(
  experiment: ExperimentInput<Metric>,
  options?: StudyOptions,
): Promise<Study<OwnKey<Metric>> & { comparisons: Comparisons }>;
export function runExperiment<Metric extends MetricInput = never>(
  experiment: string | ExperimentInput<Metric>,
  options?: StudyOptions,
): Promise<Study<string> & { comparisons: Comparisons }>;
export async function runExperiment(
  experiment: string | ExperimentInput,
  options: StudyOptions = {},
): Promise<Study<string> & { comparisons: Comparisons }> {
  checkOptions('runExperiment', options, ['jobs', 'out', 'queue', 'onProgress', 'onNote']);
  if (options.jobs !== undefined) readParam('jobs', EXPERIMENT_PARAMS.jobs, options.jobs);
  const plan =
    typeof experiment === 'string'
      ? await (await import('../experiment/spec-file.js')).planExperimentFile(experiment, undefined, options.onNote)
      : await (await import('../experiment/spec-check.js')).checkAndPlan(experiment, '.', (checked) =>
          planExperiment(
            {
              ...checked,
              comparisons: checked.comparisons.map((one) => ({ ...one, datasets: one.datasets.map(toDatasetSpec) })),
            },
            options.onNote,
          ),
        );
  const { run, write } = await prepareStudy(plan, options);
  const study = await run();
  await write(study);
  return { ...study, comparisons: (await import('../report/comparisons.js')).compareModels(study) };
}
