// CLONALG with Cauchy mutation: most steps are short, and a few cross the whole space.
import { defineClassifier } from 'aisbench/models';
import { clonalgWith } from 'aisbench/parts';

/** @type {import('aisbench/parts').Mutation} */
export const cauchyMutation = (parent, rate, { levels, low, high }, random) => {
  for (let column = 0; column < parent.length; column++) {
    if (levels[column] === 0) {
      // Half of the steps are shorter than this, as are half of the built-in mutation's.
      const scale = (rate * (high[column] - low[column])) / 4;
      parent[column] += scale * Math.tan(Math.PI * (random.next() - 0.5));
    } else if (random.chance(rate ** 2 / 2)) {
      // A nominal value is redrawn, as often as in the built-in mutation.
      parent[column] = random.integer(levels[column]);
    }
  }
  return parent;
};

export default defineClassifier({
  ...clonalgWith(cauchyMutation),
  name: 'cauchy-clonalg',
  summary: 'CLONALG whose clones take Cauchy steps.',
});
