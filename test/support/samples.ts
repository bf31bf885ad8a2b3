import { Random } from '../../src/core/random.js';

/** Two classes that overlap a little, in numeric and nominal columns with some values missing. */
export function mixedRows(count, seed) {
  const random = new Random(seed);
  const labels = Array.from({ length: count }, (_, row) => (row % 5 < 2 ? 'bug' : 'clean'));
  const orMissing = (value) => (random.chance(0.05) ? null : value);
  const rows = labels.map((label) => {
    const shift = label === 'bug' ? 1 : 0;
    return {
      loc: Math.round(100 + 60 * shift + 20 * random.gaussian()),
      depth: orMissing(Math.round(100 * (2.5 * shift + random.gaussian())) / 100),
      kind: orMissing(random.chance(0.2) ? 'test' : ['model', 'parser'][shift]),
    };
  });
  return { rows, labels };
}

/** Runs of a made-up program. */
export function someTraces(count, seed) {
  const random = new Random(seed);
  const steps = [
    ['open', 'stat', 'read', 'close'],
    ['open', 'write', 'write', 'close'],
    ['brk', 'mmap'],
  ];
  return Array.from({ length: count }, () =>
    Array.from({ length: 6 + random.integer(6) }, () => random.pick(steps)).flat(),
  );
}

export function csvOf({ rows, labels }) {
  const lines = rows.map((row, index) => [...Object.values(row), labels[index]].join());
  return `${[[...Object.keys(rows[0]), 'label'].join(), ...lines].join('\n')}\n`;
}
