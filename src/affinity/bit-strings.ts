import type { Random } from '../core/random.js';

// A bit string of up to 32 bits is one integer, and a longer one is an array of such words.

/** A word whose lowest `length` bits are set. */
function allBits(length: number): number {
  return length === 0 ? 0 : (-1 >>> (32 - length)) | 0;
}

export function randomBits(length: number, random: Random): number {
  return (random.next() * 2 ** 32) & allBits(length);
}

/** In how many places two words differ. */
export function hammingDistance(first: number, second: number): number {
  let bits = first ^ second;
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Flips each of the lowest `length` bits with probability `rate`. Every bit compares a uniform number of its own with
 * the rate, one binary digit at a time. A draw settles half of the open bits, so a word takes about six draws.
 */
export function flipBits(word: number, length: number, rate: number, random: Random): number {
  let flipped = word;
  for (let open = allBits(length), digits = rate; open !== 0 && digits > 0; ) {
    const settled = open & (random.next() * 2 ** 32);
    open ^= settled;
    digits *= 2;
    if (digits >= 1) {
      flipped ^= settled;
      digits -= 1;
    }
  }
  return flipped;
}

export function randomWords(count: number, length: number, random: Random): Int32Array {
  return new Int32Array(count).map(() => randomBits(length, random));
}

/** A copy in which each bit of each `length`-bit word is flipped with probability `rate`. */
export function mutateWords(words: Int32Array, length: number, rate: number, random: Random): Int32Array {
  return words.map((word) => flipBits(word, length, rate, random));
}

/** The Hamming distance between two strings of equally many words. */
export function wordsDistance(first: Int32Array, second: Int32Array): number {
  let distance = 0;
  for (let place = 0; place < first.length; place++) distance += hammingDistance(first[place], second[place]);
  return distance;
}

/** As printed, highest bit first. */
export function formatBits(word: number, length: number): string {
  return (word >>> 0).toString(2).padStart(length, '0');
}
