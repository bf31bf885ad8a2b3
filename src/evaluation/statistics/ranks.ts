/** Drops the last bits of a score, so that 0.3 - 0.2 ties with 0.2 - 0.1. */
export function withoutNoise(value: number): number {
  return Math.round(value * 1e12) / 1e12;
}

/** The smallest value has rank 1. Tied values share the mean of their ranks. */
export function midranks(values: readonly number[]): number[] {
  const rounded = values.map(withoutNoise);
  const order = [...rounded.keys()].sort((a, b) => rounded[a] - rounded[b]);
  const ranks = new Array<number>(values.length);
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && rounded[order[end]] === rounded[order[start]]) end++;
    for (let at = start; at < end; at++) ranks[order[at]] = (start + end + 1) / 2;
  }
  return ranks;
}

export interface WinTieLoss {
  wins: number;
  ties: number;
  losses: number;
}

/** How many differences are above, at and below zero. */
export function winTieLoss(differences: readonly number[]): WinTieLoss {
  const count = (sign: number) => differences.filter((value) => Math.sign(withoutNoise(value)) === sign).length;
  return { wins: count(1), ties: count(0), losses: count(-1) };
}
