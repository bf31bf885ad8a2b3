import { type Migration, migrateBuiltIn, rename } from './migration.js';

export const model: Migration = (snapshot) => {
  migrateBuiltIn(BUILT_IN, snapshot);
};

export const job: Migration = () => {};

export const study: Migration = () => {};

const BUILT_IN: Record<string, Migration> = {
  'classifier repertoire': ({ state }) => {
    rename(state, { antigens: 'trainingRows', lenses: 'features', degenerate: 'rules', consensus: 'stacking' });
    for (const feature of state.features) rename(feature, { feature: 'source' });
    for (const space of [state.spaces.axial, state.spaces.oblique]) rename(space, { stretches: 'weights' });
    for (const ridge of state.memory) rename(ridge, { territory: 'tree' });

    // A rule's response was centred by its `rest` and scaled by its `gain`, which now go into the biases and weights.
    const { receptors, rests, gains, weights, biases } = state.rules;
    for (let at = 0; at < weights.length; at++) {
      weights[at] *= gains[at % gains.length];
      biases[Math.floor(at / gains.length)] -= weights[at] * rests[at % gains.length];
    }
    state.rules = { conditions: receptors, weights, biases };

    const { trust, degenerateWeight, ...stacking } = state.stacking;
    const voters = Array.from(trust, (weight, output) => ({ output, weight })).filter(({ weight }) => weight !== 0);
    state.stacking = { ...stacking, voters, ruleWeight: degenerateWeight };
  },

  'table-detector repertoire': ({ state }) => {
    for (const lineage of state.lineages) rename(lineage, { emphases: 'residualWeights' });
  },
};
