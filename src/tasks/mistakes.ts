import { range } from '../core/arrays.js';
import type { Mistake } from '../core/study.js';
import type { Answers, GroundTruth } from './task.js';

/**
 * The `most` rows that a model got wrong most often and then most confidently, and how many it got wrong in all. The
 * classes take turns, so that false alarms do not crowd out the misses.
 */
export function worstMistakes(
  truth: GroundTruth,
  { rows, scores, predicted }: Answers,
  most: number,
): { mistakes: Mistake[]; mistakeCount: number } {
  const { classes, labels, scoresPerRow: width } = truth;
  const [tested, wrong] = [new Int32Array(labels.length), new Int32Array(labels.length)];
  const worst = new Int32Array(labels.length);
  const scoreAt = (at: number) => scores[width === 1 ? at : at * width + predicted[at]];
  // A detector is most confident that a row is normal when its score is lowest.
  const confidence = (at: number) => (width === 1 && predicted[at] === 0 ? -scoreAt(at) : scoreAt(at));
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at];
    tested[row]++;
    if (predicted[at] === labels[row]) continue;
    if (wrong[row]++ === 0 || confidence(at) > confidence(worst[row])) worst[row] = at;
  }
  const missed = range(labels.length).filter((row) => wrong[row] > 0);
  const [share, sureness] = [new Float64Array(labels.length), new Float64Array(labels.length)];
  for (const row of missed) {
    share[row] = wrong[row] / tested[row];
    sureness[row] = confidence(worst[row]);
  }
  missed.sort((a, b) => share[b] - share[a] || sureness[b] - sureness[a]);
  const turns = new Int32Array(classes.length);
  const turnOf = new Int32Array(labels.length);
  for (const row of missed) turnOf[row] = turns[labels[row]]++;
  const listed = missed.filter((row) => turnOf[row] < most).sort((a, b) => turnOf[a] - turnOf[b]);
  const mistakes = Array.from(listed.subarray(0, most), (row) => ({
    row: truth.rowNumbers?.[row] ?? row + 1,
    id: truth.ids?.[row],
    actual: classes[labels[row]],
    predicted: classes[predicted[worst[row]]],
    score: scoreAt(worst[row]),
    wrong: wrong[row],
    tested: tested[row],
  }));
  return { mistakes, mistakeCount: missed.length };
}
