import type { Clustering } from '../models/network/clustering.js';
import type { OutputFile } from '../storage/output-folder.js';
import { dendrogramCharts } from './charts/dendrogram.js';
import { drawCharts } from './charts/draw.js';
import { networkCharts } from './charts/network.js';
import { clusteringTables, formatClustering } from './clustering.js';
import { chartFiles, latexFiles } from './file-contents.js';
import { clusteringPage } from './html/clustering-page.js';
import { renderCsv } from './text/csv.js';

export async function clusteringFiles(clustering: Clustering): Promise<OutputFile[]> {
  const [charts] = await drawCharts([[...networkCharts(clustering), ...dendrogramCharts(clustering)]]);
  const cells = clustering.cells.map(({ centre, rows, cluster }, cell) => [cell, cluster, rows, ...centre]);
  const edges = clustering.tree.map(({ from, to, length, cut }) => [from, to, length, cut]);
  return [
    { path: 'report.html', content: clusteringPage(clustering, charts) },
    { path: 'results.json', content: await formatClustering(clustering, 'json') },
    { path: 'tables/results.csv', content: await formatClustering(clustering, 'csv') },
    { path: 'tables/results.md', content: await formatClustering(clustering, 'md') },
    ...(await latexFiles(clusteringTables(clustering))),
    { path: 'tables/cells.csv', content: renderCsv(['cell', 'cluster', 'rows', ...clustering.features], cells) },
    { path: 'tables/tree.csv', content: renderCsv(['from', 'to', 'length', 'cut'], edges) },
    ...chartFiles([charts]),
  ];
}
