import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitLines } from '../../src/data/input.js';
import { parseNumber } from '../../src/data/tables/numbers.js';
import { loadText, rowsOf } from '../support/tables.js';

const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
const decimal = fc.tuple(fc.integer(), fc.nat(9)).map(([digits, places]) => digits / 10 ** places + 0);
const WORDS = ['red', 'dark blue', 'a,b', 'x;y', 'say "hi"', "it's", 'two\nlines', '紅', '50% off', 'back\\slash'];
const row = fc.tuple(fc.option(finite), fc.option(decimal), fc.constantFrom(...WORDS), fc.constantFrom('p', 'q'));
// Fixed rows at the end keep every column varied and show the decimal mark.
const ANCHORS = [0.5, 1.5, 2.5, 3.5].map((value, at) => [value, value, WORDS[at % 2], 'pq'[at % 2]]);
const rows = fc.array(row, { maxLength: 12 }).map((drawn) => [...drawn, ...ANCHORS]);
const KEEP = { keep: ['word'] };

test('numbers are read exactly as JavaScript reads them, with either mark', () => {
  fc.assert(
    fc.property(fc.oneof(finite, decimal), (value) => {
      expect(parseNumber(String(value))).toBe(value);
      expect(parseNumber(String(value).replace('.', ','), ',')).toBe(value);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('lines do not depend on where the chunks end', async () => {
  const text = fc.array(fc.constantFrom('a', 'é', '紅', '\r', '\n', '\r\n')).map((parts) => `${parts.join('')}z`);
  await fc.assert(
    fc.asyncProperty(text, fc.integer({ min: 1, max: 5 }), async (content, size) => {
      const bytes = Buffer.from(`\uFEFF${content}`);
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
      }
      const lines = [];
      for await (const batch of splitLines(chunks(), 'text')) lines.push(...batch);
      expect(lines).toEqual(content.split(/\r\n|\r|\n/));
    }),
    { seed: 2 },
  );
});

test('a table written in any CSV dialect is read back as it was', async () => {
  const dialect = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
    quoted: fc.boolean(),
    bom: fc.boolean(),
    eof: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(rows, dialect, fc.constantFrom('.', ','), async (written, options, mark) => {
      const cast = { number: (value) => String(value).replace('.', mark) };
      const text = stringify([['a', 'b', 'word', 'kind'], ...written], { ...options, cast, quoted_match: '\n' });
      expect(rowsOf(await loadText(text, KEEP))).toEqual(written);
    }),
    { seed: 3, numRuns: 200 },
  );
});

test('a table written as dense or sparse ARFF is read back as it was', async () => {
  const spell = (value) =>
    typeof value === 'string' ? `'${value.replace(/['\\]/g, '\\$&').replace('\n', '\\n')}'` : (value ?? '?');
  const header = `@relation r\n@attribute a real\n@attribute b real\n@attribute word {${WORDS.map(spell)}}\n@attribute kind {p,q}\n@data\n`;
  const sparse = (values) =>
    `{${values.flatMap((value, at) => (value === 0 || value === 'p' ? [] : `${at} ${spell(value)}`))}}`;
  await fc.assert(
    fc.asyncProperty(rows, fc.boolean(), async (written, isSparse) => {
      const lines = written.map((values) => (isSparse ? sparse(values) : values.map(spell).join(', ')));
      expect(rowsOf(await loadText(header + lines.join('\n'), KEEP))).toEqual(written);
    }),
    { seed: 4 },
  );
});
