/** Finds a few columns that predict the target almost perfectly together, by forward selection on a sample. */
import { addScaled, argMax, dot, gather, mean, sum } from '../../../core/arrays.js';
import { numberByAppearance } from '../../../core/grouping.js';
import type { ColumnValues } from '../cells.js';
import { FEW } from '../column-types.js';
import { ENOUGH, type JointLabels } from './restating.js';
import { bestIntervals, NEARLY_PERFECT, type Sample, sampleOf } from './separation.js';

/** The search is quadratic in the columns, so it sees only this many: those with the highest correlation ratio. */
const SHORTLIST = 24;
/** Rows of each class in a first search, which most tables fail. */
const GLANCE = 50;
/** Yes, no and missing. */
const FLAG_LEVELS = 3;
/** In balanced accuracy: what a further column must add, and what is high without being nearly perfect. */
const [LEAST_GAIN, HIGH] = [0.01, 0.9];

export function findTogether<Item>(items: Item[], valuesOf: (item: Item) => ColumnValues, answers: JointLabels) {
  const [glance, sample] = [sampleOf(answers, GLANCE), sampleOf(answers)];
  if (!glance || !sample || sample.sizes.length > SHORTLIST) return [];
  const ranked = items.map((item) => ({ item, ...correlationRatio(gather(valuesOf(item), sample.rows), sample) }));
  const shortlist = ranked.sort((a, b) => b.ratio - a.ratio).slice(0, SHORTLIST);
  const search = (some: Sample, bar: number, without = -1): number[] | undefined => {
    const columns = shortlist.map(({ item }, at) =>
      at === without ? new Int32Array(some.rows.length) : gather(valuesOf(item), some.rows),
    );
    // Where one measurement is good, several are nearly perfect, and that is no sign of a leak.
    const best = columns.find((values) => new Set(values).size > FEW);
    const areWeak = best !== undefined && bestIntervals(best, some) < HIGH;
    const levels = columns.map((values) => levelsOf(values, areWeak && some.sizes.length === 2 ? some : undefined));
    return findLookup(levels, some, bar) ?? (areWeak ? findSum(columns, best, some, bar) : undefined);
  };
  const places = (search(glance, HIGH) && search(sample, NEARLY_PERFECT)) ?? [];
  if (answers.evidenceOfAll(places.length, items.length) < ENOUGH.unnamed) return [];
  // Any column of a one-hot code follows from the others, so the first search has no need of the last.
  if (places.length > 1) places.push(...(search(sample, NEARLY_PERFECT, places[0]) ?? []));
  return items.filter((item) => places.some((at) => shortlist[at].item === item));
}

/** Each class's mean in a sample's values, and the share of their variance that lies between the classes. */
function correlationRatio(values: ColumnValues, { labels, weights }: Sample) {
  const means = new Float64Array(weights.length);
  let squares = 0;
  for (let at = 0; at < values.length; at++) {
    const value = (values[at] || 0) - (values[0] || 0);
    means[labels[at]] += value * weights[labels[at]];
    squares += value * value * weights[labels[at]];
  }
  return { means, ratio: (weights.length * dot(means, means) - sum(means) ** 2) / (squares - sum(means) ** 2) || 0 };
}

/** The cut that best divides two classes, by the variance of the label on each side (Gini impurity). */
function bestCut(values: ColumnValues, { labels }: Sample): number {
  const order = [...values.keys()].filter((at) => !Number.isNaN(values[at])).sort((a, b) => values[a] - values[b]);
  const share = mean(gather(labels, order));
  let excess = 0;
  const gains = order.slice(0, -1).map((row, at) => {
    excess += labels[row] - share;
    return values[row] < values[order[at + 1]] ? excess ** 2 / ((at + 1) * (order.length - at - 1)) : 0;
  });
  return values[order[argMax(gains)]];
}

/** Numbers a column's few values from 0. Many are cut in two: where `sample` shows, or else above 0. */
function levelsOf(values: ColumnValues, sample?: Sample): Int32Array {
  const cut = new Set(values).size > FEW && (sample ? bestCut(values, sample) : 0);
  const coarse = cut === false ? values : values.map((value) => (Number.isNaN(value) ? value : Number(value > cut)));
  const levels = new Map([...new Set(coarse)].map((value, level) => [value, level]));
  return new Int32Array(values.length).map((_, at) => levels.get(coarse[at]) ?? 0);
}

