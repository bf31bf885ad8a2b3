import { describe, expect, test } from 'vitest';
import { CellPool } from '../../../src/affinity/pool.js';
import { Random } from '../../../src/core/random.js';
import { agreementOf } from '../../../src/evaluation/agreement.js';
import { ainet } from '../../../src/models/network/ainet.js';
import { cluster } from '../../../src/models/network/ainet-clusters.js';
import { growNetwork } from '../../../src/models/network/ainet-network.js';
import { minimumSpanningTree } from '../../../src/models/network/spanning-tree.js';
import { toTarget, toTrainingFeatures } from '../../../src/preprocess/rows.js';
import { overlappingClasses, pointsOf } from '../../support/points.js';

function drawn(count, groups, pointOf) {
  const random = new Random('groups', count);
  const labels = Array.from({ length: count }, (_, row) => row % groups);
  const rows = labels.map((label) => pointOf(label, random));
  return { rows, labels, table: { ...toTrainingFeatures(rows), target: toTarget(labels, count).target } };
}

const blob = (gap) => (label, random) => [gap * label + random.gaussian(), gap * (label % 2) + random.gaussian()];
const wideBlob = (label, random) => Array.from({ length: 30 }, (_, at) => random.gaussian() + 4 * (at % 3 === label));
function ring(label, random) {
  const angle = random.between(0, 2 * Math.PI);
  return [Math.cos, Math.sin].map((wave) => (1 + 2 * label) * wave(angle) + 0.1 * random.gaussian());
}

describe('the network', () => {
  const antigens = pointsOf(overlappingClasses(200).rows);
  const grow = (params) => growNetwork(antigens, 1, ainet(params).params, new Random(1));

  test('has no two cells within the suppression threshold, and a cell near every antigen', () => {
    const network = grow({ memorySize: 5, deathThreshold: 10 });
    expect(network.size).toBeLessThan(170);
    expect(Math.min(...minimumSpanningTree(network).map(({ length }) => length))).toBeGreaterThan(1);
    expect(Math.max(...network.nearestToEach(antigens).distances)).toBeLessThan(1.3);
  });

  test('comes nearer to the antigens in each generation', () => {
    const error = (generations) => {
      const network = growNetwork(antigens, 0, ainet({ generations }).params, new Random(1));
      return Math.max(...network.nearestToEach(antigens).distances);
    };
    expect(error(2)).toBeLessThan(error(1) / 2);
    expect(error(3)).toBeLessThan(error(2) / 2);
  });
});

test('the classifier drops a cell that is nearest mostly to rows of another class', () => {
  const rows = [[0], [4], [5], [6], [3], [20]];
  const model = ainet({ scale: 'none', suppressionThreshold: 7 }).fit(rows, [...'aaaabb']);
  expect(model.predict([[3], [20]])).toEqual(['a', 'b']);
  expect(model.cellCount).toBe(2);
});

test('the spanning tree of 0, 10, 1, 3 has the edges 1, 2 and 7', () => {
  expect(minimumSpanningTree(CellPool.of(pointsOf([[0], [10], [1], [3]]), 'euclidean'))).toEqual([
    { from: 0, to: 2, length: 1 },
    { from: 2, to: 3, length: 2 },
    { from: 3, to: 1, length: 7 },
  ]);
});

test.each([
  [[0, 0, 1, 1], [1, 1, 0, 0], 1, 1],
  [[0, 0, 1, 2], [0, 0, 1, 1], 4 / 7, 1],
  [[0, 1, 0, 1], [0, 0, 1, 1], -0.5, 0.5],
  [[0, 0, 0, 0], [0, 0, 0, 1], 0, 0.75],
  [[0], [0], 1, 1],
])('clusters %j and labels %j agree by %d, with purity %d', (clusters, labels, index, purity) => {
  const agreement = agreementOf(clusters, new Set(clusters).size, toTarget(labels, labels.length).target);
  expect(agreement.adjustedRandIndex).toBeCloseTo(index, 12);
  expect(agreement.purity).toBe(purity);
});

describe('cluster', () => {
  const blobs = drawn(300, 3, blob(10));

  test.each([
    ['three blobs', 3, blobs],
    ['three blobs in 30 columns', 3, drawn(300, 3, wideBlob)],
    ['two rings, one inside the other', 2, drawn(500, 2, ring)],
    ['two blobs that touch', 2, drawn(1000, 2, blob(4))],
    ['one blob', 1, drawn(400, 1, blob(0))],
    ['blobs rounded to whole numbers', 2, drawn(2000, 2, (...point) => blob(12)(...point).map(Math.round))],
    ['two nominal patterns', 2, drawn(40, 2, (label) => ['ab'[label], 'cd'[label]])],
  ])('finds %s unaided, and compresses them', (_, count, { table }) => {
    const { clusters, agreement, compressionRate } = cluster(table);
    expect(clusters).toHaveLength(count);
    expect(agreement.adjustedRandIndex).toBeGreaterThan(0.95);
    expect(compressionRate).toBeGreaterThan(0.4);
  });

  test('gives a consistent account of rows, cells and tree', () => {
    const { cells, tree, clusters, assignments, compressionRate } = cluster(blobs.rows, { clusters: 5 });
    expect(compressionRate).toBe(1 - cells.length / 300);
    expect(tree).toHaveLength(cells.length - 1);
    for (const { from, to, cut } of tree) expect(cut).toBe(cells[from].cluster !== cells[to].cluster);
    const sizes = [0, 1, 2, 3, 4].map((number) => assignments.filter((own) => own === number).length);
    expect(clusters.map(({ rows }) => rows)).toEqual(sizes.toSorted((a, b) => b - a));
  });

  test('does not depend on the labels or the order of the rows', () => {
    const { assignments, cells } = cluster(blobs.table);
    expect(cluster(blobs.rows).cells).toEqual(cells);
    expect(cluster(blobs.rows.toReversed()).assignments).toEqual(assignments.toReversed());
  });

  test('lets a few far rows join a cluster unless minClusterSize allows them their own', () => {
    const far = Array.from({ length: 8 }, (_, step) => [40 + step / 10, 0]);
    const count = (minClusterSize) => cluster([...blobs.rows, ...far], { minClusterSize }).clusters.length;
    expect([count(20), count(8)]).toEqual([3, 4]);
  });

  test('assigns every row when it grows from a sample', () => {
    expect(cluster(blobs.table, { sampleSize: 90 }).agreement.adjustedRandIndex).toBe(1);
  });

  test('takes 1 to 12 rows, and rows that are all alike', () => {
    for (let size = 1; size <= 12; size++) expect(cluster(blobs.rows.slice(0, size)).assignments).toHaveLength(size);
    expect(cluster([[1], [1], [1]]).assignments).toEqual([0, 0, 0]);
    expect(cluster([[1], [2], [3], [101], [102]], { clusters: 2 }).assignments).toEqual([0, 0, 0, 1, 1]);
    expect(cluster([[1], [2], [3], [101], [102], [103]]).clusters).toHaveLength(2);
  });

  test('refuses more clusters than cells, and an unknown parameter', () => {
    expect(() => cluster([[1], [1]], { clusters: 2 })).toThrow('the network has 1');
    expect(() => cluster(blobs.rows, { cluster: 2 })).toThrow('Did you mean "clusters"?');
  });
});
