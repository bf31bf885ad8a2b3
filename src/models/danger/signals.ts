import type { SignalTriple } from '../../core/stream.js';

/** How a dendritic cell turns input signals into its three outputs: equation 10 of Gómez-Mompeán and Lahoz-Beltra. */
export const SIGNAL_WEIGHTS = {
  costimulation: [2, 1, 2],
  semiMature: [0, 0, 3],
  mature: [2, 1, -3],
} as const satisfies Record<string, SignalTriple>;

export function weighSignals(weights: SignalTriple, signals: SignalTriple): number {
  return weights[0] * signals[0] + weights[1] * signals[1] + weights[2] * signals[2];
}
