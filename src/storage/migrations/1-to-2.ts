import { type Migration, migrateBuiltIn, rename, type Stored } from './migration.js';

export const model: Migration = (snapshot) => {
  if (snapshot.kind === 'trace-detector') snapshot.ignored = [];
  else preprocessingAsSteps(snapshot);
  migrateBuiltIn(BUILT_IN, snapshot);
};

export const job: Migration = () => {};

export const study: Migration = ({ study }) => {
  for (const result of study?.results ?? []) {
    result.threshold = result.details.scoreHistogram?.threshold ?? undefined;
    const asked = result.params.falseAlarmRate;
    if (typeof asked !== 'number') continue;
    const [passed = 0, flagged = 0] = result.confusion.counts[0] ?? [];
    result.falseAlarmRate = { asked, obtained: passed + flagged > 0 ? flagged / (passed + flagged) : null };
  }
  for (const dataset of study?.datasets ?? []) {
    // Format 1 says only in words that repeats had the same test rows.
    const [, folds, repeats] = /^(\d+) given folds, (\d+) repeats/.exec(dataset.protocol)?.map(Number) ?? [];
    if (folds) dataset.testSets = Array.from({ length: folds * repeats }, (_, split) => split % folds);
  }
};

/** Format 1 had one entry for each column, and imputed before it scaled. */
function preprocessingAsSteps(snapshot: Stored): void {
  const { oneHot, levels, names } = snapshot.preprocessing;
  const columns: Stored[] = snapshot.preprocessing.steps;
  const steps = [
    { name: 'imputation', learned: Float64Array.from(columns, ({ scale, fill }) => (scale ? fill : Number.NaN)) },
    { name: 'scaling', learned: columns.map(({ scale, farthest }) => (scale ? { scale, farthest } : null)) },
    { name: 'coding', learned: columns.flatMap((own, column) => (own.codes ? [{ column, ...own }] : [])) },
    { name: 'one-hot', learned: { levels: Int32Array.from(columns, (own) => own.levels ?? 0), unseen: 0 } },
  ];
  snapshot.preprocessing = { steps: oneHot ? steps : steps.slice(0, -1), levels, names };
  // It stored each column's mean, but not which category was commonest.
  snapshot.typicalRows = [Float64Array.from(columns, (own) => (own.scale ? own.fill : own.codes.indexOf(0)))];
}

/** The score was the depth in the one detector that covered a row best. */
const unweightedDetectors: Migration = ({ state }) => {
  Object.assign(state, { reaches: state.radii, gains: state.radii.map(() => 1), quorum: 1, outsideGain: 1 });
};

const BUILT_IN: Record<string, Migration> = {
  'table-detector rnsa': unweightedDetectors,
  'table-detector v-detector': unweightedDetectors,

  'table-detector knn': ({ params, state }) => {
    params.method = state.method = 'largest';
  },

  /** Each column was one feature, already imputed, and the rules voted together with the kernel models. */
  'classifier repertoire': ({ state }) => {
    state.width = state.lenses.length;
    for (const [column, lens] of state.lenses.entries()) lens.feature = { kind: 'value', column, fill: 0 };
    rename(state.degenerate, { shares: 'biases' });
    Object.assign(state.consensus, { degenerateWeight: 0, shareWeight: 0 });
  },

  /** All lineages counted alike, and each answered with the plain mean of its nearest cells. */
  'table-detector repertoire': (snapshot) => {
    const { gains, lineages, ...cells } = snapshot.state;
    snapshot.state = cells;
    cells.lineages = lineages.map(({ saturating, ...lineage }: Stored) => ({
      ...lineage,
      scales: Array.from(lineage.features, (feature: number) => ({
        offset: 0,
        spread: 1 / gains[feature],
        drawsInTails: saturating,
      })),
      emphases: new Float64Array(lineage.features.length).fill(1),
      locality: 0,
      ridge: 1e15,
      weight: 1 / lineages.length,
    }));
  },

  /** There were no terms for rare sequences, sparseness or surprise. */
  'trace-detector repertoire': (snapshot) => {
    const { grams, holders } = snapshot.state;
    const { novelty, ...callSets } = snapshot.state.callSets;
    const none = new Int32Array();
    snapshot.state = {
      sequences: { grams, holders, rareShare: 0, occurrences: holders, decay: 1 },
      callSets,
      profiles: { ...callSets, calls: none, repeats: none, counts: none, starts: Int32Array.of(0) },
      weights: { distance: 2, missing: 3 * Math.min(1, 2 * novelty) ** 2, sparseness: 0, surprise: 0 },
    };
  },
};
