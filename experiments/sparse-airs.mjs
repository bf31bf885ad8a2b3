// AIRS2 with sparse mutation: a clone changes only some of its columns, and takes longer steps in those.
import { defineClassifier, real } from 'aisbench/models';
import { airs2With, defineMutation } from 'aisbench/parts';

const sparseMutation = defineMutation({
  params: {
    columnShare: real({
      summary: 'the chance that a column is mutated; with 1, this is the built-in mutation',
      default: 0.2,
      min: 0.001,
      max: 1,
      tune: 'log:0.05..1',
    }),
  },
  mutate(parent, rate, { levels, low, high }, random, { columnShare }) {
    for (let column = 0; column < parent.length; column++) {
      if (levels[column] > 0) {
        if (random.chance(rate ** 2 / 2)) parent[column] = random.integer(levels[column]);
      } else if (random.chance(columnShare)) {
        // Dividing by the root keeps a clone's expected squared distance from its parent the same at any share.
        const reach = (rate * (high[column] - low[column])) / 2 / Math.sqrt(columnShare);
        parent[column] = random.between(
          Math.max(low[column], parent[column] - reach),
          Math.min(high[column], parent[column] + reach),
        );
      }
    }
    return parent;
  },
});

export default defineClassifier({
  ...airs2With(sparseMutation),
  name: 'sparse-airs',
  summary: 'AIRS2 whose clones change only some columns.',
});
