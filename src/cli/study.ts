import type { Study } from '../core/study.js';
import { type Plan, planExperiment } from '../experiment/plan.js';
import type { Experiment } from '../experiment/spec.js';
import { prepareStudy } from '../library/run-study.js';
import { passedOverText } from '../report/notices.js';
import { FEW_DATASETS, formatStudy } from '../report/study.js';
import { startProgress } from './progress.js';
import { writeThenShow } from './show.js';
import type { RunFlags } from './study-options.js';
import { note, print } from './terminal.js';

/** Runs an experiment and shows what it found: the one path of `compare`, `detect`, `stream` and `run`. */
export async function runStudy(
  asked: Experiment | Plan,
  { format, summary: isSummary, reference, timeLimit, jobs, out, queue }: RunFlags,
): Promise<void> {
  const plan = 'experiment' in asked ? asked : await planExperiment(asked, note);
  plan.experiment.timeLimit = timeLimit ?? plan.experiment.timeLimit;
  plan.experiment.reference = reference ?? plan.experiment.reference;
  const progress = startProgress();
  const { run, write } = await prepareStudy(plan, { jobs, out, queue, onProgress: progress.update, onNote: note });
  const isBrief = isSummary || plan.benchmarks.length > FEW_DATASETS;
  if (!isSummary) describe(plan, isBrief);

  const study = await run().finally(() => progress.stop());
  for (const [index, { name, notes }] of study.datasets.entries()) {
    const late = notes.filter((text) => !plan.benchmarks[index].summary.notes.includes(text));
    for (const text of isBrief ? [] : late) note(`${name}: ${text}`);
  }
  const isDescribed = format === 'table' && process.stdout.isTTY && process.stderr.isTTY;
  const show = async () => {
    await print(await formatStudy(study, format, { isDescribed, isSummary }));
    noteFailures(study);
  };
  await writeThenShow(out, () => write(study), show);
}

function describe({ benchmarks, passedOver }: Plan, isBrief: boolean): void {
  for (const { description, notes, cautions = [] } of benchmarks.map(({ summary }) => summary))
    note([description, ...(isBrief ? [] : notes), ...cautions].join('\n  '));
  if (isBrief)
    note(`The notes on these ${benchmarks.length} data sets are in the report of --out, and in --format json.`);
  passedOverText({ passedOver }).forEach(note);
}

function noteFailures({ results, jobs }: Study): void {
  for (const { dataset, label, errors = [] } of results) {
    for (const error of new Set(errors)) note(`${label} failed on ${dataset}: ${error}`);
  }
  if (jobs.failed > 0) process.exitCode = 1;
}
