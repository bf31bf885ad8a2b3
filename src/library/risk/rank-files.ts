import { range, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { counted } from '../../core/phrases.js';
import { randomOfSplit } from '../../core/random.js';
import type { Table } from '../../core/table.js';
import { dayOf, describeCommits, type History, type SnapshotFile } from '../../data/git/history.js';
import { featuresOf, historyTable } from '../../data/git/table.js';
import type { Classifier } from '../../estimators/classifier.js';
import { areProbabilities } from '../../evaluation/measures/probabilities.js';
import { scoresOfClass } from '../../evaluation/ranking.js';
import { buildModel } from '../../experiment/job.js';
import { entriesOf } from '../../experiment/plan-models.js';
import type { RunOptions } from '../../experiment/run.js';
import type { ModelSpec } from '../../experiment/spec.js';
import type { MappedRanking } from '../../report/risk/ranking.js';
import type { Model, ModelEntry } from '../../tasks/task.js';
import { backtest, FEWEST_ROWS, hasOfEachClass } from './backtest.js';
import { riskByFolder } from './folders.js';
import { plainReasons, untrainedReasons } from './reasons.js';

export interface RankingRequest extends Pick<RunOptions, 'jobs' | 'onProgress'> {
  model: ModelSpec['name'];
  top: number;
  perLine: boolean;
  seed: number;
}

interface Scorer {
  scoresOf(files: readonly SnapshotFile[]): ArrayLike<number>;
  reasonsOf(files: readonly SnapshotFile[]): string[][];
}

/** The history is read only once the model is known to be sound. */
export async function rankFiles(
  readHistory: () => Promise<History>,
  { model, top, perLine, seed, ...running }: RankingRequest,
): Promise<MappedRanking> {
  const [entry] = await entriesOf({ name: model });
  const classifier = (await buildFittable(entry, seed)) as Classifier;
  const history = await readHistory();
  const table = historyTable(history);
  const learns = hasOfEachClass(table.target.labels, FEWEST_ROWS);
  const scorer = learns ? fitScorer(classifier, table, seed) : UNTRAINED;

  const { files, time } = history.latest;
  const scores = scorer.scoresOf(files);
  const scored = files.map((file, row) => ({ ...file, score: scores[row], lines: file.metrics.lines }));
  const priorityOf = ({ score, lines }: (typeof scored)[number]) => (perLine ? score / lines : score);
  const riskiest = scored.toSorted((a, b) => priorityOf(b) - priorityOf(a) || b.lines - a.lines).slice(0, top);
  const reasons = scorer.reasonsOf(riskiest);
  return {
    repository: history.name,
    commit: history.commit,
    date: dayOf(time),
    model: learns ? (typeof model === 'string' ? model : entry.name) : null,
    perLine,
    backtest: learns ? await backtest(table, model, seed, running) : null,
    fileCount: files.length,
    files: riskiest.map(({ path, score, lines, latestFix }, place) => ({
      path,
      score,
      lines,
      reasons: reasons[place],
      ...(latestFix && { latestFix: { date: dayOf(latestFix.time), subject: latestFix.subject } }),
    })),
    ...riskByFolder(scored),
    notes: [describeCommits(history)],
    cautions: [...(learns ? [] : [whyUntrained(table)]), ...history.cautions],
  };
}

async function buildFittable(entry: ModelEntry, seed: number): Promise<Model> {
  const { python } = entry;
  if (!python) return buildModel(entry, 'classifier');
  return (await import('../../experiment/python/model.js')).loadPythonModel({ ...entry, python }, 'classifier', seed);
}

function fitScorer(classifier: Classifier, table: Table, seed: number): Scorer {
  const fitted = classifier.fitRows(table, range(table.rows), randomOfSplit(seed));
  // Reasons are for the predicted class. With this threshold, that is "fixed" even for a score under a half.
  const alwaysFixed = classifier.restore({ ...fitted.snapshot, threshold: -1 });
  return {
    scoresOf(files) {
      const { scores } = fitted.answer(featuresOf(files));
      if (areProbabilities(scores, 2)) return scoresOfClass(scores, 2, 1);
      throw new UserError(
        `${classifier.definition.name} gives scores that are not probabilities. Add calibrate=sigmoid to it.`,
      );
    },
    reasonsOf: (files) =>
      alwaysFixed.reasons(featuresOf(files)).map((reasons, row) => plainReasons(files[row].metrics, reasons)),
  };
}

const UNTRAINED: Scorer = {
  scoresOf: (files) => files.map(({ metrics }) => metrics.lines * metrics.commits_decayed),
  reasonsOf: (files) => files.map(({ metrics }) => untrainedReasons(metrics)),
};

function whyUntrained({ rows, target }: Table): string {
  const fixed = sum(target.labels);
  const instead = 'so the files are ranked by lines times recent commits, with no backtest';
  if (rows === 0) return `There are too few fixes to learn from in under 180 days of history, ${instead}.`;
  const found = `a fix followed for ${fixed} of the ${counted(rows, 'file')} in past snapshots, and it takes ${FEWEST_ROWS} with and ${FEWEST_ROWS} without`;
  return fixed < FEWEST_ROWS
    ? `There are too few fixes to learn from (${found}), ${instead}. If this project words its fixes otherwise, give --fix-pattern or --bug-keys.`
    : `There are too few files without fixes to learn from (${found}), ${instead}.`;
}
