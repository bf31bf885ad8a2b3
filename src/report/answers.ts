/** What a study found on each data set, in a line: who leads, by how much, and whether that is real. */
import type { DatasetSummary, Result, Study } from '../core/study.js';
import { describeMeasure, directionOf } from '../evaluation/measures/descriptions.js';
import { comparableMean } from '../evaluation/statistics/contenders.js';
import { withoutNoise } from '../evaluation/statistics/ranks.js';
import type { Standing } from '../evaluation/statistics/within-dataset.js';
import type { Comparisons } from './comparisons.js';
import { gapFigure, listed, metricName, metricWithUnit, numberText } from './phrases.js';
import { testedMetrics } from './scope.js';
import { meanOf, resultsOf } from './tables/results.js';
import { isBeaten } from './verdicts.js';

export type Certainty = 'significant' | 'may be chance' | 'not tested' | 'tied';

/** How many of the models that share a lead are named. */
export const MOST_LEADERS = 3;

interface Contender {
  result: Result;
  mean: number;
}

export interface Answer {
  dataset: DatasetSummary;
  metric: string;
  /** Undefined if no model has a full result. */
  leader?: Contender;
  /** Undefined if the leader has no rival. */
  lead?: {
    runnerUp: Contender;
    size: number;
    /** The rivals whose mean is the leader's. Baselines come first, so that a shortened list still names one. */
    tied: Contender[];
    /** Significant only if the lead over every tested rival is. */
    certainty: Certainty;
    /** Against the runner-up, with Holm's correction. */
    p: number | null;
  };
}

/** One for each data set and tested measure. */
export function answersOf(study: Study, { withinDatasets }: Comparisons): Answer[] {
  return study.datasets.flatMap((dataset) =>
    testedMetrics(dataset).map((metric) => {
      const within = withinDatasets.find((one) => one.dataset === dataset.name && one.metric === metric);
      return answerOf(dataset, metric, resultsOf(study, dataset), within?.standings ?? []);
    }),
  );
}

/** Each data set's answer for its ranking measure. */
export function mainAnswers(answers: readonly Answer[]): Answer[] {
  return answers.filter(({ dataset, metric }) => metric === dataset.rankBy);
}

function answerOf(
  dataset: DatasetSummary,
  metric: string,
  results: readonly Result[],
  standings: readonly Standing[],
): Answer {
  const contenders = results
    .flatMap((result) => {
      const mean = comparableMean(result, metric);
      return mean === null ? [] : { result, mean };
    })
    .sort((a, b) => directionOf(metric) * withoutNoise(b.mean - a.mean));
  const [leader, runnerUp] = contenders;
  if (!runnerUp) return { dataset, metric, leader };
  // The tests count each test set once, which can give them another leader than the means over all splits have.
  const tested = standings[0]?.label === leader.result.label ? standings : [];
  const test = tested.find(({ label }) => label === runnerUp.result.label)?.test;
  const gapTo = ({ mean }: Contender) => withoutNoise(directionOf(metric) * (leader.mean - mean));
  const tied = contenders
    .slice(1)
    .filter((rival) => gapTo(rival) === 0)
    .sort((a, b) => Number(b.result.baseline) - Number(a.result.baseline));
  const isReal = tested.every((rival) => !rival.test || isBeaten(rival, metric));
  const certainty = tied.length > 0 ? 'tied' : !test ? 'not tested' : isReal ? 'significant' : 'may be chance';
  return {
    dataset,
    metric,
    leader,
    lead: { runnerUp, tied, size: gapTo(runnerUp), certainty, p: test?.adjustedP ?? null },
  };
}

/** The leader, and the rivals that tie with it. */
export function leadersOf({ leader, lead }: Answer): Result[] {
  return leader ? [leader, ...(lead?.tied ?? [])].map(({ result }) => result) : [];
}

export function answerText(answer: Answer): string {
  const { metric, leader, lead } = answer;
  if (!leader) return `No model has a full result for ${metricName(metric)}.`;
  const score = `${metricName(metric)} ${metricWithUnit(metric, leader.mean)}`;
  const names = listed(leadersOf(answer).map(nameOf), MOST_LEADERS);
  if (!lead) return `${names} has ${score}.`;
  if (lead.tied.length > 0) return `${names} share the lead, with ${score}.`;
  return `${names} leads with ${score}, ${gapText(metric, lead.size)} ahead of ${nameOf(lead.runnerUp.result)}.`;
}

function nameOf({ label, baseline }: Result): string {
  return baseline ? `${label} (baseline)` : label;
}

function gapText(metric: string, size: number): string {
  return gapFigure(metric, size).text + (describeMeasure(metric).percent ? ' points' : '');
}

/** What the leader did about the intrusions, where they were counted: on a stream. */
export function intrusionsText({ leader }: Answer, subject = leader?.result.label): string[] {
  if (!leader?.result.metrics.falseAlarmsPer1000) return [];
  const { result } = leader;
  const phrase = (metric: string, words: (figure: string) => string) => {
    const value = meanOf(result, metric);
    if (value === null) return undefined;
    return words(
      describeMeasure(metric).percent ? metricWithUnit(metric, value) : numberText(Number(value.toPrecision(3))),
    );
  };
  const flagged = phrase('recall', (share) => `flagged ${share} of the non-self events`) ?? 'met no non-self event';
  const falseAlarms =
    phrase('falseAlarmsPerDay', (count) => `, with ${count} false alarms a day`) ??
    phrase('falseAlarmsPer1000', (count) => `, with ${count} false alarms in 1,000 events`);
  const found = phrase('intrusionsFound', (share) => ` It found ${share} of the intrusions.`);
  const delay = phrase('detectionDelay', (count) => ` Its mean delay, in events, was ${count}.`);
  return [[`${subject} ${flagged}`, falseAlarms, '.', found, delay].join('')];
}
