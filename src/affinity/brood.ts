import { UserError } from '../core/errors.js';
import type { Random } from '../core/random.js';
import { broodKernel } from '../kernels/brood.generated.js';
import { heap, withScratch } from '../kernels/heap.js';
import { Cloner, type Mutation } from './mutation.js';
import type { Space } from './space.js';

const MOST_BYTES = 2 ** 29;
/** The kernel works in the room of this many members past the last. */
const SPARE_MEMBERS = 4;

/** The brood that the kernel is working on. */
let current: Brood | undefined;

/**
 * Calls `work` with an empty brood, which lasts until it returns.
 * @example withBrood(space, random, boxMutation, (brood) => brood.mutants(rows, 0, 10, 0.2)); // ten clones of row 0
 */
export function withBrood<Result>(
  space: Space,
  random: Random,
  mutation: Mutation,
  work: (brood: Brood) => Result,
): Result {
  const outer = current;
  const position = broodKernel().position();
  try {
    return withScratch(() => work(new Brood(space, random, mutation)));
  } finally {
    current = undefined;
    outer?.activate();
    broodKernel().continueFrom(position);
  }
}

/**
 * Redraws each number evenly within `rate` / 2 of its column's range on either side, and a nominal value with
 * probability `rate` squared / 2. A brood makes these clones in bulk, far faster than by calling this.
 */
export const boxMutation: Mutation = (parent, rate, space, random) =>
  withBrood(space, random, boxMutation, (brood) => brood.mutants(parent, 0, 1, rate));

/**
 * Labelled clones that mature against one antigen, numbered from 0. They stay inside the kernel, which mutates and
 * measures them in bulk, and only the winners are read out. See `withBrood`.
 */
export class Brood {
  private count = 0;
  private capacity = 0;
  private readonly kernel = broodKernel();
  private readonly heap = heap();
  private address = 0;
  private readonly frame: number;
  /** In 32-bit words: where member 0 starts, and the length of a member. */
  private first = 0;
  private readonly stride: number;
  /** 1 over the longest distance in the space, or 0 if the space is a single point. */
  private readonly perDiameter: number;
  /** For any mutation but the kernel's own. */
  private readonly cloner: Cloner | undefined;

  constructor(
    readonly space: Space,
    random: Random,
    mutation: Mutation,
  ) {
    if (mutation !== boxMutation) this.cloner = new Cloner(mutation, space, random);
    this.frame = this.heap.take(space.frame.bytes);
    space.frame.writeTo(this.frame);
    this.activate();
    this.stride = this.kernel.memberSize() >> 2;
    this.grow(2);
    this.kernel.seed(random.integer(2 ** 32));
    for (const corner of [space.low, space.high]) {
      space.frame.stage(this.frame, corner, 0);
      this.kernel.setCorner(corner === space.high, space.width - space.numeric);
    }
    this.expose(space.low);
    const diameter = this.heap.floats[this.factsOf(this.add(space.high))];
    this.perDiameter = diameter > 0 ? 1 / diameter : 0;
    this.clear();
  }

  /** @internal Makes this the brood that the kernel works on. */
  activate(): void {
    current = this;
    this.kernel.useFrame(this.frame);
    this.kernel.layOut(this.address);
  }

  get size(): number {
    return this.count;
  }

  /** Makes a point the antigen of every member, present and future. */
  expose(points: ArrayLike<number>, row = 0): void {
    this.stage(points, row);
    this.kernel.expose(this.count);
  }

  /** Returns the new member's number. */
  add(points: ArrayLike<number>, row = 0, label = 0): number {
    this.stage(points, row);
    this.kernel.add(this.count, 1, label);
    return this.count++;
  }

  clear(): void {
    this.count = 0;
  }

  /** A member's distance to the antigen as a share of the longest in the space: 0 is a perfect match, 1 the worst. */
  affinity(member: number): number {
    this.checkMember(member);
    return this.heap.floats[this.factsOf(member)] * this.perDiameter;
  }

  /** A member's centre, written to `out` if it is given. */
  read(member: number, out: Float64Array = new Float64Array(this.space.width)): Float64Array {
    this.checkMember(member);
    this.kernel.stageMembers(member, 1);
    this.space.frame.unstage(this.frame, out, 0);
    return out;
  }

  /** Adds `count` mutated clones of a member. */
  addMutants(parent: number, count: number, rate: number): void {
    this.checkMember(parent);
    this.reserve(this.count + count);
    const { cloner } = this;
    if (cloner === undefined) {
      this.kernel.addBoxMutants(parent, this.count, count, rate);
      this.count += count;
      return;
    }
    const { frame } = this.space;
    const label = this.heap.integers[this.factsOf(parent) + 1];
    this.read(parent, cloner.parent);
    for (let made = 0; made < count; made += frame.batchRows) {
      const batch = Math.min(frame.batchRows, count - made);
      frame.stage(this.frame, cloner.clones(batch, rate), 0, batch);
      this.kernel.add(this.count, batch, label);
      this.count += batch;
    }
  }

