import { countEach, gather, range } from '../core/arrays.js';
import { UnsuitableData, UserError } from '../core/errors.js';
import { membersOfGroups, numberByAppearance } from '../core/grouping.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { integer, real } from '../core/params.js';
import { Random } from '../core/random.js';
import type { LabelledFeatures } from '../core/table.js';
import { groupCopiedRows } from './copies.js';
import {
  bootstrapSplit,
  countUnits,
  dealFolds,
  earliestOf,
  type Folds,
  holdoutSplit,
  lacksPast,
  rowsInWindow,
  rowsKnownAt,
  type Split,
  type Splittable,
  splitBy,
} from './splits.js';

/** How a table is split. Give at most one of `folds`, `holdout`, `leaveOut`, `bootstrap` and `trainNormal`. */
export interface Protocol {
  /** Stratified k-fold cross-validation, or with times forward chaining; 10 folds is the default protocol. */
  folds?: number;
  /** The share of rows to test on. */
  holdout?: number;
  /** Test on every set of this many rows in turn. */
  leaveOut?: number;
  /** How many out-of-sample bootstrap rounds. */
  bootstrap?: number;
  /** Detection: the share of the normal rows to train on. The others and all anomalies are tested. */
  trainNormal?: number;
  /** How often to repeat it all with new random draws. */
  repeats?: number;
}

/** The legal values of a protocol, for the command line, experiment files and the library alike. */
export const PROTOCOL_PARAMS = {
  folds: integer({
    summary: 'stratified cross-validation with this many folds',
    default: 10,
    min: 2,
    max: LIMITS.jobs,
  }),
  holdout: real({ summary: 'test on this share of the rows', default: 0.3, min: 0.001, max: 0.999 }),
  leaveOut: integer({
    summary: 'test on every set of this many rows; 1 is leave-one-out',
    default: 1,
    min: 1,
    max: 1_000,
  }),
  bootstrap: integer({
    summary: 'out-of-sample bootstrap with this many rounds',
    default: 100,
    min: 1,
    max: LIMITS.jobs,
  }),
  trainNormal: real({
    summary: 'train on this share of the normal rows, and test on the rest and all anomalies',
    default: 0.5,
    min: 0.001,
    max: 0.999,
  }),
  repeats: integer({
    summary: 'repeat the protocol this many times, with new random draws',
    default: 1,
    min: 1,
    max: LIMITS.jobs,
  }),
};

export interface SplittableTable extends LabelledFeatures {
  /** Each row's fold, when the user fixed them. Rows of fold TRAINING_ONLY are never tested. */
  folds?: Int32Array;
}

export const TRAINING_ONLY = -1;

/** A split as a few numbers, from which any machine gets the same rows. */
export type SplitRecipe = { repeat: number; fold: number } & (
  | { type: 'folds'; count: number }
  | { type: 'holdout' | 'normal-holdout'; share: number }
  | { type: 'rows'; test: number[] /** By default, all the others. */; train?: number[] }
  | { type: 'bootstrap' | 'fixed' }
);

export interface SplitPlan {
  recipes: SplitRecipe[];
  description: string;
  /** True when the test sets are too small to score separately, so their predictions are pooled. */
  poolsPredictions: boolean;
  notes: string[];
}

const MOST_LEAVE_OUT_SPLITS = 100_000;
const GAP_TOO_LONG =
  'With this gap, no label is known by the time of the test rows, which leaves none to train on. Use a longer history or a shorter --gap.';

/** A table prepared for splitting, with its latest fold assignment cached, since the next job usually needs the same. */
const prepared = new WeakMap<SplittableTable, { data: Splittable; folds?: Folds; foldsKey?: string }>();

function prepare(table: SplittableTable) {
  let known = prepared.get(table);
  if (!known) {
    const { rows, groups, times, timing } = groupCopiedRows(table);
    // Classes are sorted by name, and a split should not change when one is renamed or translated.
    known = { data: { rows, groups, times, timing, labels: numberByAppearance(table.target.labels).numbers } };
    prepared.set(table, known);
  }
  return known;
}

export function makeSplit(table: SplittableTable, recipe: SplitRecipe, seed: number): Split {
  const random = new Random(seed, 'split', recipe.repeat);
  switch (recipe.type) {
    case 'folds': {
      const known = prepare(table);
      const key = [seed, recipe.repeat, recipe.count].join();
      if (!known.folds || known.foldsKey !== key)
        [known.folds, known.foldsKey] = [dealFolds(known.data, recipe.count, random), key];
      return known.folds.split(recipe.fold);
    }
    case 'holdout':
      return holdoutSplit(prepare(table).data, recipe.share, random);
    case 'normal-holdout': {
      const split = holdoutSplit(prepare(table).data, recipe.share, random);
      // An anomaly from a group or a time that is trained on would not be unseen.
      if (table.groups || table.times) return split;
      const [trained, { labels, positive }] = [new Set(split.train), table.target];
      return splitBy(table.rows, (row) => !trained.has(row) || labels[row] === positive);
    }
    case 'bootstrap':
      return bootstrapSplit(prepare(table).data, random.fork(recipe.fold));
    case 'rows': {
      if (recipe.train) return { train: Int32Array.from(recipe.train), test: Int32Array.from(recipe.test) };
      const test = new Set(recipe.test);
      return splitBy(table.rows, (row) => test.has(row));
    }
    case 'fixed': {
      const { folds, times, timing } = table;
      const { train, test } = splitBy(table.rows, (row) => folds?.[row] === recipe.fold);
      if (!times || !timing?.gap) return { train: rowsInWindow(table, train), test };
      return { train: rowsKnownAt(earliestOf(gather(times, test)), times, timing, train), test };
    }
  }
}

