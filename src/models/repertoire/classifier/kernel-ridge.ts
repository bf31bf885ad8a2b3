/**
 * Kernel ridge regression (Saunders, Gammerman and Vovk, 1998) on class indicators, with a memory cell centred on each
 * training row. Each niche (a leaf of the partition tree) is solved apart, so the cost is linear in the rows.
 */

import { concatenate, countEach, gather, positionsOfEach, sum } from '../../../core/arrays.js';
import { membersOfGroups } from '../../../core/grouping.js';
import { inPieces, type Shareable } from '../../../core/pieces.js';
import type { Random } from '../../../core/random.js';
import { withScratch } from '../../../kernels/heap.js';
import { Cholesky, Matrix, products } from '../../../kernels/linear.js';
import { decayWithDistance, distancesBetween, type ResponseDistance } from '../../../kernels/response.js';
import { leaveGroupsOut } from './leave-group-out.js';
import { type Members, nichesOf, type Partition, type Tree, type TreePoints } from './partition-tree.js';

/** A cell's response is exp(-distance / width). */
export interface Kernel {
  distance: ResponseDistance;
  /** The width, as a multiple of the mean distance between a niche's cells. */
  breadth: number;
  /** The ridge penalties to choose among, rising, as multiples of the kernel's variance. */
  penalties: readonly number[];
}

/** A row's vote for a class is its share here, plus each cell's weight times its response. */
export interface Niche {
  /** The training rows that the cells are centred on. */
  cells: Int32Array;
  width: number;
  /** Only those that occur here. */
  classes: Int32Array;
  shares: Float64Array;
  /** Classes x cells. */
  weights: Float32Array;
}

export interface KernelRidge {
  distance: ResponseDistance;
  tree: Tree;
  niches: Niche[];
}

interface RidgeProblem extends Shareable {
  points: TreePoints;
  labels: Int32Array;
  /** Of the classes. */
  shares: Float64Array;
  groups?: Int32Array;
}

/** All niches share one penalty, chosen on this many of them. */
const TRIAL_NICHES = 5;
const FIRST_PENALTY = 0.3;
const BATCH = 256;

/** Also gives each training row the votes it would get had its group been left out. */
export function fitKernelRidge(
  training: RidgeProblem,
  kernel: Kernel,
  { tree, niches: members }: Partition,
  random: Random,
): { ridge: KernelRidge; heldOut: Float32Array } {
  const trials = random.sample(members.length, TRIAL_NICHES);
  const chosen = withScratch(() => {
    const solvers = Array.from(trials, (niche) => nicheSolver(training, members[niche], kernel));
    return searchPenalties(kernel.penalties, (penalty) => {
      const fits = solvers.map((solve) => withScratch(() => solve(penalty)));
      return { penalty, fits, error: sum(fits.map((fit) => fit.error)) };
    });
  });
  const fits = inPieces(
    training,
    members.length,
    (at) =>
      chosen.fits[trials.indexOf(at)] ?? withScratch(() => nicheSolver(training, members[at], kernel)(chosen.penalty)),
  );
  const classCount = training.shares.length;
  const heldOut = new Float32Array(training.points.rows * classCount);
  for (const [at, { niche, votes }] of fits.entries()) {
    const { inside } = members[at];
    if (votes) scatterVotes(votes, inside, niche, heldOut, classCount);
    else for (const row of inside) heldOut.set(training.shares, row * classCount);
  }
  return { ridge: { distance: kernel.distance, tree, niches: fits.map((fit) => fit.niche) }, heldOut };
}

/** Hill climbing from `FIRST_PENALTY`: moves along the list for as long as the held-out error falls. */
function searchPenalties<Fit extends { error: number }>(
  penalties: readonly number[],
  fitWith: (penalty: number) => Fit,
): Fit {
  const start = penalties.indexOf(FIRST_PENALTY);
  let best = fitWith(FIRST_PENALTY);
  for (const step of [1, -1]) {
    let at = start + step;
    for (; at >= 0 && at < penalties.length; at += step) {
      const fit = fitWith(penalties[at]);
      if (!(fit.error < best.error)) break;
      best = fit;
    }
    if (at !== start + step) break;
  }
  return best;
}

