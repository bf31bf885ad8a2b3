/** Tells when alarms run far above the rate that training promised, as they do after a change of workload. */

const FAR_ABOVE = 3;

/** For alarms on normal test data. The constant term keeps a few alarms among few traces from counting. */
export const isFarAbove = (alarms: number, expected: number): boolean => alarms >= FAR_ABOVE * (expected + 1);

/** One attack may raise several alerts, so a monitor waits for this many too many. */
const EXCESS_ALERTS = 10;

/** A CUSUM chart of a monitor's alerts, so that a long quiet time does not hide a change. */
export class DriftChart {
  hasDrifted = false;
  private excess = 0;
  private latest = 0;

  constructor(readonly expectedPerCall: number) {}

  /** Counts an alert that came after `calls` calls. */
  add(calls: number): void {
    this.excess = 1 + Math.max(0, this.excess - FAR_ABOVE * this.expectedPerCall * (calls - this.latest));
    this.latest = calls;
    this.hasDrifted ||= this.excess >= EXCESS_ALERTS;
  }
}
