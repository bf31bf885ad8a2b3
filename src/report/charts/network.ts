import type { Clustering } from '../../models/network/clustering.js';
import { type Chart, INK } from './chart.js';
import { labelColour } from './model-views.js';
import { shortName } from './names.js';
import { drawVega, quantity, TALL_PLOT } from './vega.js';

export function networkCharts({ map, tree, clusters }: Clustering): Chart[] {
  if (!map) return [];
  const { axes, rows, cells } = map;
  const color = labelColour(clusters.length);
  const edgeLayer = (isCut: boolean) => ({
    data: {
      values: tree
        .filter(({ cut }) => cut === isCut)
        .map(({ from, to }) => ({ x: cells[from].x, y: cells[from].y, x2: cells[to].x, y2: cells[to].y })),
    },
    mark: {
      type: 'rule' as const,
      color: INK,
      ...(isCut ? { strokeDash: [5, 4], strokeWidth: 1.5 } : { opacity: 0.45 }),
    },
    encoding: { x2: { field: 'x2' }, y2: { field: 'y2' } },
  });
  const [x, y] = ['x', 'y'].map((field, axis) =>
    quantity(field, shortName(axes[axis]), { zero: false }, { grid: false }),
  );
  const draw = () =>
    drawVega(
      {
        ...TALL_PLOT,
        encoding: { x, y },
        layer: [
          { data: { values: rows }, mark: { type: 'circle', size: 22, opacity: 0.3 }, encoding: { color } },
          edgeLayer(false),
          edgeLayer(true),
          {
            data: { values: cells },
            mark: {
              type: 'point',
              shape: 'diamond',
              filled: true,
              size: 55,
              opacity: 1,
              stroke: INK,
              strokeWidth: 0.5,
            },
            encoding: { color },
          },
        ],
      },
      { label: clusters.map((_, cluster) => `cluster ${cluster}`) },
    );
  const cuts = clusters.length > 1 ? 'Dashed edges were cut.' : 'No edge was cut.';
  const caption = `Faint dots are rows, sampled when there are many, in scaled units. Diamonds are cells. ${cuts}`;
  return [{ name: 'network', title: 'The network and its minimum spanning tree', caption, draw }];
}
