/** A risk ranking as sentences and tables. */
import { percentText } from '../../core/phrases.js';
import { isSignificantlyPositive } from '../../evaluation/statistics/wilcoxon.js';
import type { DocumentPart, Figure, OutputFormat } from '../document.js';
import {
  counted,
  listed,
  metricFigure,
  metricHeading,
  metricText,
  metricWithUnit,
  numberFigure,
  numberText,
  spreadFigure,
} from '../phrases.js';
import { renderDocument, renderJson } from '../render.js';
import type { FiledTable } from '../table-files.js';
import type { Backtest, MappedRanking, RiskRanking } from './ranking.js';

export async function formatRanking({ tiles: _, ...ranking }: MappedRanking, format: OutputFormat): Promise<string> {
  if (format === 'json') return renderJson(ranking);
  if (format === 'csv') {
    const rows = ranking.files.map(({ path, score, lines, reasons, latestFix }) => [
      ...[path, score, lines, reasons.join('; ')],
      ...[latestFix?.date, latestFix?.subject],
    ]);
    const columns = ['path', 'score', 'lines', 'reasons', 'latestFixDate', 'latestFixSubject'];
    return (await import('../text/csv.js')).renderCsv(columns, rows);
  }
  const { backtest, cautions } = ranking;
  const parts: DocumentPart[] = [{ heading: rankingTitle(ranking) }, ...verdicts(ranking), ...cautions];
  return renderDocument([...parts, ...(backtest ? [backtestTable(backtest)] : []), filesTable(ranking)], format);
}

export const rankingTitle = ({ repository, date }: RiskRanking): string => `${repository}: files by risk on ${date}`;

/** How far to trust the ranking. Where there is no model, a caution says why. */
export function verdicts({ model, backtest }: RiskRanking): string[] {
  if (model === null) return [];
  if (!backtest) return ['This history is too short for a backtest, so nothing shows how far to trust the ranking.'];
  const [own, size] = backtest.results;
  const { length } = backtest.snapshots;
  const [recall, sizeRecall] = [own, size].map(({ metrics }) => metrics.recallAt20.mean ?? 0);
  const [auc, sizeAuc] = [own, size].map(({ metrics }) => metrics.auc.mean ?? 0);
  const gainsIn = (metric: string) =>
    own.splits[metric].map((value, at) => (value ?? 0) - (size.splits[metric][at] ?? 0));
  const measures = [
    { name: 'AUC', isAhead: auc > sizeAuc, gains: gainsIn('auc') },
    { name: 'recall', isAhead: recall > sizeRecall, gains: gainsIn('recallAt20') },
  ];
  const behind = measures.filter(({ isAhead }) => !isAhead).map(({ name }) => name);
  // The dates share their files, so passing the test proves little, and only failing it is reported.
  const unsure = measures
    .filter(({ isAhead, gains }) => isAhead && !isSignificantlyPositive(gains))
    .map(({ name }) => name);
  const leads = gainsIn('auc').filter((gain) => gain > 0).length;
  return [
    `In a backtest at ${counted(length, 'past date')}, reading 20% of the lines in order of score per line found ` +
      `${metricWithUnit('recallAt20', recall)} of the files that were fixed later, against ${metricWithUnit('recallAt20', sizeRecall)} by size alone. ` +
      `The AUC was ${metricText('auc', auc)} against ${metricText('auc', sizeAuc)}, and higher at ${leads} of ${counted(length, 'date')}.` +
      (behind.length > 0 ? ` By ${listed(behind)}, the model does no better than size here.` : '') +
      (unsure.length > 0 ? ` The lead in ${listed(unsure)} may be chance (Wilcoxon signed-rank test, 5% level).` : ''),
  ];
}

export function backtestTable({ snapshots, results }: Backtest): FiledTable {
  const keys = Object.keys(results[0].metrics);
  const total = (key: 'files' | 'fixed') => numberText(snapshots.reduce((count, one) => count + one[key], 0));
  return {
    kind: 'results',
    name: 'backtest',
    title: 'Backtest',
    columns: ['Ranking', ...keys.map(metricHeading)],
    rows: results.map(({ label, metrics }) => [label, ...keys.map((key) => spreadFigure(key, metrics[key]))]),
    notes: [
      `Mean and standard deviation over the dates from ${snapshots[0].date} to ${snapshots.at(-1)?.date}, each ranked from the labels known by then. ` +
        `Of ${total('files')} files at those dates, ${total('fixed')} were fixed (a proxy label).`,
    ],
  };
}

export function snapshotsTable({ snapshots, results }: Backtest): FiledTable {
  const figures = Object.keys(results[0].metrics).flatMap((key) =>
    results.map(({ splits }, place) => ({
      key,
      heading: `${metricHeading(key)}: ${place === 0 ? 'model' : 'size'}`,
      values: splits[key],
    })),
  );
  return {
    kind: 'results',
    name: 'backtest-dates',
    title: 'Backtest at each date',
    columns: ['Date', 'Files', 'Fixed (proxy)', ...figures.map(({ heading }) => heading)],
    rows: snapshots.map(({ date, files, fixed }, at) => [
      date,
      ...[files, fixed].map(numberFigure),
      ...figures.map(({ key, values }) => metricFigure(key, values[at])),
    ]),
  };
}

export const scoreFigure = ({ model }: RiskRanking, score: number): Figure =>
  model === null ? numberFigure(score) : { text: percentText(score), value: score };

const scoreMeaning = ({ model }: RiskRanking): string =>
  model === null
    ? 'The score is lines times commits, where a commit counts half as much for each year of its age.'
    : `The score is what ${model} gives for a fix in the next 180 days, a proxy for a defect.`;

/** A page has room for another column than a terminal. */
export function filesTable(ranking: RiskRanking, isWide = false): FiledTable {
  const { files, fileCount, perLine } = ranking;
  return {
    kind: 'results',
    name: 'files',
    title: `The ${files.length < fileCount ? `riskiest ${numberText(files.length)} of ` : ''}${counted(fileCount, 'source file')}${perLine ? ', by score per line' : ''}`,
    columns: ['File', 'Score', 'Reasons', ...(isWide ? ['Latest fix'] : [])],
    rows: files.map(({ path, score, reasons, latestFix }) => [
      path,
      scoreFigure(ranking, score),
      reasons.join('; '),
      ...(isWide ? [latestFix ? `${latestFix.date}: ${latestFix.subject}` : ''] : []),
    ]),
    notes: [scoreMeaning(ranking)],
  };
}

export const folderName = (path: string): string => path || './';

export function foldersTable(ranking: RiskRanking): FiledTable {
  return {
    kind: 'results',
    name: 'folders',
    title: 'Folders',
    columns: ['Folder', 'Mean score', 'Files', 'Lines'],
    rows: ranking.folders.map(({ path, score, files, lines }) => [
      folderName(path),
      scoreFigure(ranking, score),
      ...[files, lines].map(numberFigure),
    ]),
    notes: ['A folder includes its subfolders, except those that are listed.', scoreMeaning(ranking)],
  };
}
