import type { ParamValues } from '../../core/params.js';
import type { CellMap } from '../../core/study.js';
import type { Agreement } from '../../evaluation/agreement.js';

/** An edge of the minimum spanning tree, between two cells. */
export interface TreeEdge {
  from: number;
  to: number;
  length: number;
  /** Whether it joins two clusters. */
  cut: boolean;
}

/** What `cluster` found: plain JSON. Rows, cells and clusters are numbered from 0, and cluster 0 is the largest. */
export interface Clustering {
  dataset: string;
  model: string;
  seed: number;
  params: ParamValues;
  /** The threshold in use, which `params` may give as `auto`. */
  suppressionThreshold: number;
  /** 1 less the number of cells for each row. */
  compressionRate: number;
  clusters: { rows: number; cells: number }[];
  /** Each row's cluster. */
  assignments: number[];
  /** The names of a cell's coordinates. */
  features: string[];
  /** Centres are in scaled units, and `rows` counts the rows that a cell is nearest to. */
  cells: { centre: number[]; rows: number; cluster: number }[];
  tree: TreeEdge[];
  /** Only for data with labels. */
  agreement?: Agreement;
  /** If asked for: a sample of the rows and all the cells, in order, labelled by cluster. */
  map?: CellMap;
}
