import { clamp } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import type { ParamSchema, Params } from '../core/params.js';
import type { Random } from '../core/random.js';
import type { Space } from './space.js';

/**
 * Makes one clone. `parent` is a copy, which may be changed and returned, but not kept.
 * `rate` runs from 0, for a parent that matches its antigen, to 1.
 * A nominal value must stay one of its column's codes; numbers are held inside the space's box.
 */
export type Mutation = (parent: Float64Array, rate: number, space: Space, random: Random) => ArrayLike<number>;

/** A mutation with parameters, which become those of any model that uses it. */
export interface TunableMutation<Schema extends ParamSchema> {
  params: Schema;
  mutate(parent: Float64Array, rate: number, space: Space, random: Random, params: Params<Schema>): ArrayLike<number>;
}

/**
 * Gives `mutate` the types of its parameters.
 * @example
 * defineMutation({
 *   params: { step: real({ summary: 'the longest step', default: 0.1, min: 0, max: 1 }) },
 *   mutate(parent, rate, space, random, { step }) {
 *     parent[random.integer(parent.length)] += rate * random.between(-step, step);
 *     return parent;
 *   },
 * });
 */
export function defineMutation<Schema extends ParamSchema>(mutation: TunableMutation<Schema>): TunableMutation<Schema> {
  return mutation;
}

/** An algorithm's parameters with its mutation's, and the mutation for given values of them. */
export function combineParams<Own extends ParamSchema, Added extends ParamSchema>(
  own: Own,
  mutation: Mutation | TunableMutation<Added>,
): { params: Own & Added; mutationFor(values: object): Mutation } {
  if (typeof mutation === 'function') return { params: own as Own & Added, mutationFor: () => mutation };
  if (typeof mutation?.mutate !== 'function')
    throw new UserError('A mutation is a function, or an object with params and a mutate function.');
  const clash = Object.keys(mutation.params ?? {}).find((key) => key in own);
  if (clash) throw new UserError(`The mutation's parameter ${clash} clashes with one of the algorithm's. Rename it.`);
  return {
    params: { ...own, ...mutation.params },
    mutationFor: (values) => (parent, rate, space, random) =>
      mutation.mutate(parent, rate, space, random, values as Params<Added>),
  };
}

/** Makes clones with a user's operator, a batch at a time. It reuses its arrays, which cost more than a clone does. */
export class Cloner {
  /** The point to be cloned. */
  readonly parent: Float64Array;
  private readonly copy: Float64Array;
  private readonly batch: Float64Array;

  constructor(
    private readonly mutation: Mutation,
    private readonly space: Space,
    private readonly random: Random,
  ) {
    this.parent = new Float64Array(space.width);
    this.copy = new Float64Array(space.width);
    this.batch = new Float64Array(space.frame.batchRows * space.width);
  }

  /** Up to a batch of clones, row-major, which last until the next call. */
  clones(count: number, rate: number): Float64Array {
    const { mutation, space, random, parent, copy, batch } = this;
    for (let row = 0; row < count; row++) {
      copy.set(parent);
      checkClone(mutation(copy, rate, space, random), space, batch, row * space.width);
    }
    return batch;
  }
}

/** Holds what a user's operator returned to the contract, and writes it to `out` from `at` on. */
function checkClone(
  clone: ArrayLike<number>,
  { width, levels, low, high }: Space,
  out: Float64Array,
  at: number,
): void {
  if (clone?.length !== width) throw new UserError(`A mutation must return ${width} values, one for each column.`);
  for (let column = 0; column < width; column++) {
    const value = clone[column];
    const codes = levels[column];
    const isNumber = typeof value === 'number' && !Number.isNaN(value);
    if (!isNumber || (codes > 0 && !(Number.isInteger(value) && value >= 0 && value < codes))) {
      const legal = codes > 0 ? `a code from 0 to ${codes - 1}` : 'a number';
      throw new UserError(`A mutation gave ${value} for column ${column}, which needs ${legal}.`);
    }
    out[at + column] = clamp(value, low[column], high[column]);
  }
}
