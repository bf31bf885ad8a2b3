import { type Migration, migrateBuiltIn, rename, type Stored } from './migration.js';

export const model: Migration = (snapshot) => {
  migrateBuiltIn(BUILT_IN, snapshot);
  // Parquet's durations and times of day were read in the file's own unit, and are now read in seconds.
  for (const column of snapshot.columns ?? []) column.takesTicks = true;
  if (snapshot.kind === 'trace-detector') snapshot.params.arguments = 'none';
};

export const job: Migration = () => {};

export const study: Migration = ({ study: stored }) => {
  if (!stored) return;
  const comparisons: Stored[] = stored.settings?.comparisons ?? [];
  const ownKeys = stored.measures?.map(({ key }: Stored) => key) ?? [];
  for (const dataset of stored.datasets) {
    const results = stored.results.filter((result: Stored) => result.dataset === dataset.name);
    const [{ confusion, metrics }] = results;
    // Only the description told the positive class, and only the settings whether the user had named the measures.
    const isPositive = (label: string) => dataset.description.includes(`positive "${label}"`);
    if (confusion.labels.length === 2) dataset.positive = confusion.labels.find(isPositive) ?? confusion.labels[1];
    const isAsked = ({ metrics: keys = [] }: Stored) =>
      dataset.shown.every((key: string) => [...keys, ...ownKeys].includes(key));
    if (dataset.shown[0] === dataset.rankBy && comparisons.some(isAsked)) dataset.askedMetrics = dataset.shown;
    if (metrics.recallAt20) dataset.metricNotes = { recallAt20: PARTIAL_MODULES };
    for (const { details, confusion: own } of results) {
      if (details.precisionRecall?.[0]?.[0] > 0) details.precisionRecall.unshift([0, details.precisionRecall[0][1]]);
      const wrong = own.counts.flatMap((row: number[], actual: number) => row.toSpliced(actual, 1));
      if (details.testsPerRow === 1) details.mistakeCount = wrong.reduce((a: number, b: number) => a + b, 0);
    }
  }
};

const PARTIAL_MODULES =
  'This study is from a version in which recallAt20 counted part of the last module. Run it again for whole modules.';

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

    // The discriminant is new, and its output comes between the rules' and the kernel models'.
    state.discriminant = {
      features: new Int32Array(),
      weights: new Float32Array(),
      biases: new Float32Array(biases.length),
    };
    const { trust, degenerateWeight, ...stacking } = state.stacking;
    const voters = Array.from(trust, (weight, at) => ({ output: at === 0 ? 0 : at + 1, weight })).filter(
      ({ weight }) => weight !== 0,
    );
    state.stacking = { ...stacking, voters, ruleWeight: degenerateWeight, discriminantWeight: 0 };
  },

  'classifier size': ({ state }) => {
    state.parts = [state.column];
    delete state.column;
  },

  'table-detector repertoire': ({ state }) => {
    for (const lineage of state.lineages) rename(lineage, { emphases: 'residualWeights' });
  },
};
