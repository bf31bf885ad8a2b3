/** Soft rules: each is a product of conditions, and a condition is a threshold on one feature with a linear ramp. */
import { range } from '../../../core/arrays.js';
import { withScratch } from '../../../kernels/heap.js';
import { Matrix, products } from '../../../kernels/linear.js';
import type { Cut } from '../../../kernels/residuals.js';
import { oneSidedResponses, type Receptors } from '../../../kernels/response.js';

export interface Condition extends Cut {
  /** Twice the fall in log loss that the search expected of it; 0 for a random condition. */
  gain: number;
}

export interface Rule {
  conditions: readonly Condition[];
  /** What the rule adds to the logit of each class. */
  weights: Float32Array;
}

/** A row's logit for a class is its bias, plus each rule's weight times its response. */
export interface Rules {
  conditions: Receptors;
  /** Classes x rules. */
  weights: Float32Array;
  biases: Float64Array;
}

const BATCH = 256;
/** The least width of a ramp, on the scale of ranks from 0 to 1. */
const NARROWEST = 1e-6;

/** Packs several boosted lists of rules into one, whose logits are the mean of theirs. */
export function averageRules(lists: readonly Rule[][], shares: Float64Array): Rules {
  const rules = lists.flat();
  const conditions = rules.flatMap((rule) => rule.conditions);
  const starts = new Int32Array(rules.length + 1);
  for (const [at, rule] of rules.entries()) starts[at + 1] = starts[at] + rule.conditions.length;
  const weights = new Float32Array(shares.length * rules.length);
  for (const [at, rule] of rules.entries()) {
    for (let label = 0; label < shares.length; label++)
      weights[label * rules.length + at] = rule.weights[label] / lists.length;
  }
  const rampOf = ({ width }: Condition) => Math.max(NARROWEST, width);
  return {
    conditions: {
      starts,
      features: Int32Array.from(conditions, (condition) => condition.feature),
      centres: Float32Array.from(
        conditions,
        (condition) => condition.border + (condition.side * rampOf(condition)) / 2,
      ),
      slopes: Float32Array.from(conditions, (condition) => condition.side / rampOf(condition)),
    },
    weights,
    biases: shares.map(Math.log),
  };
}

export const countRules = ({ conditions }: Rules): number => conditions.starts.length - 1;

/** Features x rows, for some rows of each feature's values. */
export function columnsOf(features: readonly Float32Array[], rows: Int32Array): Matrix {
  const columns = new Matrix(features.length, rows.length);
  for (const [feature, own] of features.entries()) {
    const column = columns.row(feature);
    for (let at = 0; at < rows.length; at++) column[at] = own[rows[at]];
  }
  return columns;
}

/** Rules x rows. */
export function ruleResponses({ conditions }: Rules, ranks: readonly Float32Array[], rows: Int32Array): Matrix {
  return oneSidedResponses(conditions, columnsOf(ranks, rows));
}

export function ruleLogits(rules: Rules, ranks: readonly Float32Array[], rows: Int32Array): Float32Array {
  return linearLogits(rules.weights, rules.biases, rows, (batch) => ruleResponses(rules, ranks, batch));
}

/** Rows x classes, from `weights` of classes x inputs. `inputsOf` gives inputs x rows for a batch of rows. */
export function linearLogits(
  weights: Float32Array,
  biases: ArrayLike<number>,
  rows: Int32Array,
  inputsOf: (batch: Int32Array) => Matrix,
): Float32Array {
  const logits = new Float32Array(rows.length * biases.length);
  withScratch(() => {
    const matrix = Matrix.of(weights, weights.length / biases.length, range(biases.length));
    for (let start = 0; start < rows.length; start += BATCH) {
      withScratch(() => {
        const inputs = inputsOf(rows.subarray(start, start + BATCH));
        logits.set(products(inputs.transposed(), matrix).toArray(), start * biases.length);
      });
    }
  });
  for (let at = 0; at < logits.length; at++) logits[at] += biases[at % biases.length];
  return logits;
}
