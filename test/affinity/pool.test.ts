import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CellPool } from '../../src/affinity/pool.js';
import { Space } from '../../src/affinity/space.js';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { heap } from '../../src/kernels/heap.js';
import { DISTANCES, naiveDistance, pointsOf } from '../support/points.js';

/** Values in quarters are exact in 32 bits and often tied, so answers can be compared exactly. */
function drawRows(random, count, levels) {
  return Array.from({ length: count }, () =>
    levels.map((level) => (level > 0 ? random.integer(level) : random.integer(24) / 4)),
  );
}

function naiveRanking(distance, levels, rows, query) {
  return rows
    .map((row, cell) => ({ cell, distance: Math.fround(naiveDistance(distance, levels, row, query)) }))
    .sort((a, b) => a.distance - b.distance || a.cell - b.cell);
}

const cases = fc.record({
  seed: fc.nat(),
  distance: fc.constantFrom(...DISTANCES),
  levels: fc.array(fc.constantFrom(0, 0, 2, 5), { minLength: 1, maxLength: 9 }),
  size: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 200, max: 600 }), fc.constant(4097)),
  k: fc.integer({ min: 1, max: 40 }),
});

test('every query agrees with a naive loop, before and after the pool indexes itself', () => {
  const property = fc.property(cases, ({ seed, distance, levels, size, k }) => {
    const random = new Random(seed);
    const rows = drawRows(random, size, levels);
    const radii = rows.map(() => random.integer(12) / 4);
    const pool = CellPool.of(pointsOf(rows, levels), distance, radii);
    for (const query of drawRows(random, 3, levels)) {
      const ranking = naiveRanking(distance, levels, rows, query);
      const reach = ranking[Math.min(k, size) - 1].distance;
      const close = ranking.filter((neighbour) => neighbour.distance <= reach);
      const distances = ranking.toSorted((a, b) => a.cell - b.cell).map((neighbour) => neighbour.distance);
      const surfaces = distances.map((value, cell) => Math.fround(value - radii[cell]));
      const surface = Math.min(...surfaces);
      expect(pool.distances(query).join()).toBe(distances.join());
      expect(pool.totalDistance(query)).toBeCloseTo(
        distances.reduce((a, b) => a + b),
        1,
      );
      expect(pool.distanceTo(size - 1, query)).toBe(distances.at(-1));
      expect(pool.nearest(query)).toEqual(ranking[0]);
      expect(pool.nearest(query, 0, ranking[0].distance - 0.01).cell).toBe(-1);
      expect(pool.kNearest(k, query)).toEqual(ranking.slice(0, k));
      expect(JSON.stringify(pool.kNearestWithTies(k, query))).toBe(JSON.stringify(close));
      expect(JSON.stringify(pool.within(reach, query))).toBe(JSON.stringify(close));
      expect(pool.nearestSurface(query)).toEqual({ cell: surfaces.indexOf(surface), distance: surface });
      const batch = pool.nearestToEach(pointsOf(Array(101).fill(query), levels));
      expect([batch.cells[100], batch.distances[100]]).toEqual([ranking[0].cell, ranking[0].distance]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(DISTANCES)('the mean %s distance agrees with a loop over all pairs', (distance) => {
  for (const levels of [
    [0, 0, 0, 0, 0],
    [0, 4, 0],
  ]) {
    const rows = drawRows(new Random('pairs'), 75, levels);
    const pairs = rows.flatMap((a, row) => rows.slice(0, row).map((b) => naiveDistance(distance, levels, a, b)));
    expect(CellPool.of(pointsOf(rows, levels), distance).meanDistance()).toBeCloseTo(mean(pairs), 4);
  }
  expect(CellPool.of(pointsOf([[1, 2]]), distance).meanDistance()).toBe(0);
});

test('a pool follows additions, replacements and removals', () => {
  const random = new Random('edits');
  const levels = [0, 3, 0];
  let rows = [];
  const pool = new CellPool(new Space(pointsOf(drawRows(random, 9, levels), levels), 'manhattan'));
  expect(pool.nearest([0, 0, 0])).toEqual({ cell: -1, distance: Infinity });
  for (let step = 0; step < 700; step++) {
    const [row, query] = drawRows(random, 2, levels);
    const cell = random.integer(rows.length);
    if (step % 5 < 3) expect(pool.add(row)).toBe(rows.push(row) - 1);
    else if (step % 5 === 3) {
      pool.replace(cell, row);
      rows[cell] = row;
    } else {
      pool.keep([...rows.keys()].filter((other) => other !== cell));
      rows = rows.toSpliced(cell, 1);
    }
    if (step % 50 === 0) pool.nearestToEach(pointsOf(rows, levels));
    expect(pool.kNearest(2, query)).toEqual(naiveRanking('manhattan', levels, rows, query).slice(0, 2));
  }
  pool.keep([1, 7]);
  pool.addAll([9, 2, 9, 8, 1, 8]);
  expect([...pool.values]).toEqual([...rows[1], ...rows[7], 9, 2, 9, 8, 1, 8]);
  expect(pool.nearest([8, 0, 8])).toEqual({ cell: 3, distance: 1 });
});

test.each([1e-300, 1e-30, 1e30, 1e300])('values of the size %d keep their distances', (size) => {
  const pool = CellPool.of(
    pointsOf([
      [0, 0],
      [3 * size, 4 * size],
    ]),
    'euclidean',
  );
  const [first, second] = pool.distances([6 * size, 8 * size]);
  expect(first / size).toBeCloseTo(10, 4);
  expect(second / size).toBeCloseTo(5, 4);
});

test('neither a large offset nor an outlier costs the other cells their digits', () => {
  const pool = CellPool.of(pointsOf([[1e12], [1e12 + 1], [1e12 + 2], [1e12 + 3], [0]]), 'euclidean');
  expect(pool.nearest([1e12 + 2.25])).toEqual({ cell: 2, distance: 0.25 });
});

test.each(DISTANCES)('%s distances are finite at the ends of the number line', (distance) => {
  for (const size of [5e-324, 1, Number.MAX_VALUE]) {
    const pool = CellPool.of(
      pointsOf([
        [-size, size],
        [size, -size],
      ]),
      distance,
    );
    expect(pool.distances([Number.MAX_VALUE, -Number.MAX_VALUE]).every(Number.isFinite)).toBe(true);
  }
});

test('pools that come and go neither disturb a live one nor grow the memory', () => {
  const live = CellPool.of(pointsOf([[0], [10]]), 'manhattan');
  const passing = { rows: 2000, width: 50, values: new Float64Array(100_000).fill(7), levels: new Int32Array(50) };
  const sizes = [];
  for (let round = 0; round < 60; round++) {
    expect(CellPool.of(passing, 'euclidean').nearest(passing.values)).toEqual({ cell: 0, distance: 0 });
    live.replace(1, [10 + round]);
    expect(live.nearest([100])).toEqual({ cell: 1, distance: 90 - round });
    sizes.push(heap().floats.byteLength);
  }
  expect(heap().epoch).toBeGreaterThan(3);
  expect(sizes.at(-1)).toBe(sizes[0]);
});

test('a point gives 4, 3, 2 and 1 by rank, and tied cells share theirs', () => {
  const pool = CellPool.of(pointsOf([[0], [2], [4], [10]]), 'euclidean');
  const ranksFrom = (points) => [...pool.totalRanks(pointsOf(points))];
  expect(ranksFrom([[9]])).toEqual([1, 2, 3, 4]);
  expect(ranksFrom([[2]])).toEqual([2.5, 4, 2.5, 1]);
  expect(ranksFrom([[9], [2]])).toEqual([3.5, 6, 5.5, 5]);
});

test('changing a pool leaves the points that it was made of untouched', () => {
  const points = pointsOf([[0], [2], [4]]);
  const pool = CellPool.of(points, 'euclidean');
  pool.keep([1, 2]);
  pool.add([7]);
  expect([[...pool.values], [...points.values]]).toEqual([
    [2, 4, 7],
    [0, 2, 4],
  ]);
});

test.each([0, 2, 3, 100])('a likely reach of %d does not change the nearest cells', (reach) => {
  const pool = CellPool.of(pointsOf([[0], [2], [4], [10]]), 'euclidean');
  expect(pool.kNearest(2, [5], 0, reach).map(({ cell }) => cell)).toEqual([2, 1]);
});

test.each([true, false])(
  'sparse rows have their distances, copies 0, whether or not zeros are skipped (%s)',
  (skips) => {
    const random = new Random('sparse');
    const levels = [3, ...Array(200).fill(0)];
    const rows = Array.from({ length: 400 }, () =>
      levels.map((level) => (level > 0 ? random.integer(level) : random.chance(0.05) ? random.next() : 0)),
    );
    const pool = CellPool.of(pointsOf(rows, levels), 'euclidean');
    pool.skipsZeros = skips;
    // The later searches go through the tree.
    pool.expectSearches(1e6);
    for (const [cell, query] of rows.slice(0, 10).entries()) {
      const expected = naiveRanking('euclidean', levels, rows, query).slice(0, 5);
      const found = pool.kNearest(5, query);
      expect(found[0]).toEqual({ cell, distance: 0 });
      expect(found).toEqual(expected.map(({ cell, distance }) => ({ cell, distance: expect.closeTo(distance, 5) })));
    }
  },
);

test('categories are added to a distance one by one, as they were when the first models were stored', () => {
  const random = new Random('order');
  const levels = [0, 0, 2, 2, 2, 2, 2];
  const origin = levels.map(() => 0);
  for (let trial = 0; trial < 50; trial++) {
    const query = levels.map((level) => (level > 0 ? 1 : Math.fround(random.next())));
    const total = query.reduce((sum, gap) => Math.fround(sum + Math.fround(gap * gap)), 0);
    const pool = CellPool.of(pointsOf([origin], levels), 'euclidean');
    expect(pool.distanceTo(0, query)).toBe(Math.fround(Math.sqrt(total)));
  }
});

const screened = {
  'normal columns': (random) => Array.from({ length: 21 }, () => random.gaussian()),
  'many ties': (random) => Array.from({ length: 14 }, () => random.integer(2)),
  'long tails': (random) => Array.from({ length: 16 }, () => 1e6 + Math.tan(Math.PI * random.next())),
  'a nominal column': (random) => [random.integer(3), ...Array.from({ length: 15 }, () => random.next())],
};

test.each(Object.keys(screened))(
  'a batch of queries is screened, and gets the same answers as each alone: %s',
  (name) => {
    const random = new Random(name);
    const draw = (count) => Array.from({ length: count }, () => screened[name](random));
    const rows = draw(2003);
    const levels = rows[0].map((_, column) => (name === 'a nominal column' && column === 0 ? 3 : 0));
    const far = draw(20).map((row) => row.map((value, column) => (levels[column] ? value : 50 * value)));
    const queries = pointsOf([...draw(61), ...far, ...rows.slice(0, 20)], levels);
    const [pool, plain] = [0, 1].map(() => CellPool.of(pointsOf(rows, levels), 'euclidean'));
    pool.nearest(queries.values);
    // As if plain searches were dear, so that the screen is used whatever it saves.
    for (let search = 0; search < 32; search++) pool.index.screen.noteSearch(false, 1e6);
    for (const k of [1, 7, 40]) {
      const found = [];
      pool.kNearestToEach(k, queries, (nearest) => found.push(nearest), true);
      expect(pool.index.screen.scale).toBeGreaterThan(0);
      expect(found).toEqual(
        Array.from({ length: queries.rows }, (_, row) => plain.kNearestWithTies(k, queries.values, row)),
      );
      for (const one of [pool, plain]) {
        one.replace(k, queries.values, k);
        one.add(queries.values, 70);
      }
    }
  },
);

test('searches of a pool that is still small do not make it prefer the screen to a tree', () => {
  const random = new Random('growing');
  const draw = (count) => pointsOf(Array.from({ length: count }, () => [random.next(), random.next()]));
  const [cells, queries] = [draw(2000), draw(500)];
  const pool = new CellPool(new Space(cells, 'euclidean'), cells.rows);
  pool.addAll(cells.values.subarray(0, 40));
  pool.nearestToEach(queries);
  pool.addAll(cells.values.subarray(40));
  pool.nearestToEach(queries);
  expect([pool.index.screen.pays, pool.index.policy.usable]).toEqual([false, 2000]);
});
