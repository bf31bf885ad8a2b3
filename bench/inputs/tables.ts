/** Seeded tables whose classes are unions of cells in a hidden space, so that no straight line separates them. */
import { argMax } from '../../dist/core/arrays.js';
import { Random } from '../../dist/core/random.js';
import type { Column, LabelledFeatures } from '../../dist/core/table.js';

export interface TableShape {
  rows: number;
  width: number;
  classes: number;
  nominal?: boolean;
  /** Tables that differ in this alone are independent samples of one problem. A shorter table starts a longer one. */
  sample?: string;
}

const HIDDEN = 5;
const LABEL_NOISE = 0.05;
const CATEGORIES = ['a', 'b', 'c', 'd', 'e', 'f'];

/** The first column passes for lines of code, which `size` needs. */
export function columnsOf({ width, nominal }: TableShape): Column[] {
  return Array.from({ length: width }, (_, at): Column => {
    if (at === 0) return { name: 'loc', type: 'numeric' };
    return nominal ? { name: `x${at}`, type: 'nominal', categories: CATEGORIES } : { name: `x${at}`, type: 'numeric' };
  });
}

export const classesOf = ({ classes }: TableShape): string[] => Array.from({ length: classes }, (_, at) => `c${at}`);

/** The first columns are the hidden coordinates. Of the rest, three in four are noisy functions of them. */
function valueAt(column: number, hidden: readonly number[], random: Random): number {
  if (column < hidden.length) return hidden[column];
  const noise = random.between(-1, 1);
  if (column % 4 === 0) return noise;
  const [first, second] = [column, column + 1 + (column % 3)].map((at) => hidden[at % hidden.length]);
  return 0.6 * Math.sin(2 * first) + 0.25 * first * second + 0.15 * noise;
}

export function* rowsOf(shape: TableShape): Generator<{ values: number[]; label: number }> {
  const { rows, width, classes, nominal, sample = 'train' } = shape;
  const point = (random: Random) => Array.from({ length: Math.min(HIDDEN, width) }, () => random.between(-1, 1));
  const problem = new Random('bench problem', width, classes);
  const centres = Array.from({ length: Math.max(24, 2 * classes) }, () => point(problem));
  const random = problem.fork(sample);
  for (let row = 0; row < rows; row++) {
    const hidden = point(random);
    const nearness = centres.map((centre) => -centre.reduce((total, at, axis) => total + (at - hidden[axis]) ** 2, 0));
    const label = random.chance(LABEL_NOISE) ? random.integer(classes) : argMax(nearness) % classes;
    const values: number[] = [];
    for (let column = 0; column < width; column++) {
      const share = (valueAt(column, hidden, random) + 1) / 2;
      values.push(nominal && column > 0 ? Math.floor(share * CATEGORIES.length) : Math.round(1e5 * share) / 1e3);
    }
    yield { values, label };
  }
}

export function tableOf(shape: TableShape): LabelledFeatures {
  const { rows, width } = shape;
  const [values, labels] = [new Float64Array(rows * width), new Int32Array(rows)];
  let at = 0;
  for (const row of rowsOf(shape)) {
    values.set(row.values, at * width);
    labels[at++] = row.label;
  }
  return { columns: columnsOf(shape), rows, values, target: { name: 'class', classes: classesOf(shape), labels } };
}
