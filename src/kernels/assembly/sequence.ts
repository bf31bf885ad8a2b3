// A brood's random numbers: Knuth's 64-bit linear congruential sequence. Only its upper bits are used.

export let sequence: u64 = 0;

export function advanced(state: u64): u64 {
  // biome-ignore lint/correctness/noPrecisionLoss: these are 64-bit integers.
  return state * 6364136223846793005 + 1442695040888963407;
}

export function position(): u64 {
  return sequence;
}

export function continueFrom(state: u64): void {
  sequence = state;
}
