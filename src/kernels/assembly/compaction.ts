// Picks from a list of row numbers four at a time, with no branch (stream compaction by a table of shuffles).

/** For each pattern of four rows that are picked, the bytes that move those to the front. */
const MOVES = memory.data(16 * 16, 16);

/** Must run before the first `pickedFirst`. */
export function fillMoves(): void {
  for (let pattern: u32 = 0; pattern < 16; pattern++) {
    let picked = MOVES + 16 * pattern;
    let passed = picked + 4 * popcnt(pattern);
    for (let lane: u32 = 0; lane < 4; lane++) {
      const isPicked = (pattern >> lane) & 1;
      store<u32>(isPicked ? picked : passed, 0x03020100 + 0x04040404 * lane);
      picked += 4 * isPicked;
      passed += 4 - 4 * isPicked;
    }
  }
}

/** The four rows whose bits are set in `pattern`, and then the others, each in their order. */
export function pickedFirst(rows: v128, pattern: u32): v128 {
  return i8x16.swizzle(rows, v128.load(MOVES + 16 * pattern));
}