/** Grows a decision table. It may start from a pair of flags, since neither half of an XOR says anything alone. */
function findLookup(columns: Int32Array[], sample: Sample, bar: number): number[] | undefined {
  const { labels, weights, sizes } = sample;
  const singles = columns.flatMap((levels, at) => (levels.includes(1) ? [[at]] : []));
  const flags = singles.filter(([at]) => !columns[at].includes(FLAG_LEVELS));
  let options = [...singles, ...flags.flatMap((one, at) => flags.slice(0, at).map((other) => [...one, ...other]))];
  let cells: Int32Array = new Int32Array(labels.length);
  const chosen = new Set<number>();
  while (options.length > 0 && chosen.size < SHORTLIST) {
    const splits = options.map((option) => splitCells(cells, columns[option[0]], columns[option[1]], sample));
    const best = argMax(splits.map(({ gain }) => gain));
    if (splits[best].gain < LEAST_GAIN) break;
    cells = splits[best].apply();
    for (const at of options[best]) chosen.add(at);
    options = singles;
  }
  const votes = Array.from(new Set(cells), () => weights.map(() => 0));
  for (const [at, cell] of cells.entries()) votes[cell][labels[at]] += weights[labels[at]];
  const hits = weights.map((_, label) => sum(votes.map((cell) => (argMax(cell) === label ? cell[label] : 0))));
  // A few wrong labels cost a rare class much of its recall, so plain accuracy counts too.
  const accuracy = (weights.length * sum(hits.map((share, label) => share * sizes[label]))) / sum(sizes);
  return Math.max(sum(hits), accuracy) >= bar && sum(hits) >= HIGH ? [...chosen] : undefined;
}

/** Splits by one or two columns each cell where that gains balanced accuracy. A new cell costs a row. */
function splitCells(cells: Int32Array, first: Int32Array, second: Int32Array | undefined, { labels, weights }: Sample) {
  const [classes, cost] = [weights.length, Math.max(...weights)];
  const levelOf = (at: number): number => first[at] + (second ? FLAG_LEVELS * second[at] : 0);
  const tables: Float64Array[] = [];
  for (let at = 0; at < cells.length; at++) {
    tables[cells[at]] ??= new Float64Array(FEW * classes);
    tables[cells[at]][levelOf(at) * classes + labels[at]] += weights[labels[at]];
  }
  const gains = tables.map((table) => {
    const whole = new Float64Array(classes);
    let gain = cost;
    for (let start = 0; start < table.length; start += classes) {
      for (let label = 0; label < classes; label++) whole[label] += table[start + label];
      const most = table[start + argMax(table, start, start + classes)];
      if (most > 0) gain += most - cost;
    }
    return Math.max(0, gain - Math.max(...whole) - 1e-9);
  });
  const apply = () =>
    numberByAppearance(cells.map((cell, at) => cell * FEW + (gains[cell] > 0 ? levelOf(at) : 0))).numbers;
  return { gain: sum(gains), apply };
}

/** Fisher's linear discriminant on the best pair of measurements, then a third: least squares by Gauss-Jordan pivots. */
function findSum(columns: ColumnValues[], best: ColumnValues, sample: Sample, bar: number): number[] | undefined {
  // Classes that were cut from a sum, as grades are, lie in the order of their means in its `best` part.
  const { means } = correlationRatio(best, sample);
  const places = columns.flatMap((values, at) => (values instanceof Float64Array ? at : []));
  const centred = [...places.map((at) => columns[at]), gather(means, sample.labels)].map((values) => {
    const centre = mean(values.filter((value) => !Number.isNaN(value)));
    return new Float64Array(values).map((value) => value - centre || 0);
  });
  let matrix = centred.map((left) => centred.map((right) => dot(left, right)));
  const [target, chosen] = [places.length, [] as number[]];
  /** What is left of the product of two columns once `pivot` is fitted. */
  const rest = (pivot: number, a: number, b: number) =>
    matrix[a][b] - (matrix[a][pivot] * matrix[pivot][b]) / matrix[pivot][pivot];
  const errorWith = (pivot: number, next: number): number =>
    rest(pivot, next, next) > 1e-9 * matrix[next][next]
      ? rest(pivot, target, target) - rest(pivot, next, target) ** 2 / rest(pivot, next, next)
      : Infinity;
  const bestOf = (errorOf: (at: number) => number) =>
    argMax(places.map((_, at) => (chosen.includes(at) ? -Infinity : -1 - errorOf(at) || -Infinity)));
  while (chosen.length < Math.min(3, places.length)) {
    const pivot = bestOf((at) =>
      chosen.length > 0 ? rest(at, target, target) : Math.min(...places.map((_, next) => errorWith(at, next))),
    );
    matrix = matrix.map((row, a) => row.map((value, b) => (a === pivot ? value / row[pivot] : rest(pivot, a, b))));
    chosen.push(pivot);
    const scores = new Float64Array(sample.rows.length);
    for (const at of chosen) addScaled(scores, centred[at], matrix[at][target]);
    if (chosen.length > 1 && bestIntervals(scores, sample) >= bar) return chosen.map((at) => places[at]);
  }
}
