/** Finds a few columns that predict the target almost perfectly together, by forward selection on a sample. */
import { argMax, dot, gather, mean, sum } from '../../../core/arrays.js';
import { numberByAppearance } from '../../../core/grouping.js';
import type { ColumnValues } from '../cells.js';
import { FEW } from '../column-types.js';
import { ENOUGH, type JointLabels } from './restating.js';
import { bestIntervals, NEARLY_PERFECT, type Sample, sampleOf } from './separation.js';

/** The search is quadratic in the columns, so it sees only this many: those with the highest correlation ratio. */
const SHORTLIST = 24;
const MOST_COLUMNS = { lookup: 6, sum: 3 };
/** In balanced accuracy: what a further column must add, and what is high without being nearly perfect. */
const [LEAST_GAIN, HIGH] = [0.01, 0.9];

export function findTogether<Item>(
  items: Item[],
  valuesOf: (item: Item) => ColumnValues,
  answers: JointLabels,
): Item[] {
  const sample = sampleOf(answers);
  if (!sample || sample.sizes.length > FEW) return [];
  const ranked = items.map((item) => ({ item, ratio: correlationRatio(valuesOf(item), sample) }));
  const shortlist = ranked.sort((a, b) => b.ratio - a.ratio).slice(0, SHORTLIST);
  const columns = shortlist.map(({ item }) => gather(valuesOf(item), sample.rows));
  const places = findLookup(columns.map(levelsOf), sample) ?? findSum(columns, sample) ?? [];
  if (answers.evidenceOfAll(places.length, items.length) < ENOUGH.unnamed) return [];
  return items.filter((item) => places.some((at) => shortlist[at].item === item));
}

/** The share of a column's variance in the sample that lies between the classes. */
function correlationRatio(values: ColumnValues, { rows, labels, weights }: Sample): number {
  const means = new Float64Array(weights.length);
  let squares = 0;
  for (let at = 0; at < rows.length; at++) {
    const value = (values[rows[at]] || 0) - (values[rows[0]] || 0);
    means[labels[at]] += value * weights[labels[at]];
    squares += value * value * weights[labels[at]];
  }
  return (weights.length * dot(means, means) - sum(means) ** 2) / (squares - sum(means) ** 2) || 0;
}

/** Numbers a column's few values from 0. Of many values only the sign counts, as in "no claims" and "some". */
function levelsOf(values: ColumnValues): Int32Array {
  const coarse = new Set(values).size > FEW ? values.map(Math.sign) : values;
  const levels = new Map([...new Set(coarse)].map((value, level) => [value, level]));
  return new Int32Array(values.length).map((_, at) => levels.get(coarse[at]) ?? 0);
}

/** Grows a decision table. It starts from the best pair, since neither half of an XOR says anything alone. */
function findLookup(columns: Int32Array[], sample: Sample): number[] | undefined {
  const { labels, weights, sizes } = sample;
  const singles = columns.flatMap((levels, at) => (levels.includes(1) ? [[at]] : []));
  let options = singles.flatMap((one, at) => [one, ...singles.slice(at + 1).map((other) => [...one, ...other])]);
  let cells: Int32Array = new Int32Array(labels.length);
  const chosen = new Set<number>();
  while (options.length > 0 && chosen.size < Math.max(MOST_COLUMNS.lookup, weights.length)) {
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
  return Math.max(sum(hits), accuracy) >= NEARLY_PERFECT && sum(hits) >= HIGH ? [...chosen] : undefined;
}

/** Splits by one or two columns each cell where that gains balanced accuracy. A new cell costs a row. */
function splitCells(cells: Int32Array, first: Int32Array, second: Int32Array | undefined, { labels, weights }: Sample) {
  const [classes, width, cost] = [weights.length, second ? FEW * FEW : FEW, Math.max(...weights)];
  const levelOf = (at: number): number => first[at] + (second ? FEW * second[at] : 0);
  const tables: Float64Array[] = [];
  for (let at = 0; at < cells.length; at++) {
    tables[cells[at]] ??= new Float64Array(width * classes);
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
    numberByAppearance(cells.map((cell, at) => cell * width + (gains[cell] > 0 ? levelOf(at) : 0))).numbers;
  return { gain: sum(gains), apply };
}

/** Fisher's linear discriminant of two classes, as least squares, grown from each column by Gauss-Jordan pivots. */
function findSum(columns: ColumnValues[], sample: Sample): number[] | undefined {
  if (sample.weights.length > 2) return undefined;
  const numeric = columns.map((values) => (values instanceof Int32Array ? values.map(() => 0) : values));
  const centred = [...numeric, sample.labels].map((values) => {
    const centre = mean(values.filter((value) => !Number.isNaN(value)));
    return new Float64Array(values).map((value) => value - centre || 0);
  });
  const [target, products] = [columns.length, centred.map((left) => centred.map((right) => dot(left, right)))];
  const add = (chosen: number[], matrix: number[][], pivot: number) => {
    const scaled = matrix[pivot].map((value) => value / matrix[pivot][pivot]);
    const swept = matrix.map((row) => row.map((value, at) => value - row[pivot] * scaled[at])).with(pivot, scaled);
    return { chosen: [...chosen, pivot], matrix: swept };
  };
  let fits = columns.flatMap((_, at) => (products[at][at] > 0 ? add([], products, at) : []));
  for (let size = 2; size <= Math.min(MOST_COLUMNS.sum, fits.length); size++) {
    fits = fits.map(({ chosen, matrix }) => {
      const isNew = (at: number): boolean => !chosen.includes(at) && matrix[at][at] > 1e-12 * products[at][at];
      const gains = columns.map((_, at) => (isNew(at) ? matrix[at][target] ** 2 / matrix[at][at] : -1));
      return add(chosen, matrix, argMax(gains));
    });
    const { chosen, matrix } = fits[argMax(fits.map((fit) => -fit.matrix[target][target] || -Infinity))];
    const scores = centred[target].map((_, row) => sum(chosen.map((at) => matrix[at][target] * centred[at][row])));
    // Measurements that are each good are better together, and that is no sign of a leak.
    if (chosen.some((at) => bestIntervals(columns[at], sample) >= HIGH)) break;
    if (bestIntervals(scores, sample) >= NEARLY_PERFECT) return chosen;
  }
  return undefined;
}