  /**
   * Like `addMutants`, but keeps only the best clone, in place of `champion`, and only if it is the nearer. Under
   * `boxMutation` it gives up, and returns false, once the first clones show that none is likely to come near.
   */
  challenge(champion: number, parent: number, count: number, rate: number): boolean {
    this.checkMember(champion);
    this.checkMember(parent);
    const size = this.count;
    if (this.cloner === undefined) {
      this.reserve(size + 1);
      return Boolean(this.kernel.challenge(champion, parent, size, count, rate));
    }
    this.addMutants(parent, count, rate);
    for (let clone = size; clone < this.count; clone++) {
      if (this.affinity(clone) < this.affinity(champion)) this.kernel.copy(clone, champion);
    }
    this.count = size;
    return true;
  }

  /** `count` mutated clones of a point, row-major. This clears the brood, and forgets its antigen. */
  mutants(points: ArrayLike<number>, row: number, count: number, rate: number): Float64Array {
    const { width, frame } = this.space;
    const clones = new Float64Array(count * width);
    this.clear();
    this.expose(points, row);
    const parent = this.add(points, row);
    for (let made = 0; made < count; made += frame.batchRows) {
      const batch = Math.min(frame.batchRows, count - made);
      this.addMutants(parent, batch, rate);
      this.kernel.stageMembers(parent + 1, batch);
      frame.unstage(this.frame, clones, made, batch);
      this.count = parent + 1;
    }
    this.clear();
    return clones;
  }

  /**
   * Adds clones in which each value, and the label, is with probability `chance` redrawn from its whole range. At least
   * one value is, so a space in which no column varies gets no clones.
   */
  addPointMutants(parent: number, count: number, chance: number, classCount: number): void {
    this.checkMember(parent);
    if (this.perDiameter === 0 || chance <= 0) return;
    this.reserve(this.count + count);
    this.kernel.addPointMutants(parent, this.count, count, chance, classCount);
    this.count += count;
  }

  /**
   * Gives each member a stimulation: for class `own` it runs from 1 for the nearest member to 0 for the furthest, and for
   * other classes the other way. Each claims that much of its class's budget. What exceeds the budget is taken from the
   * poorest, which die when they have none left. Member 0 is then the best of class `own`, which must be present.
   * Labels must be below `classCount`.
   */
  compete(own: number, classCount: number, ownBudget: number, otherBudget = 0): void {
    this.reserve(3 * this.count + classCount);
    this.count = this.kernel.compete(this.count, own, classCount, ownBudget, otherBudget);
  }

  /** Among the survivors of the last competition, the mean stimulation of the class where it is lowest. */
  get lowestMeanStimulation(): number {
    return this.kernel.lowestMeanStimulation();
  }

  get meanSurvivorAffinity(): number {
    return this.kernel.meanSurvivorDistance() * this.perDiameter;
  }

  /**
   * Straight after a competition: each survivor adds stimulation x `clonalRate` mutants. Their rate is its affinity or,
   * if `rescaled`, 1 less its stimulation in the competition.
   */
  breed(clonalRate: number, rescaled = false): void {
    const { kernel, perDiameter, count: parents } = this;
    if (this.cloner === undefined) {
      this.reserve(parents * (1 + Math.ceil(clonalRate)));
      this.count = kernel.breedInBox(parents, clonalRate, perDiameter, rescaled);
      return;
    }
    for (let parent = 0; parent < parents; parent++) {
      const rate = kernel.mutationRateOf(parent, perDiameter, rescaled);
      this.addMutants(parent, kernel.offspringOf(parent, clonalRate), rate);
    }
  }

  /** The same with point mutants. */
  breedByPoint(clonalRate: number, chance: number, classCount: number): void {
    if (this.perDiameter === 0 || chance <= 0) return;
    this.reserve(this.count * (1 + Math.ceil(clonalRate)));
    this.count = this.kernel.breedByPoint(this.count, clonalRate, chance, classCount);
  }

  /** Where a member has its distance, and then its label. */
  private factsOf(member: number): number {
    return this.first + (member + 1) * this.stride - 4;
  }

  /** Hands the kernel a point, and makes room for one more member. */
  private stage(points: ArrayLike<number>, row: number): void {
    this.reserve(this.count + 1);
    this.space.frame.stage(this.frame, points, row);
  }

  private checkMember(member: number): void {
    this.checkCurrent();
    if (!(member >= 0 && member < this.count)) throw new RangeError(`The brood has no member ${member}.`);
  }

  private checkCurrent(): void {
    if (current !== this) throw new Error('A brood can only be used inside its own withBrood, and not inside another.');
  }

  private reserve(members: number): void {
    this.checkCurrent();
    if (members > this.capacity) this.grow(members);
  }

  private grow(members: number): void {
    if (4 * members * this.stride > MOST_BYTES) {
      throw new UserError('The clones of one antigen need over 512 MB. Ask for fewer clones.');
    }
    const [start, end] = [this.address >> 2, this.first + this.capacity * this.stride];
    this.capacity = 2 * members;
    this.address = this.heap.take(this.kernel.layOut(0) + 4 * (this.capacity + SPARE_MEMBERS) * this.stride);
    this.heap.integers.copyWithin(this.address >> 2, start, end);
    this.first = this.kernel.layOut(this.address) >> 2;
  }
}
