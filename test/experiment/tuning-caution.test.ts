import { expect, test } from 'vitest';
import { tuningCautions } from '../../src/experiment/tuning-caution.js';

test('the remedy for an untuned model asks for ranges only if tune=random would not be enough', () => {
  const cautionOf = (other) =>
    tuningCautions([
      { label: 'a', params: {}, trials: 5 },
      { label: 'b', params: { tune: 'none' }, trials: 1, ...other },
    ])[0];
  expect(cautionOf({})).not.toContain('LOW..HIGH');
  for (const other of [{ python: {} }, { params: { tune: 'random' } }]) expect(cautionOf(other)).toContain('LOW..HIGH');
});
