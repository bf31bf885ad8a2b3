export const DAY = 86_400_000;
/** A row's label looks this far ahead, and snapshots are this far apart. */
export const HORIZON_DAYS = 180;
