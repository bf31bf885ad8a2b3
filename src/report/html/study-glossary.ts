/** The terms of a study's page: its measures, models and parameters in their own words, and those of its methods. */
import { groupBy } from '../../core/group.js';
import type { Study } from '../../core/study.js';
import { describeMeasure } from '../../evaluation/measures/descriptions.js';
import { MODELS } from '../../models/registry.js';
import { initialsOf } from '../charts/names.js';
import { listed, metricName, sentence } from '../phrases.js';
import type { Term } from './parts.js';

/** Each term, how to spot it on the page, and its meaning. */
// biome-ignore format: one term a line
const TERMS: [term: string, pattern: RegExp, meaning: string][] = [
  ['95% interval', /95% interval/, 'A range made so that it holds the true mean, or the true difference, in 95% of studies.'],
  ['Across projects', /across projects/i, 'Each data set is tested after training on the other projects.'],
  ['Across versions', /across versions/i, 'Each release is tested after training on the release before it.'],
  ['Anomaly score', /anomal/i, "A detector's number for how unlike the normal training data something is. Higher is more anomalous."],
  ['Attack type', /Attack type/, 'A kind of anomaly, as the names of the files or folders tell it.'],
  ['Baseline', /baseline/i, 'A standard model that is no immune algorithm, shown for comparison. Leaderboards mark it with *.'],
  ['Bootstrap', /bootstrap/i, 'Each round trains on rows drawn with replacement, and tests on the rows that were not drawn.'],
  ['Calibration error', /\bcalibration\b|reliability/i, 'The mean gap between a probability and how often it came true, over ten bins that count by their rows (ECE). A reliability chart draws those bins. Lower is better.'],
  ['Cells', /\bcells\b/i, 'The memory cells, detectors or stored rows that a fitted model keeps. It measures the size of the model.'],
  ["Cliff's delta", /Cliff's delta/, "From -1 to 1: how much more often one model's score is better than worse than another's, over all pairs of data sets. Its size is negligible below 0.147, small below 0.33, medium below 0.474, and else large."],
  ["Cohen's d", /Cohen's d/, 'The difference of two means, in standard deviations. Below 0.2 it is negligible.'],
  ['Confusion matrix', /confusion matri/i, 'For each actual class, how often each class was predicted.'],
  ['Copies', /\bcopies\b/i, 'Rows or traces that are equal. A model can answer for a copy of its training data from memory.'],
  ['Critical difference (CD)', /critical.difference|Nemenyi/i, "By Nemenyi's test, two mean ranks further apart than this differ significantly, allowing for all pairs of models."],
  ['Cross-validation', /cross-validation|\bfolds?\b/i, 'The rows are dealt into folds. Each fold is tested once, by a model that was trained without it.'],
  ['Cumulative', /Cumulative/, 'Over all events from the first one scored up to that point.'],
  ['Detector', /\bdetectors?\b/i, 'A model that learns from normal data alone and flags what differs; also one cell of such a model.'],
  ['Epitope', /epitope/i, 'The string of bits by which an organ or a virus can be recognised.'],
  ['Event', /\bevents\b/i, 'One item of a stream. The clean events at its start are trained on, and not scored.'],
  ['False alarm (FA)', /false.alarm/i, 'Something normal or negative that was flagged. A detector is asked for a rate of them, expects one from held-out normal data, and obtains one on the test data.'],
  ['Feature', /\bfeatures?\b/i, 'A column that the models may use.'],
  ['Friedman test', /Friedman/, 'Tests whether three or more models differ at all, by their ranks on each data set.'],
  ['Given test set', /\bgiven (test set|fold|split)/i, 'The user or the data set said what to test on.'],
  ['Grouped', /\bgrouped\b|over groups|by group|group-out/i, 'The rows of one group are all trained on or all tested, never both.'],
  ['Holdout', /holdout/i, 'One part of the rows is tested, after training on the rest.'],
  ['Holm p', /\bHolm/, "A p-value raised by Holm's correction, so that all the comparisons together make a false claim in at most 5% of studies."],
  ['Identifier', /identifier/i, 'A column that names the rows, and is no feature.'],
  ['Intrusion', /intrusion/i, 'A run of consecutive non-self events.'],
  ['Job', /\bjobs? failed|failed in/, 'One model, fitted and tested once.'],
  ['Lead', /\bleads?\b/i, 'How far the best mean is ahead of the next.'],
  ['Leak', /\bleak/i, 'A column that gives the class away, and would not be known in time to predict it.'],
  ['Leave-p-out', /leave-\w+-(group-)?out/i, 'Every row, or every set of p rows, is tested in turn after training on all others. The predictions are scored together.'],
  ['May be chance', /may be chance|cannot be told/, 'The evidence for the difference is too weak, so the models cannot be told apart. That does not show that they are equal.'],
  ['Mean rank', /mean rank/i, "A model's place on each data set, averaged. 1 is the best."],
  ['Module', /Popt|IFA|20% of lines/, 'The file or class that a row of defect data describes. Reading it costs its lines.'],
  ['Not tested', /not tested/, 'There was one test set only, or the lead never varied, so its error is unknown.'],
  ['Outlier', /outlier/i, 'A score further than three interquartile ranges from the middle half of each class.'],
  ['p', /\bp [=<]|p-value|Holm p/, 'The chance of a difference at least this large if the models were equally good.'],
  ['Permutation importance', /Permutation importance/, 'How much worse a measure gets when the values of one column are shuffled among the test rows.'],
  ['Points', /\bpoints\b/, 'A difference of percentages: 82% is 2 points above 80%.'],
  ['Pooled', /Pooled/, 'Computed once from all test predictions together, and so not a mean.'],
  ['Positive class', /\bpositives?\b/i, 'The class to be found, such as the defective or the anomalous one. The other is negative.'],
  ['Precision-recall curve', /Precision-recall/, 'Precision against recall, as the threshold falls.'],
  ['Principal component', /principal component/, 'A direction in which the rows vary most. The first two show many columns on a plane. A cell that reads only some columns counts as average in the others, and so lies near the middle.'],
  ['Profile', /\bprofile\b/, 'A known family of public files, which says what their columns are.'],
  ['Protocol', /Protocol/, 'How the data is parted into what is trained on and what is tested.'],
  ['Reference', /the reference/i, 'The model that was chosen for the others to be tested against. Without one, that is the leader.'],
  ['Repeat', /\d repeats/, 'The whole protocol once more, with other random draws.'],
  ['ROC curve', /\bROC\b/, 'Recall against the share of false alarms, as the threshold falls. The diagonal is guessing.'],
  ['Run', /(over|each|\d) runs?\b/, 'One pass over a stream, with a seed of its own.'],
  ['Score', /\bScore\b/, "A model's number for one row: the probability of a class, or how anomalous it is."],
  ['Score, then learn', /score, then learn/i, 'A model answers each event before it may learn from it (prequential evaluation).'],
  ['Scott-Knott rank', /Scott-Knott/, 'Sorts the models into groups, of which 1 is the best. This is Scott-Knott ESD (effect size difference), version 2, in which a boundary must also pass paired tests. Models that share a rank may still differ.'],
  ['sd', /± sd|standard deviation/, 'The standard deviation: how much a figure varies. It follows the ± sign.'],
  ['Search', /the search chose/, 'A model tries settings inside its training rows, and keeps the best.'],
  ['Self, non-self', /\bself\b/i, 'Normal events, and those that should raise an alarm.'],
  ['Sensitivity', /Sensitivity of/, "How a model's score changes with its parameters."],
  ['SHA-256', /SHA-256/, 'A checksum, which changes if any value of the data does.'],
  ['Signals', /\bsignals\b/, 'Three numbers that come with an event and describe its surroundings: signs of pathogens (PAMP), of danger and of safety.'],
  ['Significant', /significant/, 'Equally good models would show such a difference in under 5% of studies. That is the 5% level.'],
  ['Split', /\bsplits?\b/i, 'One choice of rows to train on and rows to test on.'],
  ['Stratified', /stratified/i, 'Each test set has about the same share of each class as the whole table.'],
  ['Support', /\bSupport\b/, 'How many test predictions were for rows of that class.'],
  ['t-test, corrected resampled', /resampled t-test/, "Nadeau and Bengio's test of two models on the same splits. It allows for the training rows that splits share."],
  ['t-test, paired', /paired t-test/, 'Tests whether the mean difference between two models on the same runs is zero.'],
  ['Target', /\btarget\b/i, 'The column to be predicted.'],
  ['Threshold', /threshold/i, 'The score above which a model raises an alarm, or predicts the positive class.'],
  ['Tied', /\btied\b/, 'Another model has the same mean as the leader.'],
  ['Time', /\bTime\b/, 'The mean time to fit a model once and answer for its test data. It varies with the machine and its load.'],
  ['Time order', /time order|the latest/, 'Models train only on rows older than those that they are tested on.'],
  ['Trace', /\btraces?\b/i, 'The sequence of calls that one process made.'],
  ['Trials', /\bTrials\b/, 'How many combinations of parameters a model tried inside each training set. An untuned model has 1.'],
  ['Wilcoxon signed-rank test', /Wilcoxon/, 'Tests two models by the signs and the ranks of their differences on each data set. It needs six data sets or more.'],
  ['Win/tie/loss', /Win\/tie\/loss/, 'On how many data sets a model has a better, an equal and a worse mean than the other.'],
];

/** `text` is what the page shows. */
export function studyGlossary(study: Study, text: string): Term[] {
  const methods = TERMS.filter(([, pattern]) => pattern.test(text)).map(([term, , meaning]): Term => [term, meaning]);
  const initial = ([term]: Term) => term.toLowerCase();
  const models = modelsOf(study);
  return [...measureTerms(study, text), ...modelTerms(models), ...parameterTerms(study, models, text), ...methods].sort(
    (a, b) => (initial(a) < initial(b) ? -1 : 1),
  );
}

function measureTerms({ results }: Study, text: string): Term[] {
  const keys = new Set(results.flatMap(({ metrics, pooled }) => Object.keys({ ...metrics, ...pooled })));
  const isShown = (name: string) => new RegExp(`(?<!\\w)${name.replace(/\W/g, '.{1,6}')}(?!\\w)`).test(text);
  return [...keys].flatMap((key): Term[] => {
    const { heading, explanation, lowerIsBetter } = describeMeasure(key);
    if (!explanation || ![heading, metricName(key)].some(isShown)) return [];
    return [[heading, explanation + (lowerIsBetter ? ' Lower is better.' : '')]];
  });
}

/** Models of different kinds may share a name, and then their parameters tell them apart. */
function modelsOf({ results }: Study): typeof MODELS {
  const distinct = groupBy(results, ({ model, params }) => `${model} ${Object.keys(params)}`);
  return MODELS.filter(({ definition: { name, params: schema } }) =>
    [...distinct.values()].some(
      ([{ model, params }]) => model === name && Object.keys(params).every((key) => key in schema),
    ),
  );
}

/** The parameters that were set or searched, which names, axes and tables show. A chart may use their initials. */
function parameterTerms({ results }: Study, models: typeof MODELS, text: string): Term[] {
  const named = new Set(
    results.flatMap(({ model, details, tuned = [] }) =>
      Object.keys({ ...details.given, ...tuned[0] }).map((key) => `${model} ${key}`),
    ),
  );
  const parameters = models.flatMap(({ definition: { name, params } }) =>
    Object.entries(params).flatMap(([key, { summary }]) => (named.has(`${name} ${key}`) ? { name, key, summary } : [])),
  );
  return [...groupBy(parameters, ({ key }) => key)].map(([key, own]) => {
    const short = initialsOf(key);
    const isShortened = short !== key && new RegExp(`[:,]${short}=`).test(text);
    const meanings = [...groupBy(own, ({ summary }) => summary)].map(([summary, alike]) =>
      sentence(`Parameter of ${listed([...new Set(alike.map(({ name }) => name))])}: ${summary}`),
    );
    return [isShortened ? `${key} (${short})` : key, meanings.join(' ')];
  });
}

function modelTerms(models: typeof MODELS): Term[] {
  return [...groupBy(models, ({ definition }) => definition.name)].map(([name, own]) => [
    name,
    own
      .map(({ kind, definition }) => `${sentence(kind.replace('-', ' ')).slice(0, -1)}: ${definition.summary}`)
      .map(sentence)
      .join(' '),
  ]);
}
