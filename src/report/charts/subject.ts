import { groupBy } from '../../core/group.js';
import type { DatasetSummary, Result, Study } from '../../core/study.js';
import { describeMeasure } from '../../evaluation/measures/descriptions.js';
import { counted, numberText } from '../phrases.js';
import { splitNoun, splitsOf } from '../tables/results.js';
import type { Chart } from './chart.js';

/** What one data set's charts are drawn from. */
export interface Subject {
  dataset: DatasetSummary;
  /** Best first, without those that failed altogether. */
  results: Study['results'];
  /** A model keeps its colour throughout a report. */
  colourOf(result: Result): string;
}

/** In the unit of the metric's heading. */
export function plotted(metric: string, value: number): number {
  return describeMeasure(metric).percent ? 100 * value : value;
}

/** The start of a caption: what its figures come from, and whether they are means or pool the predictions. */
export function sourceNote({ dataset, results }: Subject, kind: 'means' | 'pooled'): string {
  const count = Math.max(...results.map(splitsOf));
  if (count === 1) return dataset.task === 'stream' ? 'From one run' : 'From one set of test predictions';
  const splits = counted(count, splitNoun(dataset));
  return kind === 'means' ? `Means over ${splits}` : `From the predictions of ${splits} together`;
}

/** The end of a caption that owns up to leaving models out. */
export function selectionNote(shown: number, total: number): string {
  return shown < total ? ` The best ${shown} of ${numberText(total)} are shown.` : '';
}

export const MOST_LINES = 8;
export const MOST_VIEWS = 4;

/** The best setting of each algorithm before any second one. */
export function mostTelling(results: Subject['results']): Subject['results'] {
  const firsts = new Set([...groupBy(results, ({ model }) => model).values()].map(([best]) => best));
  return results.toSorted((a, b) => Number(!firsts.has(a)) - Number(!firsts.has(b)));
}

/** The first `most` charts of a kind, whose captions own up to the others. */
export function firstCharts(charts: readonly Chart[], most: number): Chart[] {
  const note =
    charts.length > most ? ` Only the best ${most} of ${numberText(charts.length)} such charts are drawn.` : '';
  return charts.slice(0, most).map((chart) => ({ ...chart, caption: chart.caption + note }));
}

/** The results whose cells are drawn. A baseline's cells are only its training rows, so it comes last. */
export function mappedResults(results: Subject['results']): Subject['results'] {
  const mapped = results.filter(({ details }) => details.cellMap?.rows.length);
  return mostTelling(mapped.sort((a, b) => Number(a.baseline) - Number(b.baseline))).slice(0, MOST_VIEWS);
}