/** Returns a solver for any penalty. It also gives held-out votes for the rows inside, unless one group fills the niche. */
function nicheSolver(training: RidgeProblem, { inside, overlap }: Members, kernel: Kernel) {
  const { points, groups } = training;
  // With the inside rows last, only the last corner of the inverse is needed.
  const cells = concatenate([overlap, inside]);
  const units = groups ? membersOfGroups(numberLocally(gather(groups, cells)).numbers) : [];
  const { distinct: classes, numbers: labels } = numberLocally(gather(training.labels, cells));
  const shares = Float64Array.from(countEach(labels, classes.length), (count) => count / cells.length);
  const targets = new Matrix(classes.length + 1, cells.length);
  for (const [label, share] of shares.entries()) targets.row(label).fill(-share);
  for (let cell = 0; cell < cells.length; cell++) targets.row(labels[cell])[cell] = 1 - shares[labels[cell]];
  // The last target is a constant, with which held-out votes are corrected for the class shares without the group.
  targets.row(classes.length).fill(1);
  const centres = Matrix.of(points.values, points.width, cells);
  const responses = distancesBetween(centres, centres, kernel.distance);
  const width = Math.max(1e-12, kernel.breadth * meanBelowDiagonal(responses));
  const variance = Math.max(0.1, 1 - meanBelowDiagonal(decayWithDistance(responses, width, true)));

  return (relativePenalty: number) => {
    const penalty = relativePenalty * variance;
    const factor = new Cholesky(responses, penalty);
    const solved = factor.solve(targets.copy()).toArray();
    const niche = { cells, width, classes, shares, weights: solved.slice(0, -cells.length) };
    if (units.length === 1) return { niche, votes: undefined, error: 0 };
    return { niche, ...leaveGroupsOut({ factor, penalty, solved, labels, shares }, units, overlap.length) };
  };
}

/** Numbers the codes that occur from 0, at a cost that does not depend on how high they are. */
function numberLocally(codes: Int32Array): { distinct: Int32Array; numbers: Int32Array } {
  const distinct = Int32Array.from(new Set(codes));
  const numberOf = new Map(Array.from(distinct, (code, number) => [code, number]));
  return { distinct, numbers: codes.map((code) => numberOf.get(code) ?? 0) };
}

function meanBelowDiagonal(square: Matrix): number {
  let total = 0;
  for (let row = 1; row < square.rows; row++) total += square.rowTotal(row, row);
  return total / Math.max(1, (square.rows * (square.rows - 1)) / 2);
}

/** Adds the niche's shares to votes over its own classes, and puts them among those of all rows and classes. */
export function scatterVotes(
  votes: Float32Array,
  rows: Int32Array,
  niche: Niche,
  out: Float32Array,
  classCount: number,
): void {
  const { classes, shares } = niche;
  for (let row = 0, at = 0; row < rows.length; row++) {
    for (let label = 0; label < classes.length; label++) {
      out[rows[row] * classCount + classes[label]] = shares[label] + votes[at++];
    }
  }
}

/** Is given the responses, as rows x cells, of a niche's cells to some rows that fall in it. */
export type NicheVisitor = (responses: Matrix, niche: Niche, rows: Int32Array) => void;

function inNiches(
  { distance, tree, niches }: KernelRidge,
  cells: TreePoints,
  points: TreePoints,
  visit: NicheVisitor,
): void {
  const homes = nichesOf(tree, points);
  for (const [number, rows] of positionsOfEach(homes, niches.length).entries()) {
    const niche = niches[number];
    if (rows.length === 0) continue;
    withScratch(() => {
      const centres = Matrix.of(cells.values, cells.width, niche.cells);
      for (let start = 0; start < rows.length; start += BATCH) {
        const batch = rows.subarray(start, start + BATCH);
        withScratch(() => {
          const distances = distancesBetween(Matrix.of(points.values, points.width, batch), centres, distance);
          visit(decayWithDistance(distances, niche.width), niche, batch);
        });
      }
    });
  }
}

/** Rows x classes. */
export function kernelRidgeVotes(
  ridge: KernelRidge,
  cells: TreePoints,
  points: TreePoints,
  classCount: number,
  visit?: NicheVisitor,
): Float32Array {
  const votes = new Float32Array(points.rows * classCount);
  inNiches(ridge, cells, points, (responses, niche, rows) => {
    const weights = Matrix.of(niche.weights, niche.cells.length);
    scatterVotes(products(responses, weights).toArray(), rows, niche, votes, classCount);
    visit?.(responses, niche, rows);
  });
  return votes;
}
