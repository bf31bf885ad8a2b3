import { percentText } from '../core/phrases.js';
import type { Clustering } from '../models/network/clustering.js';
import type { OutputFormat, PrintedCell, PrintedTable } from './document.js';
import { counted, listed, metricFigure, metricText, numberFigure, numberFigures, numberText, slug } from './phrases.js';
import { renderDocument, renderJson } from './render.js';
import type { FiledTable } from './table-files.js';

const LISTED_EDGES = 10;
const LISTED_ROW_RANGES = 12;
/** Past this many classes, the table of clusters names only the commonest in each. */
const CLASS_COLUMNS = 8;

/** A summary; as CSV, each row's cluster; as JSON, everything. Rows count from 1, as in a spreadsheet. */
export async function formatClustering(clustering: Clustering, format: OutputFormat): Promise<string> {
  if (format === 'json') return renderJson({ ...clustering, map: undefined });
  if (format === 'csv') {
    const rows = clustering.assignments.map((cluster, row) => [row + 1, cluster]);
    return (await import('./text/csv.js')).renderCsv(['row', 'cluster'], rows);
  }
  const heading = clusteringTitle(clustering);
  return renderDocument([{ heading }, clusteringText(clustering), ...clusteringTables(clustering)], format);
}

export function clusteringTitle({ dataset, model, clusters }: Clustering): string {
  return `${dataset}: ${counted(clusters.length, 'cluster')} by ${model}`;
}

export function clusteringText({ assignments, cells, clusters, agreement }: Clustering): string {
  const network = `The network has ${counted(cells.length, 'cell')} for ${counted(assignments.length, 'row')}`;
  if (clusters.length === 1) return `${network}, all in one cluster. The parameter clusters can ask for more.`;
  const sizes = listed(clusters.map(({ rows }) => numberText(rows)));
  const found = `${network}, in ${counted(clusters.length, 'cluster')} of ${sizes} rows.`;
  if (!agreement) return found;
  // Purity alone would mislead: a large class makes it high, and so do many small clusters.
  const index = metricText('adjustedRandIndex', agreement.adjustedRandIndex);
  return `${found} Their agreement with the labels is ${index}, where 0 is chance and 1 is perfect (adjusted Rand index).`;
}

export function clusteringTables(clustering: Clustering): FiledTable[] {
  const tables = [networkTable(clustering), clustersTable(clustering), treeTable(clustering), rowsTable(clustering)];
  const about = `Data: ${clustering.dataset}. Model: ${clustering.model}.`;
  return tables
    .filter(({ rows }) => rows.length > 0)
    .map((table) => ({ ...table, about, kind: 'results', name: `results-${slug(table.title)}` }));
}

function networkTable({
  assignments,
  cells,
  compressionRate,
  suppressionThreshold,
  agreement,
}: Clustering): PrintedTable {
  const percentage = (value: number) => ({ text: percentText(value), value });
  const rows: PrintedCell[][] = [
    ['Rows', numberFigure(assignments.length)],
    ['Cells', numberFigure(cells.length)],
    ['Compression rate', percentage(compressionRate)],
    ['Suppression threshold', numberFigure(suppressionThreshold)],
  ];
  if (agreement) {
    rows.push(['Adjusted Rand index', metricFigure('adjustedRandIndex', agreement.adjustedRandIndex)]);
    rows.push(['Purity', percentage(agreement.purity)]);
  }
  const notes = agreement ? ['The labels were not used to find the clusters, only to measure their agreement.'] : [];
  return { title: 'Network', columns: ['Measure', 'Value'], rows, notes };
}

function clustersTable({ clusters, agreement }: Clustering): PrintedTable {
  const { classes = [], counts = [] } = agreement ?? {};
  const isWide = classes.length > CLASS_COLUMNS;
  const labelCells = (own: number[] = []): PrintedCell[] =>
    isWide ? [classes[own.indexOf(Math.max(...own))], numberFigure(Math.max(...own))] : own.map(numberFigure);
  return {
    title: 'Clusters',
    columns: ['Cluster', 'Rows', 'Cells', ...(isWide ? ['Commonest label', 'Rows with it'] : classes)],
    rows: clusters.map(({ rows, cells }, cluster) => [
      String(cluster),
      ...[rows, cells].map(numberFigure),
      ...labelCells(counts[cluster]),
    ]),
  };
}

function treeTable({ tree, cells }: Clustering): PrintedTable {
  const ranked = tree.toSorted((a, b) => Number(b.cut) - Number(a.cut) || b.length - a.length);
  const shown = ranked.filter(({ cut }, place) => cut || place < LISTED_EDGES);
  const lengths = numberFigures(shown.map(({ length }) => length));
  const rest = `${shown.length} of ${counted(tree.length, 'edge')}: the cut ones, then the longest. JSON has them all.`;
  return {
    title: 'Minimum spanning tree',
    columns: ['Cells', 'Length', 'Lies'],
    rows: shown.map(({ from, to, cut }, row) => [
      `${from} to ${to}`,
      lengths[row],
      cut ? `between clusters ${cells[from].cluster} and ${cells[to].cluster}` : `in cluster ${cells[to].cluster}`,
    ]),
    notes: shown.length < tree.length ? [rest] : [],
  };
}

/** Each cluster's rows, as in "1-50, 53". */
function rowsTable({ clusters, assignments }: Clustering): PrintedTable {
  const ranges = clusters.map((): string[] => []);
  for (let first = 0, end = 1; first < assignments.length; end++) {
    if (assignments[end] === assignments[first]) continue;
    ranges[assignments[first]].push(end === first + 1 ? `${end}` : `${first + 1}-${end}`);
    first = end;
  }
  const isLong = ({ length }: string[]) => length > LISTED_ROW_RANGES;
  return {
    title: 'Rows of each cluster',
    columns: ['Cluster', 'Rows'],
    rows: ranges.map((own, cluster) => [
      String(cluster),
      own.slice(0, LISTED_ROW_RANGES).join(', ') + (isLong(own) ? ', ...' : ''),
    ]),
    notes: ranges.some(isLong) ? ["CSV and JSON have every row's cluster."] : [],
  };
}
