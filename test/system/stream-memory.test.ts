import { expect, test } from 'vitest';
import { aisbenchJson } from '../support/cli.js';

test('ten million events pass through a heap of 64 MB', () => {
  const env = { ...process.env, NODE_OPTIONS: '--max-old-space-size=64' };
  const call = [
    'stream',
    'whd-humoral:generations=100000',
    '-m',
    'online-bayes',
    '--label-delay',
    '100',
    '--jobs',
    '1',
  ];
  const [{ confusion }] = aisbenchJson(call, { env }).results;
  expect(confusion.counts.flat().reduce((a, b) => a + b)).toBe(10_000_000);
}, 300_000);
