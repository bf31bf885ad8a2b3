/** A stored study as `aisbench report` shows it: by other measures or against another model, with no new run. */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../core/errors.js';
import type { DatasetSummary, Study } from '../core/study.js';
import { MEASURES } from '../evaluation/measures/built-in.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import { checkReference } from '../evaluation/statistics/reference.js';
import { readMetrics } from '../experiment/plan-measures.js';
import { bestFirst } from '../experiment/result.js';
import { MistakeList } from '../report/tables/mistake-list.js';
import { hasFigures, resultsOf } from '../report/tables/results.js';
import { listMistakes, scorePredictions } from '../tasks/scoring.js';
import { readPredictions } from './stored-predictions.js';

export interface Revision {
  /** Keys of measures, or paths of modules. The first ranks the models. */
  metrics?: string[];
  reference?: string;
  onNote?(text: string): void;
}

type Results = Study['results'];

export async function reviseStudy(
  stored: Study,
  folder: string,
  { metrics, reference = stored.reference, onNote }: Revision,
): Promise<{ study: Study; mistakes: MistakeList }> {
  const storedKeys = stored.measures?.map(({ key }) => key);
  const { keys, own } = await readMetrics(metrics, storedKeys);
  checkReference(
    stored.datasets.map((dataset) => resultsOf(stored, dataset)),
    reference,
  );
  const [study, mistakes] = [{ ...stored, reference, datasets: [], results: [] } as Study, new MistakeList()];
  for (const dataset of stored.datasets) {
    const results = resultsOf(stored, dataset);
    // The built-in measures that apply were all computed in the run, unless they are newer than it.
    const wanted = [...MEASURES.filter(({ key }) => keys?.includes(key) && !(key in results[0].metrics)), ...own];
    const path = dataset.files?.predictions;
    const rescored = path && (await rescore(join(folder, path), dataset, results, wanted, mistakes));
    if (path && !rescored) onNote?.(`${path} is missing or was changed, so it is not used.`);
    const revised = rescored || results.map((result) => without(result, own));
    const summary = keys ? measuredBy(dataset, keys, revised[0].metrics) : dataset;
    study.datasets.push(summary);
    study.results.push(...revised.sort(bestFirst(summary.rankBy)));
  }
  const lacking = keys?.find((key) => !study.results.some((result) => key in result.metrics));
  if (lacking !== undefined) throw unmeasurable(lacking, [...MEASURES, ...own], folder);
  return { study, mistakes };
}

/** A module's measure replaces a stored one of the same key, whose code may have been different. */
function without(result: Results[number], measures: readonly AnyMeasure[]): Results[number] {
  const kept = Object.entries(result.metrics).filter(([key]) => !measures.some((measure) => measure.key === key));
  return { ...result, metrics: Object.fromEntries(kept) };
}

/** Scores the stored predictions for the `wanted` measures and all mistakes. Undefined if they do not give `results`. */
async function rescore(
  path: string,
  dataset: DatasetSummary,
  results: Results,
  wanted: readonly AnyMeasure[],
  mistakes: MistakeList,
): Promise<Results | undefined> {
  if (!results.some(hasFigures)) return results;
  const predictions = await readPredictions(path, dataset, results[0].confusion.labels);
  if (!predictions) return undefined;
  const { truth, splits, answersOf } = predictions;
  const pools = splits.length > results[0].details.splits.accuracy.length;
  const { score, blankEvidence } = scorePredictions(truth, splits, pools);
  const measures = wanted.filter(({ needs = [] }) => needs.every((need) => blankEvidence[need] !== undefined));
  const scores = results.map((result) => {
    const { threshold } = result;
    const jobs = answersOf(result).map((answers) => ({ answers, threshold, seconds: result.seconds }));
    return score(jobs, measures);
  });
  if (!scores.every(({ confusion }, at) => isDeepStrictEqual(confusion, results[at].confusion))) return undefined;
  return results.map((result, at) => {
    const { metrics, pooled, details } = scores[at];
    mistakes.add(dataset, result.label, listMistakes(truth, splits, answersOf(result)));
    const stored = result.details;
    return {
      ...result,
      metrics: { ...without(result, wanted).metrics, ...metrics },
      pooled: { ...result.pooled, ...pooled },
      details: {
        ...stored,
        splits: { ...stored.splits, ...details.splits },
        mistakeCount: details.mistakeCount,
        ...(stored.roc && { roc: details.roc, precisionRecall: details.precisionRecall }),
        // Formats 1 and 2 counted outliers in the last bin, and kept the histograms of only a few models.
        ...(!stored.scoreHistogram?.outliers && { scoreHistogram: details.scoreHistogram }),
      },
    };
  });
}

/** A data set that has none of the measures keeps its own. */
function measuredBy(dataset: DatasetSummary, keys: readonly string[], metrics: object): DatasetSummary {
  const [fit, unfit] = [true, false].map((side) => keys.filter((key) => key in metrics === side));
  return {
    ...dataset,
    ...(fit.length > 0 && { rankBy: fit[0], shown: fit, askedMetrics: fit }),
    notes: [
      ...new Set([...dataset.notes, ...(unfit.length > 0 ? [`It cannot be measured by ${unfit.join(', ')}.`] : [])]),
    ],
  };
}

function unmeasurable(key: string, measures: readonly AnyMeasure[], folder: string): UserError {
  const needs = measures.find((measure) => measure.key === key)?.needs ?? [];
  const lack = needs.length > 0 ? ` that have what it needs (${needs.join(', ')})` : '';
  return new UserError(
    `${key} cannot be computed from ${folder}, which holds no predictions${lack}. If it applies to your data, run the study again with --metrics.`,
  );
}
