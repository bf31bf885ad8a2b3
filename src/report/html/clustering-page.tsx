import type { Clustering } from '../../models/network/clustering.js';
import type { DrawnChart } from '../charts/chart.js';
import { clusteringTables, clusteringText, clusteringTitle } from '../clustering.js';
import { paramsText } from '../phrases.js';
import { tablePath } from '../table-files.js';
import { Figures, FileLinks, Notes, renderPage } from './parts.js';
import { TableView } from './table-view.js';

const TABLE_FILES = [
  { name: 'JSON', path: 'results.json' },
  { name: 'Markdown', path: 'tables/results.md' },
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
  return renderPage(title, [{ id: 'clusters', name: title, content }]);
}