export async function planSplits(table: SplittableTable, protocol: Protocol): Promise<SplitPlan> {
  const chosen = (['folds', 'holdout', 'leaveOut', 'bootstrap', 'trainNormal'] as const).filter(
    (key) => protocol[key] !== undefined,
  );
  const ways = [...(table.folds ? ['a folds or test file'] : []), ...chosen];
  if (ways.length > 1) throw new UserError(`Choose one way to split the data, not ${ways.join(' and ')}.`);
  if (table.times && (protocol.leaveOut ?? protocol.bootstrap)) {
    throw new UserError(`With times, use folds or a holdout: ${ways[0]} would train on the future.`);
  }
  if (table.groups && !table.folds && countUnits(table) < 2) {
    throw new UserError('Every row is in the same group, which leaves none to test on.');
  }
  const once = await planOneRepeat(table, protocol);
  const { repeats = 1 } = protocol;
  checkLimit('jobs', repeats * once.recipes.length, 'splits');
  const { train, test } = makeSplit(table, once.recipes[0], 0);
  if (train.length === 0 || test.length === 0) {
    throw new UnsuitableData(
      table.timing?.gap
        ? GAP_TOO_LONG
        : `${once.description} of ${table.rows} rows leaves none to ${test.length ? 'train' : 'test'} on.`,
    );
  }
  if (table.times && table.groups && !table.folds) checkPast(table, once.recipes[once.recipes.length - 1]);
  const description = once.description + (table.timing ? `, with ${table.timing.description}` : '');
  const copies = table.folds || table.groups ? 0 : table.rows - countUnits(prepare(table).data);
  const copiesNote = `Duplicate rows in this table: ${copies}. Each stays on the same side of a split as its original.`;
  return {
    recipes: Array.from({ length: repeats }, (_, repeat) =>
      once.recipes.map((recipe) => ({ ...recipe, repeat })),
    ).flat(),
    description: repeats > 1 ? `${description}, ${repeats} repeats` : description,
    poolsPredictions: once.poolsPredictions ?? false,
    notes: [...(once.notes ?? []), ...(copies > 0 ? [copiesNote] : [])],
  };
}

function checkPast(table: SplittableTable, latest: SplitRecipe): void {
  const split = makeSplit({ ...table, timing: undefined }, latest, 0);
  if (!lacksPast(table.rows, split)) return;
  throw new UnsuitableData(
    `The groups begin at about the same time, which leaves at most ${split.train.length} of ${table.rows} rows to train on. ` +
      'Give only --time to test on the future of the same groups, or only --group to test on other groups.',
  );
}

interface OneRepeat {
  recipes: SplitRecipe[];
  description: string;
  poolsPredictions?: boolean;
  notes?: string[];
}

async function planOneRepeat(
  table: SplittableTable,
  { folds, holdout, leaveOut, bootstrap, trainNormal }: Protocol,
): Promise<OneRepeat> {
  if (table.folds) return planGivenFolds(table, table.folds);
  if (holdout !== undefined) {
    const share = percent(holdout);
    return {
      recipes: [{ type: 'holdout', share: holdout, repeat: 0, fold: 0 }],
      description: table.times
        ? `holdout of the latest ${share}`
        : `${table.groups ? 'grouped' : 'stratified'} ${share} holdout`,
    };
  }
  if (trainNormal !== undefined) {
    const anomalies = table.times ? 'later' : table.groups ? "the other groups'" : 'all';
    return {
      recipes: [{ type: 'normal-holdout', share: 1 - trainNormal, repeat: 0, fold: 0 }],
      description: `holdout of ${percent(1 - trainNormal)} of the normal rows and ${anomalies} anomalies`,
    };
  }
  if (bootstrap !== undefined) {
    return {
      recipes: Array.from({ length: bootstrap }, (_, fold) => ({ type: 'bootstrap', repeat: 0, fold })),
      description: `${bootstrap} out-of-sample bootstrap rounds${table.groups ? ' over groups' : ''}`,
    };
  }
  if (leaveOut === undefined) return table.times ? planForwardFolds(table, folds) : planFolds(table, folds);
  const { groups = range(table.rows) } = prepare(table).data;
  const members = membersOfGroups(groups);
  const sets = await leaveOutSets(members.length, leaveOut, unitName(table));
  return {
    recipes: sets.map((set, fold) => ({
      type: 'rows',
      test: set.flatMap((unit) => [...members[unit]]),
      repeat: 0,
      fold,
    })),
    description: `leave-${leaveOut === 1 ? 'one' : leaveOut}-${table.groups ? 'group-' : ''}out`,
    poolsPredictions: true,
  };
}

