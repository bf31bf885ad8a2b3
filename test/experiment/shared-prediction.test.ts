import { readFileSync, writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { resizeBatches } from '../../src/data/tables/resize-batches.js';
import { mapInOrder } from '../../src/training/table-answers.js';
import { aisbench, scratchFile } from '../support/cli.js';

async function collect(results, seen = []) {
  for await (const result of results) seen.push(result);
  return seen;
}

describe('work on several batches at once', () => {
  test('keeps their order and its limit, and gives the results before a failed read', async () => {
    async function* rest() {
      yield* [1, 2, 3, 4, 5];
      throw new Error('bad row');
    }
    let [running, most] = [0, 0];
    const work = async (item) => {
      most = Math.max(most, ++running);
      for (let turn = 6; turn > item; turn--) await setImmediate();
      running--;
      return 10 * item;
    };
    const seen = [];
    await expect(collect(mapInOrder(0, rest(), 3, work), seen)).rejects.toThrow('bad row');
    expect([seen, most]).toEqual([[0, 10, 20, 30, 40, 50], 3]);
  });

  test('does not hold a result back while the input is silent', async () => {
    const silent = { next: () => new Promise(() => {}) };
    expect((await mapInOrder(1, silent, 4, async (item) => item).next()).value).toBe(1);
  });
});

test('resized batches keep each row with its text and identifiers, and each note once', async () => {
  async function* batches() {
    for (const rows of [[0], [1, 2, 3, 4, 5], [6]]) {
      yield {
        features: { columns: [{ name: 'x' }], rows: rows.length, values: Float64Array.from(rows) },
        textOf: (row) => `text ${rows[row]}`,
        identifiers: { names: ['id'], rows: rows.map((row) => [`id ${row}`]) },
        notes: [`note ${rows[0]}`],
      };
    }
    throw new Error('bad row');
  }
  const seen = [];
  await expect(collect(resizeBatches(batches(), 3, 3), seen)).rejects.toThrow('bad row');
  expect(seen.map(({ features }) => [...features.values])).toEqual([[0, 1, 2], [3, 4, 5], [6]]);
  expect([seen[0].textOf(2, 0), seen[1].textOf(0, 0), seen[1].identifiers.rows[2]]).toEqual([
    'text 2',
    'text 3',
    ['id 5'],
  ]);
  expect(seen.flatMap(({ notes }) => notes)).toEqual(['note 0', 'note 1', 'note 6']);
});

/** It logs the process of each call. With SLOW set, the first large batch takes over a second. */
const slowModel = (log) => `
  import { appendFileSync } from 'node:fs';
  import { defineTableDetector } from '${new URL('../../dist/index.js', import.meta.url)}';
  let isSlow = process.env.SLOW && !process.send;
  export default defineTableDetector({
    name: 'slow', summary: '', citation: '', params: {}, space: { scale: 'standard', nominal: 'codes' },
    fit: () => ({}),
    scorer: () => ({ rows, values }) => {
      appendFileSync(${JSON.stringify(log)}, process.pid + '\\n');
      if (isSlow && rows > 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100), (isSlow = false);
      return Float64Array.from({ length: rows }, (_, row) => values[2 * row] ** 2 + values[2 * row + 1]);
    },
  });`;

test('predict --explain moves to other processes only when it is slow, and prints the same', () => {
  const log = scratchFile('calls.log', '');
  const module = scratchFile('slow.mjs', slowModel(log));
  const csv = (rows, shopOf) =>
    ['size,shop', ...Array.from({ length: rows }, (_, row) => `${(row * 37) % 101},${shopOf(row)}`)].join('\n');
  const normal = scratchFile(
    'normal.csv',
    csv(40, (row) => (row % 4 ? 'north' : 'south')),
  );
  const data = scratchFile(
    'new.csv',
    csv(1500, (row) => (row % 7 ? 'north' : `moon${row}`)),
  );
  const model = scratchFile('slow.json', '');
  aisbench(['train', normal, '-m', module, '-o', model, '--force']);
  const predict = (SLOW) => {
    writeFileSync(log, '');
    const words = ['predict', model, data, '--explain', '--allow-model', module, '--jobs', '2'];
    const { status, stdout, stderr } = aisbench(words, { env: { ...process.env, SLOW } });
    return {
      printed: { status, stdout, stderr },
      processes: new Set(readFileSync(log, 'utf8').trim().split('\n')).size,
    };
  };
  const [quick, slow] = [predict(''), predict('1')];
  expect(quick.printed.stdout).toContain('shop = moon1498 (expected: north)');
  expect(slow.printed).toEqual(quick.printed);
  expect([quick.processes, slow.processes]).toEqual([1, 3]);
});
