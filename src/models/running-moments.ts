/** The mean and variance of values that arrive one at a time, by West's weighted form of Welford's method. */
export class RunningMoments {
  weight = 0;
  mean = 0;
  private squares = 0;

  /** Earlier values first lose weight by the factor `retention`. A missing value changes nothing. */
  add(value: number, retention = 1): void {
    if (Number.isNaN(value)) return;
    const gap = value - this.mean;
    this.weight = this.weight * retention + 1;
    this.mean += gap / this.weight;
    this.squares = this.squares * retention + gap * (value - this.mean);
  }

  get variance(): number {
    return this.weight > 0 ? this.squares / this.weight : 0;
  }
}
