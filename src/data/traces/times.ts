/** The times that recorders print. */

/** A recorder's time of day, or its seconds or nanoseconds since some start, in seconds. NaN if there is none. */
export function secondsOf(time: string | undefined): number {
  const clock = time?.includes(':') && /(\d\d):(\d\d):(\d\d)(?:[.:](\d+))?/.exec(time);
  if (clock) return 3_600 * Number(clock[1]) + 60 * Number(clock[2]) + Number(`${clock[3]}.${clock[4] ?? 0}`);
  const count = Number(time);
  return count > 1e12 ? count / 1e9 : count;
}

/** Turns a recorder's times into the seconds since the first. Times of day start again at midnight. */
export class Stopwatch {
  seconds = 0;
  private latest = Number.NaN;

  read(time: number): number {
    const step = time - this.latest;
    if (step > 0) this.seconds += step;
    // A call is reported when it returns, with the time at which it began, so small steps back are usual.
    if (!(step <= 0 && step > -HALF_A_DAY)) this.latest = time;
    return this.seconds;
  }
}

const HALF_A_DAY = 43_200;
