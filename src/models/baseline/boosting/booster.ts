/** One sequence of boosted trees, grown and applied on the kernel. */
import { concatenate, countEach, gather } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';
import type { Split } from '../../../evaluation/splits.js';
import { boostKernel } from '../../../kernels/boost.generated.js';
import { heap, withScratch } from '../../../kernels/heap.js';
import { padded } from '../../../kernels/linear.js';
import { softmax } from '../class-scores.js';
import type { BinnedRows } from './bins.js';

export interface Booster {
  /** Each class's log odds before any tree. Of two classes, the second needs none. */
  priors: Float32Array;
  /** The trees, end to end: see kernels/assembly/boost-table.ts. */
  words: Int32Array;
  /** Leaves x priors. */
  steps: Float32Array;
  rounds: number;
}

export interface Growth {
  rounds: number;
  learningRate: number;
  maxDepth: number;
  featuresPerSplit: number;
  sampleSize: number;
  penalty: number;
}

export interface BinnedTraining extends BinnedRows {
  labels: Int32Array;
  classCount: number;
}

/** The longest split, and a leaf: see kernels/assembly/boost-table.ts. */
const WORDS_PER_LEAF = 6;
/** The kernel reads and writes a leaf's steps four at a time. */
const SPARE_LANES = 3;
/** A booster stops after this many trees without progress, divided by the learning rate. */
const PATIENCE = 2.5;
/** A smaller fall in the mean log loss is no progress. */
const TOLERANCE = 1e-4;
/** An average of boosters overfits later than each alone, so each keeps this many times its best number of trees. */
const OVERRUN = 1.2;

/** Learns from the split's training rows, for as long as that helps its test rows. */
export function growBooster(training: BinnedTraining, { train, test }: Split, growth: Growth, random: Random): Booster {
  const kernel = boostKernel();
  const priors = priorsOf(gather(training.labels, train), training.classCount);
  return withScratch(() => {
    startScores(training, priors);
    const { learningRate, featuresPerSplit, penalty, sampleSize, maxDepth } = growth;
    const labels = put(training.labels);
    kernel.startGrowing(labels, random.integer(2 ** 31), learningRate, featuresPerSplit, penalty);
    const withheld = put(test);
    const mostLeaves = Math.min(2 ** maxDepth, training.rows);
    const words = heap().take(4 * WORDS_PER_LEAF * (mostLeaves + 1));
    const steps = heap().take(4 * (priors.length * mostLeaves + SPARE_LANES));
    const trees = [{ words: new Int32Array(), steps: new Float32Array() }];
    let best = { loss: Infinity, rounds: 0 };
    for (let rounds = 0; rounds < growth.rounds && rounds <= best.rounds + PATIENCE / learningRate; rounds++) {
      const loss = kernel.measure(withheld, withheld + 4 * test.length);
      if (loss < best.loss - TOLERANCE * test.length || test.length === 0) best = { loss, rounds };
      const bytes = kernel.growTree(sampleSize, maxDepth, words, steps);
      trees.push({
        words: heap().integers.slice(words / 4, (words + bytes) / 4),
        steps: heap().floats.slice(steps / 4, kernel.leavesEnd() / 4),
      });
    }
    const kept = trees.slice(0, 2 + Math.floor(OVERRUN * best.rounds));
    return {
      priors,
      words: concatenate(kept.map((tree) => tree.words)),
      steps: concatenate(kept.map((tree) => tree.steps)),
      rounds: kept.length - 1,
    };
  });
}

/** Smoothed, since a rare class may be absent from the rows that a booster learns from. */
function priorsOf(labels: Int32Array, classCount: number): Float32Array {
  const odds = Float32Array.from(countEach(labels, classCount), (count) => Math.log(count + 0.5));
  return classCount === 2 ? Float32Array.of(odds[0] - odds[1]) : odds;
}

/** Rows x classes, from the boosters' mean log odds. */
export function classChances(boosters: readonly Booster[], binned: BinnedRows): Float64Array {
  const { rows } = binned;
  const outputs = boosters[0].priors.length;
  const classCount = Math.max(2, outputs);
  const rowWords = outputs === 1 ? 1 : padded(outputs);
  const chances = new Float64Array(rows * classCount);
  for (const { priors, words, steps } of boosters) {
    withScratch(() => {
      const scores = startScores(binned, priors) / 4;
      const first = put(words);
      boostKernel().applyTrees(first, first + words.byteLength, put(steps));
      const { floats } = heap();
      for (let row = 0; row < rows; row++) {
        for (let output = 0, from = scores + row * rowWords; output < outputs; output++) {
          chances[row * classCount + output] += floats[from + output] / boosters.length;
        }
      }
    });
  }
  for (let start = 0; start < chances.length; start += classCount) softmax(chances, start, start + classCount);
  return chances;
}

/** Hands the kernel the rows, and returns the address of their scores. */
function startScores({ rows, columns, binCounts }: BinnedRows, priors: Float32Array): number {
  const bins = heap().take(rows * columns.length);
  const bytes = new Uint8Array(heap().memory.buffer, bins);
  for (const [column, own] of columns.entries()) bytes.set(own, column * rows);
  return boostKernel().startTable(rows, columns.length, priors.length, bins, put(binCounts), put(priors));
}

function put(values: Int32Array | Float32Array): number {
  const address = heap().take(values.byteLength + 4 * SPARE_LANES);
  (values instanceof Int32Array ? heap().integers : heap().floats).set(values, address / 4);
  return address;
}
