import type { Clustering } from '../../models/network/clustering.js';
import type { DrawnChart } from '../charts/chart.js';
import { clusteringTables, clusteringText, clusteringTitle } from '../clustering.js';
import { paramsText } from '../phrases.js';
import { tablePath } from '../table-files.js';
import { Figures, FileLinks, Notes, renderPage, type Term, termsIn } from './parts.js';
import { TableView } from './table-view.js';

const TABLE_FILES = [
  { name: 'JSON', path: 'results.json' },
  { name: 'Markdown', path: 'tables/results.md' },
];

const TERMS: Term[] = [
  [
    'Adjusted Rand index',
    'How well the clusters agree with the labels, over all pairs of rows: 1 is perfect, and 0 is chance.',
  ],
  ['Cell', 'A point of the immune network. It stands for the rows that are nearest to it.'],
  ['Compression rate', 'How many fewer cells there are than rows, as a share of the rows.'],
  ['Dendrogram', 'A tree that shows at which distance groups of cells join.'],
  [
    'Minimum spanning tree',
    'The shortest set of edges that joins all cells. Cutting some of them leaves the clusters.',
  ],
  ['Principal component', 'A direction in which the rows vary most. The first two show many columns on a plane.'],
  ['Purity', "The share of rows that have their cluster's commonest label."],
  ['Single linkage', 'The distance between two groups is that of their nearest cells.'],
  ['Suppression threshold', 'Of two cells nearer to each other than this, one is removed.'],
];

export function clusteringPage(clustering: Clustering, charts: readonly DrawnChart[]): string {
  const title = clusteringTitle(clustering);
  const content = (
    <>
      <Notes kind="verdict" notes={[clusteringText(clustering)]} />
      <FileLinks
        files={[
          { name: "Each row's cluster", path: 'tables/results.csv' },
          { name: 'Cells', path: 'tables/cells.csv' },
          { name: 'Tree', path: 'tables/tree.csv' },
        ]}
      />
      <Figures charts={charts} />
      <div class="pair">
        {clusteringTables(clustering).map((table) => (
          <TableView table={table} files={[...TABLE_FILES, { name: 'LaTeX', path: tablePath(table.name, 'tex') }]} />
        ))}
      </div>
      <Notes notes={[`Settings: ${paramsText({ seed: clustering.seed, ...clustering.params })}.`]} />
    </>
  );
  return renderPage(title, [{ id: 'clusters', name: title, content }], (text) => termsIn(text, TERMS));
}