const percent = (share: number): string => `${Number((100 * share).toFixed(2))}%`;

const unitName = (table: SplittableTable): string =>
  table.groups ? 'groups' : prepare(table).data.groups ? 'different rows' : 'rows';

/** The user's own splits are taken as they are, unless they break the user's own groups or times. */
function planGivenFolds({ rows, groups, times }: SplittableTable, folds: Int32Array): OneRepeat {
  const numbers = [...new Set(folds)].filter((fold) => fold !== TRAINING_ONLY).sort((a, b) => a - b);
  for (const members of groups ? membersOfGroups(groups) : []) {
    if (members.some((row) => folds[row] !== folds[members[0]])) {
      throw new UserError(
        'The given folds or test data share a group with the training rows. Separate the groups, or leave out --group.',
      );
    }
  }
  if (times) {
    const latest = times.reduce(
      (time, own, row) => (folds[row] === numbers[0] ? time : Math.max(time, own)),
      -Infinity,
    );
    if (numbers.length > 1 || times.some((time, row) => folds[row] === numbers[0] && time < latest)) {
      throw new UserError(
        'The given folds or test data would train on rows later than those tested. Change them, or leave out --time; for a mined history, give --profile none.',
      );
    }
  }
  return {
    recipes: numbers.map((fold) => ({ type: 'fixed', repeat: 0, fold })),
    description: numbers.length > 1 ? `${numbers.length} given folds` : 'one given test set',
    poolsPredictions: numbers.length === rows,
  };
}

function planForwardFolds(table: SplittableTable, asked: number | undefined): OneRepeat {
  const count = asked ?? PROTOCOL_PARAMS.folds.default;
  const { data } = prepare(table);
  const made = dealFolds(data, count, new Random());
  if (made.count === 0) {
    if (dealFolds({ ...data, timing: undefined }, count, new Random()).count > 0)
      throw new UnsuitableData(GAP_TOO_LONG);
    throw new UserError(
      `Every ${table.groups ? 'group begins at' : 'row has'} the same time, which leaves no past to train on.`,
    );
  }
  const fewer =
    made.count < count && asked !== undefined ? [`The times allow only ${made.count} of the ${count} folds.`] : [];
  return {
    recipes: Array.from({ length: made.count }, (_, fold) => ({ type: 'folds', count, repeat: 0, fold })),
    description: `${made.count} ${made.count > 1 ? 'folds' : 'fold'} in time order${table.groups ? ', by group' : ''}, trained on the past`,
    poolsPredictions: made.count >= countUnits(data) - 1,
    notes: [
      ...fewer,
      `The earliest ${countEarlier(table.times ?? new Float64Array(), made.split(0))} rows are only trained on.`,
    ],
  };
}

function countEarlier(times: Float64Array, { test }: Split): number {
  const start = earliestOf(gather(times, test));
  return times.filter((time) => time < start).length;
}

function planFolds(table: SplittableTable, asked: number | undefined): OneRepeat {
  const { groups, target } = table;
  const units = countUnits(prepare(table).data);
  const count = asked ?? Math.max(2, Math.min(PROTOCOL_PARAMS.folds.default, units));
  if (count > units)
    throw new UnsuitableData(`${count} folds need as many ${unitName(table)}, but there are ${units}.`);
  const classSizes = countEach(target.labels, target.classes.length);
  const small = target.classes.flatMap((name, label) =>
    classSizes[label] < count ? `"${name}" (${classSizes[label]})` : [],
  );
  const smallNote = `Fewer rows than the ${count} folds in class ${small.join(', ')}: some folds will lack it, and a fold where a measure is undefined is left out of its mean.`;
  return {
    recipes: Array.from({ length: count }, (_, fold) => ({ type: 'folds', count, repeat: 0, fold })),
    description: `${count}-fold ${groups ? 'grouped' : 'stratified'} cross-validation`,
    poolsPredictions: count === units && !groups,
    notes: small.length > 0 ? [smallNote] : [],
  };
}

async function leaveOutSets(rows: number, size: number, what: string): Promise<number[][]> {
  if (size >= rows) throw new UnsuitableData(`Leaving out ${size} of ${rows} ${what} leaves none to train on.`);
  let count = 1;
  for (let taken = 0; taken < size; taken++) count *= (rows - taken) / (taken + 1);
  if (count > MOST_LEAVE_OUT_SPLITS) {
    throw new UserError(`Leaving out ${size} of ${rows} ${what} makes more than 100,000 splits. Use repeated folds.`);
  }
  const indices = Array.from({ length: rows }, (_, row) => row);
  if (size === 1) return indices.map((row) => [row]);
  const { leavePOut } = (await import('ml-cross-validation')).default;
  const sets: number[][] = [];
  // With row numbers for features, the library's callback is shown each test set.
  leavePOut(indices, new Array(rows).fill(0), size, (_trainRows, _trainLabels, test) => {
    sets.push(test);
    return [];
  });
  return sets;
}
