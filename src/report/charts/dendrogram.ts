import { counted } from '../../core/phrases.js';
import type { Clustering } from '../../models/network/clustering.js';
import { type Chart, INK } from './chart.js';
import { labelColour } from './model-views.js';
import { drawVega, quantity, TALL_PLOT } from './vega.js';

const MOST_LEAVES = 150;

export interface Branch {
  /** The length of the edge that joins its two parts; 0 for a leaf. */
  height: number;
  /** Undefined if its cells lie in several clusters. */
  cluster?: number;
  parts: Branch[];
  isCut?: boolean;
}

/** Single linkage: the spanning tree's edges join the cells, shortest first. The lowest joins make larger leaves. */
export function dendrogram({ cells, tree }: Pick<Clustering, 'cells' | 'tree'>, mostLeaves = MOST_LEAVES): Branch {
  const groups = cells.map(({ cluster }, cell) => ({
    cells: [cell],
    branch: { height: 0, cluster, parts: [] } as Branch,
  }));
  for (const [joined, { from, to, length, cut }] of tree.toSorted((a, b) => a.length - b.length).entries()) {
    const [small, large] = [groups[from], groups[to]].sort((a, b) => a.cells.length - b.cells.length);
    const cluster = small.branch.cluster === large.branch.cluster ? large.branch.cluster : undefined;
    const isLeaf =
      cells.length - joined > mostLeaves && cluster !== undefined && !small.branch.height && !large.branch.height;
    large.branch = isLeaf
      ? { height: 0, cluster, parts: [] }
      : { height: length, cluster, parts: [large.branch, small.branch], isCut: cut };
    for (const cell of small.cells) {
      groups[cell] = large;
      large.cells.push(cell);
    }
  }
  return groups[0].branch;
}

function linesOf(root: Branch) {
  const lines: { x: number; y: number; x2: number; y2: number; label?: number; isCut?: boolean }[] = [];
  let leaves = 0;
  function place({ height, cluster, parts, isCut }: Branch): number {
    if (parts.length === 0) return ++leaves;
    const xs = parts.map(place);
    lines.push({ x: xs[0], y: height, x2: xs[1], y2: height, label: cluster, isCut });
    parts.forEach((part, side) => {
      lines.push({ x: xs[side], y: part.height, x2: xs[side], y2: height, label: part.cluster });
    });
    return (xs[0] + xs[1]) / 2;
  }
  place(root);
  return { lines, leaves };
}

export function dendrogramCharts(clustering: Clustering): Chart[] {
  const { cells, clusters } = clustering;
  if (cells.length < 2) return [];
  const { lines, leaves } = linesOf(dendrogram(clustering));
  const merged =
    leaves < cells.length
      ? ` The ${counted(cells.length, 'cell')} are drawn as ${leaves} leaves, the nearest together.`
      : '';
  const between = (isCut: boolean) => ({
    data: { values: lines.filter((line) => line.label === undefined && Boolean(line.isCut) === isCut) },
    mark: { type: 'rule' as const, color: INK, ...(isCut && { strokeDash: [5, 4], strokeWidth: 1.5 }) },
  });
  const draw = () =>
    drawVega(
      {
        ...TALL_PLOT,
        encoding: {
          x: quantity(
            'x',
            'Cells',
            { domain: [0, leaves + 1], nice: false },
            { labels: false, ticks: false, grid: false },
          ),
          y: quantity('y', 'Distance, in scaled units', { zero: true }),
          x2: { field: 'x2' },
          y2: { field: 'y2' },
        },
        layer: [
          {
            data: { values: lines.filter(({ label }) => label !== undefined) },
            mark: { type: 'rule', strokeWidth: 1.3 },
            encoding: { color: labelColour(clusters.length) },
          },
          between(false),
          between(true),
        ],
      },
      { label: clusters.map((_, cluster) => `cluster ${cluster}`) },
    );
  const cuts =
    clusters.length > 1 ? ' Dashed joins were cut. A cut goes by the rows, so it need not be the highest.' : '';
  const caption = `Single linkage: two groups join at the length of the tree's edge between them.${cuts}${merged}`;
  return [{ name: 'dendrogram', title: "Dendrogram of the network's cells", caption, draw }];
}
