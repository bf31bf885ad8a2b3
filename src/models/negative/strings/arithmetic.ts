/** An exact whole number. */
export type Count = number | bigint;

export type Counts<Value> = { [index: number]: Value };

/** Lets the counting be written once, for doubles and for big integers. */
export interface Arithmetic<Value extends Count> {
  zero: Value;
  of(value: Count): Value;
  zeros(length: number): Counts<Value>;
  add(left: Value, right: Value): Value;
  subtract(left: Value, right: Value): Value;
  multiply(left: Value, right: Value): Value;
}

const DOUBLES: Arithmetic<number> = {
  zero: 0,
  of: Number,
  zeros: (length) => new Float64Array(length),
  add: (left, right) => left + right,
  subtract: (left, right) => left - right,
  multiply: (left, right) => left * right,
};

const BIG_INTEGERS: Arithmetic<bigint> = {
  zero: 0n,
  of: BigInt,
  zeros: (length) => new Array<bigint>(length).fill(0n),
  add: (left, right) => left + right,
  subtract: (left, right) => left - right,
  multiply: (left, right) => left * right,
};

/** The fastest arithmetic that is exact up to `largest`. Rounding is no option: the counts are small differences. */
export function arithmeticUpTo(largest: number): Arithmetic<Count> {
  return largest <= Number.MAX_SAFE_INTEGER ? DOUBLES : BIG_INTEGERS;
}

/** log2(1 + count), also for counts beyond the range of a double. */
export function logCount(count: Count): number {
  const rounded = Number(count);
  if (Number.isFinite(rounded)) return Math.log2(1 + rounded);
  return 512 + logCount(BigInt(count) >> 512n);
}
