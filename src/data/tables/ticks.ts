/**
 * Parquet stores a duration or a time of day in ticks, such as microseconds, and it is read in seconds. Models of
 * formats 1 and 2 learned the ticks, so they are given those.
 */
import type { Column } from '../../core/table.js';

export type TimedColumn = Column & {
  /** Set on a table's column that was read in seconds. */
  ticksPerSecond?: number;
  /** Set on every column of such a model, since its file does not say where a column came from. */
  takesTicks?: boolean;
};

/** A cell as the model's `column` takes it. `source` is the column that it was read from. */
export function inUnitOf<Cell>(column: TimedColumn, source: { name: string; ticksPerSecond?: number }, cell: Cell) {
  const { ticksPerSecond } = source;
  if (!column.takesTicks || !ticksPerSecond || cell === '' || cell === null) return cell;
  return String(Math.round(Number(cell) * ticksPerSecond));
}
