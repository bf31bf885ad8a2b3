/** How many calls it takes for a stimulus to fade to about a third. */
const MEMORY = 32;

/**
 * How strongly one process stimulates a detector as its calls arrive: the sum of the scores of its latest windows,
 * older ones fading. A burst of foreign windows builds up where scattered ones do not, as in the locality frame of
 * Warrender, Forrest and Pearlmutter, but in one number.
 */
export class Activation {
  level = 0;
  calls = 0;
  private readonly recent: Int32Array;

  constructor(
    span: number,
    private readonly scoreRecent: (recent: Int32Array) => number,
  ) {
    this.recent = new Int32Array(span);
  }

  observe(call: number): number {
    const { recent } = this;
    const last = Math.min(this.calls++, recent.length - 1);
    if (this.calls > recent.length) for (let at = 0; at < last; at++) recent[at] = recent[at + 1];
    recent[last] = call;
    const stimulus = this.scoreRecent(this.calls < recent.length ? recent.subarray(0, this.calls) : recent);
    this.level += stimulus - this.level / MEMORY;
    return this.level;
  }

  /** The highest level that these calls lead to. */
  peakOver(trace: Int32Array): number {
    let peak = 0;
    for (let at = 0; at < trace.length; at++) peak = Math.max(peak, this.observe(trace[at]));
    return peak;
  }
}
