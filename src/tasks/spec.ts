import type { Table } from '../core/table.js';
import { tableName } from '../data/tables/load.js';
import type { TableOptions } from '../data/tables/options.js';
import type { TraceOptions } from '../data/traces/format-names.js';
import type { TraceUnit } from '../data/traces/units.js';
import type { Protocol, SplitPlan } from '../evaluation/protocols.js';

/** A table, a catalog name, a stream file or a scenario; or, with `self`, trace files. */
export interface DatasetSpec extends TableOptions, TraceOptions {
  source?: string;
  /** In place of `source`, `test` and `foldsFile`: what a program already holds. */
  loaded?: { table: Table; test?: Table; folds?: Int32Array; listed?: SplitPlan };
  /** In place of `source`, under `across`: the entries that train and, last, the one that is tested, and their tables. */
  paired?: { specs: DatasetSpec[]; read(): Promise<Table[]> };
  /** What results call it. */
  name?: string;
  foldsFile?: string;
  /** A table to test on, or a file of traces with its `labels`. */
  test?: string;
  self?: string[];
  normal?: string[];
  anomalous?: string[];
  labels?: string;
  alphabet?: string;
  /** What gets one score. */
  by?: TraceUnit;
}

export interface ProtocolSpec extends Protocol {
  /** `versions` tests each release after training on the one before; `projects`, after training on other projects. */
  across?: 'versions' | 'projects';
  /** Streams: how many seeded runs. */
  runs?: number;
  /** Streams: how many events pass before a label is known. */
  labelDelay?: number;
}

/** Called for a data set that is skipped, with the reason. */
export type PassOver = (name: string, reason: string) => void;

/** What a data set is called before it is read. */
export function nameOfSpec({ name, loaded, source = '' }: DatasetSpec): string {
  return name ?? loaded?.table.name ?? tableName(source);
}
