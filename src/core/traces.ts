/** Call sequences, one for each process. */
export interface TraceSet {
  /** The calls' names. */
  symbols: readonly string[];
  /** Indices into `symbols`. */
  traces: readonly Int32Array[];
  /** Where each trace comes from: its file, and its process or line. */
  ids: readonly string[];
}

/** What a trace detector is evaluated on. */
export interface TraceTask {
  name: string;
  self: TraceSet;
  test: TraceSet;
  /** 1 for an anomalous test trace, 0 for a normal one. */
  labels: Int32Array;
  /** Every call that can occur, when the user declares it. */
  alphabet?: readonly string[];
  notes: string[];
}

/** Normal traces as a detector's `fit` gets them. */
export interface SelfTraces {
  traces: readonly Int32Array[];
  /**
   * Every symbol, also in traces to be scored, is below this. Unless the alphabet was declared, the last symbol is
   * reserved for all calls that training never saw.
   */
  alphabetSize: number;
}
