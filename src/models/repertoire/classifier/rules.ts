/** Soft rules: each is a product of conditions, and a condition is a threshold on one feature with a linear ramp. */
import { concatenate, range } from '../../../core/arrays.js';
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
    weights: concatenate(
      Array.from(shares, (_, label) => Float32Array.from(rules, (rule) => rule.weights[label] / lists.length)),
    ),
    biases: shares.map(Math.log),
  };
}

export const countRules = ({ conditions }: Rules): number => conditions.starts.length - 1;

/** Rules x rows, for some rows of each feature's `ranks`. */
export function ruleResponses({ conditions }: Rules, ranks: readonly Float32Array[], rows: Int32Array): Matrix {
  const columns = new Matrix(ranks.length, rows.length);
  for (const [feature, own] of ranks.entries()) {
    const column = columns.row(feature);
    for (let at = 0; at < rows.length; at++) column[at] = own[rows[at]];
  }
  return oneSidedResponses(conditions, columns);
}

/** Rows x classes. */
export function ruleLogits(rules: Rules, ranks: readonly Float32Array[], rows: Int32Array): Float32Array {
  const { biases } = rules;
  const logits = new Float32Array(rows.length * biases.length);
  withScratch(() => {
    const weights = Matrix.of(rules.weights, countRules(rules), range(biases.length));
    for (let start = 0; start < rows.length; start += BATCH) {
      withScratch(() => {
        const responses = ruleResponses(rules, ranks, rows.subarray(start, start + BATCH));
        logits.set(products(responses.transposed(), weights).toArray(), start * biases.length);
      });
    }
  });
  for (let at = 0; at < logits.length; at++) logits[at] += biases[at % biases.length];
  return logits;
}
