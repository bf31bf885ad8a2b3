/** The scores in a file of predictions: which columns hold them, and whether they agree with the predicted classes. */
import { range, sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { numberText } from '../core/phrases.js';
import { quote, quoteSome } from '../data/tables/sheet.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import { scoresOfClass } from '../evaluation/ranking.js';
import type { GroundTruth } from '../tasks/task.js';

/** Before a class's name, as in `score:bug`, `prob_bug`, mlr3's `prob.bug` or tidymodels' `.pred_bug`. */
const SCORE_WORD = /^(?:(?:y|pred(?:ict(?:ed)?)?)_)?(?:score|prob(?:a|ability)?|\.pred)(?:[:_. ] ?|$)/i;
/** Forms that mean a score only around a class's name: `p_bug`, `p1`, `probBug`, `P(bug)`, `confidence(bug)` or `bug_prob`. */
const AROUND_CLASS =
  /^(?:prob(?:ability|a(?![a-z]))?|score|pr(?![a-z])|p(?![a-z])|conf(?:idence)?|logit)(?: ?\((.+)\)|[:_. ]?(?:class[_. ])?(.+))$|^(.+)[_. ](?:score|prob(?:a|ability)?)$/i;

export interface ScoreColumns {
  /** The score columns: none, one for each class, or a single one. */
  positions: number[];
  /** The class that a single column is for. A detector's is for the anomalous one. */
  owner?: number;
}

/** `names` are the file's columns, with undefined for those that have another use. */
export function findScores(
  names: readonly (string | undefined)[],
  { classes, focus, scoresPerRow }: GroundTruth,
  findClass: (text: string) => number,
  file: string,
): ScoreColumns {
  const suffixes = names.map((name) => (name && SCORE_WORD.test(name) ? name.replace(SCORE_WORD, '') : undefined));
  const single = suffixes.indexOf('');
  if (scoresPerRow === 1) {
    if (single < 0) throw new UserError(`${file} has no column "score", which a detector needs.`);
    return { positions: [single], owner: 1 };
  }
  const positionsIn = (texts: readonly (string | undefined)[]): number[] => {
    const codes = texts.map((text) => (text ? findClass(text) : -1));
    return classes.map((_, code) => codes.indexOf(code));
  };
  const [prefixed, bare] = [positionsIn(suffixes), positionsIn(names)];
  const around = positionsIn(names.map((name = '') => AROUND_CLASS.exec(name)?.slice(1).join('')));
  const whole = [prefixed, around, bare].find((positions) => !positions.includes(-1));
  if (whole) return { positions: whole };
  const named = prefixed.some((position) => position >= 0) ? prefixed : around;
  const owner = named.findIndex((position) => position >= 0);
  if (focus !== undefined && owner >= 0) return { positions: [named[owner]], owner };
  if (focus !== undefined && single >= 0) return { positions: [single], owner: focus };
  const unread = names.filter((name): name is string => SCORE_WORD.test(name ?? ''));
  if (unread.length === 0) return { positions: [] };
  const lacking = quote(`score:${classes[prefixed.indexOf(-1)]}`);
  throw new UserError(`${file} has ${quoteSome(unread)}, but needs a score for each class: it has no ${lacking}.`);
}

/**
 * Turns the scores as they were read, `positions.length` a row, into one for each class. Hard answers and a single margin
 * become scores of opposite signs: those rank the rows alike, but cannot pass for probabilities, here or once exported.
 */
export function completeScores(
  answers: readonly Classified[],
  { positions, owner }: ScoreColumns,
  { scoresPerRow: width }: GroundTruth,
): Classified[] {
  const total = Number(answers.every(({ scores }) => scores.every((score) => score >= 0 && score <= 1)));
  // Of two logits, or two models' probabilities, neither ranks the rows alone: their difference does.
  const areApart = width === 2 && positions.length === 2 && !answers.every(({ scores }) => arePairsOfSumOne(scores));
  return answers.map(({ predicted, scores: given }) => {
    if (areApart) return { predicted, scores: given.map((score, at) => score - given[at ^ 1]) };
    if (positions.length === width) return { predicted, scores: given };
    const scores = Float64Array.from({ length: predicted.length * width }, (_, at) => {
      const [row, label] = [Math.floor(at / width), at % width];
      if (owner === undefined) return label === predicted[row] ? 1 : -1;
      return label === owner ? given[row] : total - given[row];
    });
    return { predicted, scores };
  });
}

/** Within what rounding to two digits leaves. */
const arePairsOfSumOne = (scores: Float64Array): boolean =>
  scores.every((score, at) => Math.abs(score + scores[at ^ 1] - 1) <= 0.02);

/** Refuses scores that mostly contradict the predicted classes, and gives a caution for any that do. */
export function checkScores(
  answers: readonly Classified[],
  columns: ScoreColumns & { names: string[] },
  truth: GroundTruth,
  whose: string,
): string | undefined {
  if (columns.positions.length === 0) return undefined;
  const width = truth.scoresPerRow;
  return width <= 2 ? checkOrder(answers, columns, truth, whose) : checkTopScores(answers, width, whose);
}

/** Of two classes, any threshold may have been used, but it puts every flagged row above every other in its split. */
function checkOrder(
  answers: readonly Classified[],
  { names, owner }: ScoreColumns & { names: string[] },
  { scoresPerRow: width, focus = 1, classes }: GroundTruth,
  whose: string,
): string | undefined {
  const label = owner ?? focus;
  const [name, own, other] = [names[owner === undefined ? label : 0], classes[label], classes[1 - label]].map(quote);
  const splits = answers.map(({ scores, predicted }) =>
    Array.from(width === 1 ? scores : scoresOfClass(scores, 2, label), (score, row) => ({
      score,
      isFlagged: predicted[row] === label,
    })),
  );
  const all = splits.flat();
  // Under leave-one-out no split has a pair.
  const counts = (splits.some(({ length }) => length > 1) ? splits : [all]).map(countPairs);
  const [agreeing, reversed] = [sum(counts.map((pairs) => pairs.agreeing)), sum(counts.map((pairs) => pairs.reversed))];
  const start = `The column ${name} of ${whose} contradicts "predicted"`;
  const isAll = (test: (row: ScoredRow) => boolean): boolean => width === 2 && owner !== undefined && all.every(test);
  if (reversed > 0 && agreeing > 0 && isAll(({ score }) => score >= 0.5 && score <= 1))
    throw new UserError(
      `${start}: it seems to be the predicted class's probability. Give that of ${own} in every row.`,
    );
  if (reversed > agreeing) {
    const rename =
      owner === undefined
        ? 'The two score columns may be swapped'
        : `If it is the score of ${other}, name it ${quote(`score:${classes[1 - label]}`)}`;
    const way = width === 1 ? 'A higher score must be more anomalous: negate it' : rename;
    throw new UserError(`${start}: it is mostly lower where ${own} is predicted. ${way}.`);
  }
  const mixed = 'AUC follows the scores, and accuracy the predictions';
  if (reversed > 0) {
    const pairs = `${numberText(reversed)} of ${numberText(reversed + agreeing)} pairs`;
    return `${start}: in ${pairs} of rows, the one predicted as ${own} has the lower score. ${mixed}.`;
  }
  if (agreeing === 0 && isAll(({ score, isFlagged }) => (isFlagged ? score < 0.5 : score > 0.5)))
    return `${start}: it favours the class that is not predicted in every row. It is read as the score of ${own}.`;
  if (agreeing === 0 && splits.some((rows) => rows.some(({ isFlagged }) => isFlagged !== rows[0].isFlagged)))
    return `${start}: the scores rank no row above another, whichever class is predicted. ${mixed}.`;
  return undefined;
}

interface ScoredRow {
  score: number;
  isFlagged: boolean;
}

/** The concordant and discordant pairs of a flagged row and another, as in Kendall's tau. Ties count as neither. */
function countPairs(rows: readonly ScoredRow[]): { agreeing: number; reversed: number } {
  const countBelow = (isUpperFlagged: boolean): number => {
    const isUpper = (row: ScoredRow): number => Number(row.isFlagged === isUpperFlagged);
    let [lower, pairs] = [0, 0];
    for (const row of rows.toSorted((a, b) => a.score - b.score || isUpper(b) - isUpper(a))) {
      if (isUpper(row)) pairs += lower;
      else lower++;
    }
    return pairs;
  };
  return { agreeing: countBelow(true), reversed: countBelow(false) };
}

/** Of more classes, the predicted one should have the highest score. */
function checkTopScores(answers: readonly Classified[], width: number, whose: string): string | undefined {
  const isOutscored = ({ scores, predicted }: Classified, row: number): boolean =>
    scores.subarray(row * width, (row + 1) * width).some((score) => score > scores[row * width + predicted[row]]);
  const outscored = sum(
    answers.map((split) => range(split.predicted.length).filter((row) => isOutscored(split, row)).length),
  );
  if (outscored === 0) return undefined;
  const rows = sum(answers.map(({ predicted }) => predicted.length));
  const problem = `The scores of ${whose} contradict "predicted": in ${numberText(outscored)} of ${numberText(rows)} rows another class has a higher one. Check that each score column has its own class's name.`;
  if (2 * outscored > rows) throw new UserError(problem);
  return problem;
}
