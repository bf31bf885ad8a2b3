/** A fit's link to the other processes that run it. */
export interface Sharing {
  /** Computes this process's part of `count` pieces, receives the others, and gives them all in order. */
  gather<Piece>(count: number, compute: (index: number) => Piece): Piece[];
  /** True within a shared piece, which the other processes do not run. */
  isBusy: boolean;
}

/** Training rows. */
export interface Shareable {
  /** @internal Set when several processes run their fit. */
  sharing?: Sharing;
}

/**
 * Computes the heavy part of a fit, such as a forest's trees, as pieces that processes can share. A piece must be plain
 * data, must draw only from a random stream of its own, and must change nothing that is read outside it.
 */
export function inPieces<Piece>(rows: Shareable, count: number, compute: (index: number) => Piece): Piece[] {
  const { sharing } = rows;
  if (!sharing || sharing.isBusy || count < 2) return Array.from({ length: count }, (_, index) => compute(index));
  sharing.isBusy = true;
  const pieces = sharing.gather(count, compute);
  sharing.isBusy = false;
  return pieces;
}
