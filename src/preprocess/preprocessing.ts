import { mean } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { checkLimit } from '../core/limits.js';
import type { ShapeSpace, Shapes } from '../core/shapes.js';
import type { Features } from '../core/table.js';
import { applyScale, fitScale, type Scale } from './scale.js';

/** A missing number takes the training mean. */
interface NumericStep {
  fill: number;
  scale: Scale;
}

/** The training categories get codes from 0. Missing takes the next code, and an unseen category the one after. */
interface NominalStep {
  codes: Int32Array;
  missingCode: number;
  levels: number;
}

/** What was learned from training rows to turn raw rows into shapes. */
export interface Preprocessing {
  steps: (NumericStep | NominalStep)[];
  oneHot: boolean;
  levels: Int32Array;
  names: string[];
}

/** Keeps squared distances finite in 32 bits. */
const FARTHEST = 1e15;

export function fitPreprocessing(training: Features, space: ShapeSpace): Preprocessing {
  const oneHot = space.nominal === 'one-hot';
  const buffer = new Float64Array(training.rows);
  const levels: number[] = [];
  const names: string[] = [];
  const steps = training.columns.map((column, index) => {
    const known = knownValues(training, index, buffer);
    if (column.type === 'numeric') {
      const step = { fill: known.length > 0 ? mean(known) : 0, scale: fitScale(known, space.scale) };
      if (!Number.isFinite(step.fill + step.scale.spread)) {
        throw new UserError(`Column "${column.name}" holds numbers too large to add up.`);
      }
      levels.push(0);
      names.push(column.name);
      return step;
    }
    const seen = [...new Set(known)].filter((category) => category >= 0).sort((a, b) => a - b);
    const codes = new Int32Array(column.categories.length).fill(seen.length + 1);
    for (const [code, category] of seen.entries()) codes[category] = code;
    const levelNames = seen.map((category) => column.categories[category]);
    if (known.length < training.rows || seen.length === 0) levelNames.push('?');
    for (const level of oneHot ? levelNames : [undefined]) {
      levels.push(oneHot ? 0 : levelNames.length);
      names.push(oneHot ? `${column.name}=${level}` : column.name);
    }
    return { codes, missingCode: seen.length, levels: levelNames.length };
  });
  return { steps, oneHot, levels: Int32Array.from(levels), names };
}

function knownValues({ columns, values }: Features, column: number, buffer: Float64Array): Float64Array {
  let count = 0;
  for (let at = column, step = columns.length; at < values.length; at += step) {
    if (!Number.isNaN(values[at])) buffer[count++] = values[at];
  }
  return buffer.subarray(0, count);
}

/** Rows are taken in blocks that stay in the cache while each column's loop runs over them. */
const BLOCK_ROWS = 128;

export function toShapes({ steps, oneHot, levels, names }: Preprocessing, { rows, values: raw }: Features): Shapes {
  const width = levels.length;
  checkLimit('values', rows * width, 'values once nominal columns are encoded');
  const values = new Float64Array(rows * width);
  const stride = steps.length;
  for (let first = 0; first < rows; first += BLOCK_ROWS) {
    const end = Math.min(rows, first + BLOCK_ROWS) * stride;
    for (let column = 0, place = first * width; column < stride; column++) {
      const step = steps[column];
      if ('scale' in step) {
        const { scale, fill } = step;
        const { offset, spread } = scale;
        const isLinear = scale.ranks === undefined && scale.logFrom === undefined;
        for (let from = first * stride + column, to = place++; from < end; from += stride, to += width) {
          const value = Number.isNaN(raw[from]) ? fill : raw[from];
          const scaled = isLinear ? (value - offset) / spread : applyScale(scale, value);
          values[to] = Math.abs(scaled) < FARTHEST ? scaled : Math.sign(scaled) * FARTHEST;
        }
        continue;
      }
      for (let from = first * stride + column, to = place; from < end; from += stride, to += width) {
        const value = raw[from];
        const code = Number.isNaN(value) ? step.missingCode : value < 0 ? step.missingCode + 1 : step.codes[value];
        if (!oneHot) values[to] = code;
        else if (code < step.levels) values[to + code] = 1;
      }
      place += oneHot ? step.levels : 1;
    }
  }
  return { rows, width, values, levels, names };
}
