import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/core/package.js';
import { parseNamedParams } from '../../src/core/params.js';
import { Random } from '../../src/core/random.js';
import { airs2, knn } from '../../src/index.js';

test('a misspelt value or parameter is refused, naming the nearest legal choice', () => {
  expect(() => knn({ distance: 'manhatan' })).toThrow('Did you mean "manhattan"?');
  expect(() => airs2({ clonalrate: 3 })).toThrow('Did you mean "clonalRate"?');
});

test.each([0, -1, 1.5, '3x', '', '0x10', Number.NaN, Number.POSITIVE_INFINITY, null, true, {}])(
  'k=%s is refused with the legal range',
  (k) => {
    expect(() => knn({ k })).toThrow('knn k must be a whole number from 1 to');
  },
);

test('values typed as text become numbers, and defaults fill the rest', () => {
  expect(knn({ k: '3', threshold: '0.25' }).params).toMatchObject({ k: 3, threshold: 0.25, distance: 'euclidean' });
});

test('a name is parted from its parameters, but not at a drive letter', () => {
  expect(parseNamedParams('knn: k = 3, distance=hamming,')).toEqual({
    name: 'knn',
    params: { k: '3', distance: 'hamming' },
  });
  expect(parseNamedParams('C:\\models\\mine.js:k=1')).toEqual({ name: 'C:\\models\\mine.js', params: { k: '1' } });
  expect(() => parseNamedParams('knn:k')).toThrow('is not key=value');
  expect(() => parseNamedParams('knn:k=1,k=2')).toThrow('given twice');
});

test('a forked stream does not depend on how much its parent was used', () => {
  const used = new Random(1, 'a');
  used.next();
  expect(used.fork(2).next()).toBe(new Random(1, 'a').fork(2).next());
  expect(new Random(1, 11).next()).not.toBe(new Random(11, 1).next());
});

test("the version in the code is the package's", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});
