import { type Answer, leadersOf, MOST_LEADERS } from '../answers.js';
import type { PrintedCell, PrintedTable } from '../document.js';
import { cautionsOf } from '../notices.js';
import { gapFigure, gapHeading, largest, listed, metricFigure, metricHeading, metricName } from '../phrases.js';
import { baselineNotes, markedLabel } from './results.js';

/** A line for each data set. The answers share their measure and protocol. */
export function summaryTable(answers: readonly Answer[], protocol: string): PrintedTable {
  const [{ metric }] = answers;
  const hasRivals = answers.some(({ lead }) => lead);
  const like = largest(answers.map(({ leader }) => leader?.mean));
  const rows = answers.map((answer): PrintedCell[] => {
    const { dataset, leader, lead } = answer;
    return [
      dataset.name,
      listed(leadersOf(answer).map(markedLabel), MOST_LEADERS),
      metricFigure(metric, leader?.mean ?? null, like),
      ...(hasRivals ? [gapFigure(metric, lead?.size ?? null, like), lead?.certainty ?? ''] : []),
    ];
  });
  return {
    title: `The best on each data set by ${metricName(metric)}: ${protocol}`,
    columns: [
      'Data set',
      'Best',
      metricHeading(metric),
      ...(hasRivals ? [gapHeading('Lead', metric), 'Is it real?'] : []),
    ],
    rows,
    notes: [...baselineNotes(answers.flatMap(leadersOf)), ...cautionsOf(answers.map(({ dataset }) => dataset))],
  };
}
