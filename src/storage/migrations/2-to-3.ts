import { sum } from '../../core/arrays.js';
import { type Migration, migrateBuiltIn, rename, type Stored } from './migration.js';

export const model: Migration = (snapshot) => {
  migrateBuiltIn(BUILT_IN, snapshot);
  // Parquet's durations and times of day were read in the file's own unit, and are now read in seconds.
  for (const column of snapshot.columns ?? []) column.takesTicks = true;
  if (snapshot.kind === 'trace-detector') snapshot.params.arguments = 'none';
};

export const job: Migration = () => {};

export const study: Migration = ({ study: stored }) => {
  for (const dataset of stored?.datasets ?? []) {
    const results = stored.results.filter((result: Stored) => result.dataset === dataset.name);
    const [{ confusion, metrics }] = results;
    if (confusion.labels.length === 2) dataset.positive = positiveClass(dataset, confusion.labels);
    if (showsAskedMetrics(dataset, stored)) dataset.askedMetrics = dataset.shown;
    if (metrics.recallAt20) dataset.metricNotes = { recallAt20: PARTIAL_MODULES };
    for (const result of results) completeDetails(result);
  }
};

/** Format 2 names it only in the description, escaped and cut short. In detection and streams it is the second. */
function positiveClass({ task, description }: Stored, labels: string[]): string {
  const quoted = (label: string) => JSON.stringify(label.length > 60 ? `${label.slice(0, 57)}...` : label);
  const isFirst = task === 'classification' && description.includes(`positive ${quoted(labels[0])}`);
  return labels[isFirst ? 0 : 1];
}

/** Whether the user named the measures that are shown. Format 2 has that only in the settings, with modules by path. */
function showsAskedMetrics({ shown, rankBy }: Stored, { settings, measures = [] }: Stored): boolean {
  const ownKeys = measures.map(({ key }: Stored) => key);
  const namesAll = ({ metrics = [] }: Stored) => shown.every((key: string) => [...metrics, ...ownKeys].includes(key));
  return shown[0] === rankBy && (settings?.comparisons ?? []).some(namesAll);
}

/** Starts the precision-recall curve at recall 0, and counts the mistakes where each row was tested once. */
function completeDetails({ details, confusion }: Stored): void {
  const [recall, precision] = details.precisionRecall?.[0] ?? [];
  if (recall > 0) details.precisionRecall.unshift([0, precision]);
  if (details.testsPerRow !== 1) return;
  details.mistakeCount = sum(confusion.counts.flatMap((row: number[], actual: number) => row.toSpliced(actual, 1)));
}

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
