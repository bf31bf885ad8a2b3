import { isReading, type Outcome, type ScalingCase } from '../case.js';
import { sized } from '../options.js';

/** Seconds by the clock for one measurement in a scaling table. */
export const CAP = 15;

export interface ScalingTable {
  section: string;
  title: string;
  /** The heading of the first column. */
  subject: string;
  /** The larger inputs, in a sentence or two. */
  note: string;
  cases: ScalingCase[];
}

export interface ScalingCell {
  row: string;
  column: string;
  /** The smaller size. */
  size: number;
  measure(size: number): Promise<Outcome>;
}

export const GROWTH = sized(10, 2);

export function scalingTable(table: Omit<ScalingTable, 'cases'>, cells: ScalingCell[]): ScalingTable {
  const cases = cells.map(({ row, column, size, measure }): ScalingCase => {
    const smaller = sized(size, Math.min(size, 100));
    return {
      section: table.section,
      name: `${row}, ${column}`,
      row,
      column,
      async measure() {
        const small = await measure(smaller);
        return { small, large: isReading(small) ? await measure(GROWTH * smaller) : small };
      },
    };
  });
  return { ...table, cases };
}
