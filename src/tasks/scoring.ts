/** Computes a model's metrics and curves from what its jobs returned. */

import { concatenate, countEach, gather } from '../core/arrays.js';
import type { Confusion, MetricValues, Mistake, ResultDetails } from '../core/study.js';
import { classReports, countConfusion } from '../evaluation/confusion.js';
import { rankingCurves, reliabilityCurve, scoreHistogram } from '../evaluation/curves.js';
import { confusionEvidence, measureAll } from '../evaluation/measures/evidence.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import { areProbabilities } from '../evaluation/measures/probabilities.js';
import type { SplitRecipe } from '../evaluation/protocols.js';
import { rank, scoresOfClass } from '../evaluation/ranking.js';
import { summarise } from '../evaluation/summary.js';
import { worstMistakes } from './mistakes.js';
import type { Answers, Dataset, GroundTruth, JobResult } from './task.js';

const MISTAKES_KEPT = 10;

/** The measures shown for detection, on tables and on traces. */
export const DETECTION_SHOWN = 'auc prAuc detectionAt1 detectionAt5 detectionAt10 accuracy precision recall'.split(' ');

const NO_ANSWERS: Answers = { rows: new Int32Array(), scores: new Float64Array(), predicted: new Int32Array() };

function join(parts: readonly Answers[]): Answers {
  const all = [NO_ANSWERS, ...parts];
  return {
    rows: concatenate(all.map(({ rows }) => rows)),
    scores: concatenate(all.map(({ scores }) => scores)),
    predicted: concatenate(all.map(({ predicted }) => predicted)),
  };
}

/** How a data set whose jobs return predictions is scored. With `pools`, a repeat's predictions are joined first. */
export function scorePredictions(
  truth: GroundTruth,
  splits: readonly SplitRecipe[],
  pools: boolean,
): Pick<Dataset, 'score' | 'blankEvidence' | 'truth'> {
  const score: Dataset['score'] = (jobs, measures) => {
    const groups: (Answers | undefined)[][] = [];
    for (const [index, split] of splits.entries()) {
      const answers = jobs[index].answers;
      const group = pools ? split.repeat : index;
      groups[group] ??= [];
      groups[group].push(answers && { ...answers, rows: truth.testRows(split) });
    }
    const all = join(groups.flat().filter((answers) => answers !== undefined));
    const labels = gather(truth.labels, all.rows);
    const thresholds = jobs.flatMap(({ threshold }) => threshold ?? []);
    const metrics = groups.map((group) =>
      group.every((answers) => answers !== undefined) ? measureAll(truth.evidenceOf(join(group)), measures) : {},
    );
    const scores = summariseSplits(
      metrics,
      countConfusion(truth.classes, labels, all.predicted),
      truth.focus,
      measures,
    );
    return {
      ...scores,
      ...(truth.copies !== undefined && { copies: truth.copies }),
      details: {
        ...scores.details,
        ...chartsOf(all.scores, labels, truth.focus, thresholds),
        testsPerRow: all.rows.length / countEach(all.rows, truth.labels.length).filter(Boolean).length || 1,
        ...worstMistakes(truth, all, MISTAKES_KEPT),
      },
    };
  };
  return { score, truth, blankEvidence: truth.evidenceOf(NO_ANSWERS) };
}

/** Every row that a model got wrong, worst first. `answers` follows the splits. */
export function listMistakes(
  truth: GroundTruth,
  splits: readonly SplitRecipe[],
  answers: readonly JobResult['answers'][],
): Mistake[] {
  const parts = answers.flatMap((own, at) => (own ? { ...own, rows: truth.testRows(splits[at]) } : []));
  return worstMistakes(truth, join(parts), Infinity).mistakes;
}

/** Means over the splits, and the metrics of the summed confusion matrix. A split whose job failed has no values. */
export function summariseSplits(
  values: readonly MetricValues[],
  confusion: Confusion,
  focus: number | undefined,
  measures: readonly AnyMeasure[],
): ReturnType<Dataset['score']> {
  const splits = measures.map(({ key }) => [key, values.map((split) => split[key] ?? null)] as const);
  return {
    metrics: Object.fromEntries(splits.map(([key, own]) => [key, summarise(own)])),
    pooled: measureAll(confusionEvidence(confusion, focus), measures),
    perClass: classReports(confusion),
    confusion,
    details: { splits: Object.fromEntries(splits) },
  };
}

/** A detector has one score a row, and a classifier one for each class. */
function chartsOf(
  scores: Float64Array,
  labels: Int32Array,
  focus: number | undefined,
  thresholds: number[],
): Partial<ResultDetails> {
  if (labels.length === 0) return {};
  if (scores.length === labels.length)
    return { ...rankingCurves(rank(scores, labels)), scoreHistogram: scoreHistogram(scores, labels, thresholds) };
  const curves = focus === undefined ? {} : rankingCurves(rank(scoresOfClass(scores, 2, focus), labels, focus));
  if (!areProbabilities(scores, scores.length / labels.length)) return curves;
  return { ...curves, reliability: reliabilityCurve(scores, labels, focus) };
}
