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
  private held = 0;

  constructor(
    span: number,
    private readonly scoreRecent: (recent: Int32Array) => number,
  ) {
    this.recent = new Int32Array(span);
  }

  observe(call: number): number {
    const { recent } = this;
    this.calls++;
    if (this.held < recent.length) this.held++;
    else for (let at = 1; at < recent.length; at++) recent[at - 1] = recent[at];
    recent[this.held - 1] = call;
    const stimulus = this.scoreRecent(this.held < recent.length ? recent.slice(0, this.held) : recent);
    this.level += stimulus - this.level / MEMORY;
    return this.level;
  }

  /** Counts a call that cannot be scored. No window spans it. */
  interrupt(): void {
    this.calls++;
    this.held = 0;
  }

  /** The highest level that these calls lead to. */
  peakOver(trace: Int32Array): number {
    let peak = 0;
    for (let at = 0; at < trace.length; at++) peak = Math.max(peak, this.observe(trace[at]));
    return peak;
  }
}
