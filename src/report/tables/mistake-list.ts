import type { DatasetSummary, Mistake, Result, Study } from '../../core/study.js';
import { protocolOf } from '../scope.js';
import { csvLines, renderCsv } from '../text/csv.js';
import { resultsOf } from './results.js';

const FIELDS = ['row', 'id', 'actual', 'predicted', 'score', 'wrong', 'tested'];

const keyOf = (dataset: string, label: string): string => JSON.stringify([dataset, label]);

/** Every mistake of every model, for mistakes.csv. A study keeps only the worst few, since there may be millions. */
export class MistakeList {
  private readonly lines = new Map<string, string>();

  add(dataset: DatasetSummary, label: string, mistakes: readonly Mistake[]): void {
    this.lines.set(keyOf(dataset.name, label), linesOf(dataset, label, mistakes));
  }

  has({ dataset, label }: Result): boolean {
    return this.lines.has(keyOf(dataset, label));
  }

  /** In pieces. A result that was not added has the few that the study keeps. */
  csv(study: Study): string[] {
    const pieces = study.datasets.flatMap((dataset) =>
      resultsOf(study, dataset).map(
        ({ label, details }) =>
          this.lines.get(keyOf(dataset.name, label)) ?? linesOf(dataset, label, details.mistakes ?? []),
      ),
    );
    return [renderCsv(['dataset', 'label', ...FIELDS, 'protocol'], []), ...pieces];
  }
}

function linesOf(dataset: DatasetSummary, label: string, mistakes: readonly Mistake[]): string {
  // Each text is quoted once, since it recurs on many lines.
  const [start, protocol] = csvLines([[dataset.name, label], [protocolOf(dataset)]]);
  const classes = [...new Set(mistakes.flatMap(({ actual, predicted }) => [actual, predicted]))];
  const classCells = new Map(csvLines(classes.map((name) => [name])).map((cell, at) => [classes[at], cell]));
  const ids = csvLines(mistakes.map(({ id }) => [id]));
  return mistakes
    .map(
      ({ row, actual, predicted, score, wrong, tested }, at) =>
        `${[start, row, ids[at], classCells.get(actual), classCells.get(predicted), score, wrong, tested, protocol].join()}\n`,
    )
    .join('');
}
