import { CellPool } from '../../affinity/pool.js';
import { concatenate, countEach, gather, positionsOfEach, range, sum } from '../../core/arrays.js';
import { UserError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type FeatureMatrix, type MatrixFormat, selectMatrix } from '../../core/matrix.js';
import { checkOptions } from '../../core/options.js';
import { integer, type Params, resolveParams } from '../../core/params.js';
import { Random } from '../../core/random.js';
import type { CellMap } from '../../core/study.js';
import type { Table } from '../../core/table.js';
import type { FitOptions } from '../../estimators/fit-options.js';
import { scaleParam } from '../../estimators/table-model.js';
import { agreementOf } from '../../evaluation/agreement.js';
import { mapCells } from '../../evaluation/cell-map.js';
import { fitPreprocessing } from '../../preprocess/preprocessing.js';
import { neutralOrder } from '../../preprocess/row-order.js';
import { type Rows, toTrainingFeatures } from '../../preprocess/rows.js';
import { AINET_CITATION, growNetwork, networkParams, suppressionThresholdFor } from './ainet-network.js';
import type { Clustering } from './clustering.js';
import { minimumSpanningTree, partsOf } from './spanning-tree.js';
import { chooseCuts } from './tree-cuts.js';

/** Cells settle at means of rows, so every column must be a number. */
const SPACE: MatrixFormat = { scale: 'minmax', nominal: 'one-hot' };

export const ainetClusterer = {
  name: 'ainet',
  summary: "An immune network compresses the rows, and its cells' minimum spanning tree is cut into clusters.",
  citation: AINET_CITATION,
  params: {
    clusters: integer({
      summary: 'how many clusters to find; auto cuts the tree wherever it crosses a gap or a valley in the rows',
      default: 'auto',
      words: ['auto'],
      min: 1,
      max: LIMITS.classes,
    }),
    minClusterSize: integer({
      summary: 'fewer rows than this join the nearest cluster; auto is about twice the neighbourhood',
      default: 'auto',
      words: ['auto'],
      min: 1,
      max: LIMITS.rows,
    }),
    ...networkParams,
    neighbourhood: integer({
      summary: `${networkParams.neighbourhood.summary}; auto is a quarter of the square root of the rows`,
      default: 'auto',
      words: ['auto'],
      min: 1,
      max: networkParams.neighbourhood.max,
    }),
    scale: scaleParam(SPACE),
  },
};

type ClusterParams = Params<typeof ainetClusterer.params>;

export interface ClusterOptions extends FitOptions {
  /** Also project the rows and cells onto two dimensions, for drawing. */
  map?: boolean;
}

/** Density is judged within this many times the usual distance across a neighbourhood. */
const DENSITY_RADIUS = 2.2;
const MAPPED_ROWS = 1000;

/**
 * Finds clusters with aiNet. A table's labels play no part in that; they only give the result its `agreement`.
 * @example cluster([[1], [2], [3], [101], [102]], { clusters: 2 }).assignments; // [0, 0, 0, 1, 1]
 */
export function cluster(rows: Rows, given: Partial<ClusterParams> = {}, options: ClusterOptions = {}): Clustering {
  checkOptions('cluster', options, ['seed', 'map']);
  const params = resolveParams(ainetClusterer, given);
  const { seed = 1 } = options;
  const { name = 'rows', target } = rows as Partial<Table>;
  const random = new Random(seed, ainetClusterer.name);
  const features = toTrainingFeatures(rows);
  const order = neutralOrder(features, random.fork('order'));
  const antigens = fitPreprocessing(features, { ...SPACE, scale: params.scale }, order).matrix;

  const { cells, cellOf, sizes, tree, cut, suppressionThreshold } = growAndCut(antigens, params, random.fork('fit'));
  const members = positionsOfEach(partsOf(tree, cut), cut.size + 1)
    .map((own) => ({ own, rows: sum(gather(sizes, own)) }))
    .sort((a, b) => b.rows - a.rows);
  const clusterOf = new Int32Array(cells.size);
  for (const [number, { own }] of members.entries()) for (const cell of own) clusterOf[cell] = number;
  const assignments = new Int32Array(features.rows);
  for (const [place, row] of order.entries()) assignments[row] = clusterOf[cellOf[place]];

  const { width, names } = antigens;
  return {
    dataset: name,
    model: ainetClusterer.name,
    seed,
    params,
    suppressionThreshold,
    compressionRate: 1 - cells.size / features.rows,
    ...(target && { agreement: agreementOf(assignments, members.length, target) }),
    clusters: members.map((part) => ({ rows: part.rows, cells: part.own.length })),
    assignments: Array.from(assignments),
    features: [...names],
    cells: Array.from(sizes, (size, cell) => ({
      centre: Array.from(gather(cells.values, [cell], width)),
      rows: size,
      cluster: clusterOf[cell],
    })),
    tree: tree.map((edge) => ({ ...edge, cut: cut.has(edge) })),
    ...(options.map && { map: mapNetwork(antigens, gather(clusterOf, cellOf), cells, clusterOf, random.fork('map')) }),
  };
}

