/**
 * Finds a known event at a rate far beyond training, with a CUSUM chart (Page, 1954) for each event: a count that rises
 * by one at each occurrence, and drains at the highest rate that is still taken for normal.
 */

/** How often an event occurred in training. */
export interface Rate {
  count: number;
  /** The highest that its chart rose. */
  peak: number;
}

/** How much has passed, in three measures. `seconds` stays 0 if the recorder gives no times. */
export interface Exposure {
  calls: number;
  accesses: number;
  seconds: number;
}

interface Chart {
  /** When the event last occurred. */
  latest: Exposure;
  level: number;
  /** The occurrences since it was last empty, and the call at which they began. */
  count: number;
  since: number;
  /** The occurrences that would have been normal in the lull before them. */
  backlog: number;
  hasAlerted: boolean;
}

const START: Exposure = { calls: 0, accesses: 0, seconds: 0 };

/** A second. Time is measured only to excuse timers, and what training did faster than this followed its load. */
const FASTEST_TIMER = 10;

export class BurstCharts {
  private readonly charts = new Map<number, Chart>();

  /** `training` is all that passed in training. */
  constructor(private readonly training: Exposure) {}

  /** Counts one occurrence of an event that training had `count` times. */
  add(event: number, count: number, now: Exposure): Chart {
    let chart = this.charts.get(event);
    const latest = chart?.latest ?? START;
    const level = (chart?.level ?? 0) - this.allowance(Math.max(1, count), latest, now);
    if (chart === undefined || level <= 0) {
      const backlog = this.allowanceByCalls(count, latest, now);
      chart = { latest: now, level: 0, count: 0, since: now.calls, backlog, hasAlerted: false };
      this.charts.set(event, chart);
    }
    chart.level = Math.max(0, level) + 1;
    chart.count++;
    chart.latest = now;
    return chart;
  }

  /**
   * The occurrences that are normal between two moments. Harmless changes move each measure of a rate: in an idle server
   * a timer's share of the calls rises, and another mix of requests moves the shares of the accesses. So a rate must be
   * high by all three: twice that of training per call and per second, and as a share of the accesses, more than half
   * way from that of training to 1 on a log scale.
   */
  private allowance(count: number, from: Exposure, to: Exposure): number {
    const { accesses, seconds } = this.training;
    return Math.max(
      this.allowanceByCalls(count, from, to),
      2 * Math.min(count / seconds, FASTEST_TIMER) * (to.seconds - from.seconds),
      Math.sqrt(count / accesses) * (to.accesses - from.accesses),
    );
  }

  private allowanceByCalls(count: number, from: Exposure, to: Exposure): number {
    return (2 * count * (to.calls - from.calls)) / this.training.calls;
  }
}

/**
 * The level above which a chart raises an alert. Events come in clumps, and two of training's largest may coincide.
 * Beyond that, at half the rate that drains it, each further step is less than half as likely as the one before.
 */
export const burstThreshold = ({ peak }: Rate, alertsPerMillion: number): number =>
  2 * peak + Math.log2(1e6 / alertsPerMillion);
