/** The output folder of `aisbench risk`. */
import type { OutputFile } from '../../storage/output-folder.js';
import type { DrawnChart } from '../charts/chart.js';
import { drawCharts } from '../charts/draw.js';
import { chartFiles, latexFiles } from '../file-contents.js';
import { Figures, type FileLink, Folded, Notes, renderPage, type Term, termsIn } from '../html/parts.js';
import { TableView } from '../html/table-view.js';
import { type FiledTable, tablePath } from '../table-files.js';
import { riskMap } from './map.js';
import type { MappedRanking } from './ranking.js';
import {
  backtestTable,
  filesTable,
  foldersTable,
  formatRanking,
  rankingTitle,
  snapshotsTable,
  verdicts,
} from './text.js';

const RANKING_FILES = [
  { name: 'CSV', format: 'csv', path: 'tables/results.csv' },
  { name: 'JSON', format: 'json', path: 'results.json' },
  { name: 'Markdown', format: 'md', path: 'tables/results.md' },
] as const;

export async function rankingFiles(ranking: MappedRanking): Promise<OutputFile[]> {
  const { backtest } = ranking;
  const [charts] = await drawCharts([[riskMap(ranking)]]);
  const texts = RANKING_FILES.map(async ({ format, path }) => ({
    path,
    content: await formatRanking(ranking, format),
  }));
  const backtests = backtest ? [backtestTable(backtest), snapshotsTable(backtest)] : [];
  return [
    { path: 'report.html', content: rankingPage(ranking, charts) },
    ...(await Promise.all(texts)),
    ...(await latexFiles([filesTable(ranking), foldersTable(ranking), ...backtests])),
    ...chartFiles([charts]),
  ];
}

function Table({ table, files = [] }: { table: FiledTable; files?: readonly FileLink[] }) {
  return <TableView table={table} files={[...files, { name: 'LaTeX', path: tablePath(table.name, 'tex') }]} />;
}

const TERMS: Term[] = [
  ['AUC', 'The chance that a file which was fixed later outscores one which was not. Guessing gets 0.5.'],
  [
    'Backtest',
    'The ranking is made again at past dates, from what was known then, and checked against the fixes that followed.',
  ],
  ['May be chance', 'The lead varies too much between dates, or there are too few dates, to rule out luck.'],
  ['Proxy', 'A stand-in. Defects cannot be seen in a history, but the commits that say they fix something can.'],
  [
    'Recall at 20% of lines',
    'The share of the fixed files that are read whole within 20% of all lines, in order of score per line.',
  ],
  ['Size alone', 'The baseline, which knows nothing of a file but its lines. A model must beat it to be worth using.'],
  ['Wilcoxon signed-rank test', 'Tests two rankings by the signs and the ranks of their differences at each date.'],
];

function rankingPage(ranking: MappedRanking, charts: readonly DrawnChart[]): string {
  const { backtest, cautions, notes, commit } = ranking;
  const title = rankingTitle(ranking);
  const content = (
    <>
      <Notes kind="verdict" notes={verdicts(ranking)} />
      <Notes kind="caution" notes={cautions} />
      {backtest && <Table table={backtestTable(backtest)} />}
      <div class="wide">
        <Figures charts={charts} />
      </div>
      <Table table={filesTable(ranking, true)} files={RANKING_FILES} />
      <Table table={foldersTable(ranking)} />
      {backtest && (
        <Folded summary="Backtest at each date">
          <Table table={snapshotsTable(backtest)} />
        </Folded>
      )}
      <Notes notes={[...notes, `The last commit read is ${commit}.`]} />
    </>
  );
  return renderPage(title, [{ id: 'risk', name: title, content }], (text) => termsIn(text, TERMS));
}