function growAndCut(antigens: FeatureMatrix, given: ClusterParams, random: Random) {
  const { sample, share } = distinctSample(antigens, given.sampleSize);
  const usual = Math.max(1, Math.round(Math.sqrt(sample.rows) / 4));
  const params = { ...given, neighbourhood: given.neighbourhood === 'auto' ? usual : given.neighbourhood };
  const links = Math.min(Math.max(6, 2 * params.neighbourhood), Math.floor(sample.rows / 5));
  // A handful of distinct rows has no neighbourhoods, and each row becomes a cell.
  const spacing = links === 0 ? 0 : suppressionThresholdFor(sample, { ...params, suppressionThreshold: 'auto' });
  const suppressionThreshold = params.suppressionThreshold === 'auto' ? spacing : params.suppressionThreshold;
  const rows = CellPool.of(sample, params.distance);

  const cells = growNetwork(sample, suppressionThreshold, params, random);
  settle(cells, rows, Math.min(links, 2 * params.neighbourhood));
  const nearest = cells.nearestToEach(antigens).cells;
  const recognised = countEach(nearest, cells.size);
  const kept = range(cells.size).filter((cell) => recognised[cell] > 0);
  cells.keep(kept);
  const numbers = new Int32Array(recognised.length);
  for (const [number, cell] of kept.entries()) numbers[cell] = number;

  if (params.clusters !== 'auto' && params.clusters > cells.size) {
    const problem = `clusters=${params.clusters} needs as many cells, and the network has ${cells.size}`;
    throw new UserError(`ainet: ${problem}. Ask for fewer clusters, or lower suppressionThreshold.`);
  }
  const sizes = gather(recognised, kept);
  const tree = minimumSpanningTree(cells);
  const smallest = params.minClusterSize === 'auto' ? Math.max(2, links + 1) / share : params.minClusterSize;
  const evidence = { cells, tree, rows, links, radius: DENSITY_RADIUS * spacing };
  const cut = new Set(chooseCuts(evidence, sizes, smallest, params.clusters));
  return { cells, cellOf: gather(numbers, nearest), sizes, tree, cut, suppressionThreshold };
}

/** The first distinct rows, and the share of all rows that they were found among. Copies would only be linked to each other. */
function distinctSample(
  antigens: FeatureMatrix,
  size: ClusterParams['sampleSize'],
): { sample: FeatureMatrix; share: number } {
  const { rows, width, values } = antigens;
  const firsts = new Map<string, number>();
  let row = 0;
  for (; row < rows && firsts.size !== size; row++)
    firsts.set(values.subarray(row * width, (row + 1) * width).join(), row);
  return { sample: selectMatrix(antigens, [...firsts.values()]), share: row / rows };
}

/** Moves each cell to the mean of its nearest rows, which draws cells out of the thin places between clusters. */
function settle(cells: CellPool, rows: CellPool, count: number): void {
  const { values, space } = rows;
  for (let cell = 0; cell < cells.size; cell++) {
    const nearest = rows.kNearest(Math.max(1, count), cells.values, cell);
    const centre = new Float64Array(space.width);
    for (const { cell: row } of nearest) {
      for (let column = 0; column < space.width; column++) centre[column] += values[row * space.width + column];
    }
    cells.replace(
      cell,
      centre.map((total) => total / nearest.length),
    );
  }
}

/** The tree needs every cell and in order, so the cells are projected as if they were rows. */
function mapNetwork(
  antigens: FeatureMatrix,
  labels: Int32Array,
  cells: CellPool,
  clusterOf: Int32Array,
  random: Random,
): CellMap {
  const shown = Math.min(antigens.rows, MAPPED_ROWS);
  const values = concatenate([antigens.values.subarray(0, shown * antigens.width), cells.values]);
  const points = { ...antigens, rows: shown + cells.size, values };
  const { rows, ...axes } = mapCells(
    points,
    concatenate([labels.subarray(0, shown), clusterOf]),
    { count: 0, centres: [] },
    random,
  );
  return { ...axes, rows: rows.slice(0, shown), cells: rows.slice(shown) };
}
