import { type Count, logCount } from '../../models/negative/strings/arithmetic.js';

/** A value that is not negative, as Java prints a double: `3.0`, `2.619937088E9`. */
export function javaDouble(value: number): string {
  if (value >= 1e7)
    return value
      .toExponential()
      .replace(/^(\d)e/, '$1.0e')
      .replace('e+', 'E');
  return Number.isInteger(value) ? `${value}.0` : `${value}`;
}

/** log2(1 + count) to the last bit as Java works it out: a quotient of two natural logarithms. */
export function javaLogCount(count: Count): number {
  const value = 1 + Number(count);
  return Number.isFinite(value) ? roundedLog(value) / Math.LN2 : logCount(count);
}

// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/**
 * The natural logarithm, rounded to nearest. Java's nearly always is, and `Math.log` is a bit off too often for
 * identical output. With value = 2^k * m and s = (m - 1) / (m + 1), it is k ln 2 + 2s + 2s^3/3 + 2s^5/5 + ...,
 * whose large terms are summed along with their rounding errors.
 */
function roundedLog(value: number): number {
  const exponent = Math.min(1023, Math.round(Math.log2(value)));
  const m = value / 2 ** exponent;
  const divisor = m + 1;
  const s = (m - 1) / divisor;
  const sError = (m - 1 - s * divisor - productError(s, divisor) - s * sumError(m, 1)) / divisor;
  let series = 0;
  for (let power = 27; power >= 3; power -= 2) series = (series + 2 / power) * s * s;
  const whole = exponent * LN2_HIGH;
  const small = sumError(whole, 2 * s) + exponent * LN2_LOW + (2 * sError) / (1 - s * s);
  return whole + 2 * s + (series * s + small);
}

/** What `left + right` loses to rounding (Knuth). */
function sumError(left: number, right: number): number {
  const sum = left + right;
  const rightPart = sum - left;
  return left - (sum - rightPart) + (right - rightPart);
}

/** What `left * right` loses to rounding (Dekker). */
function productError(left: number, right: number): number {
  const leftHigh = Math.fround(left);
  const rightHigh = Math.fround(right);
  const leftLow = left - leftHigh;
  const rightLow = right - rightHigh;
  return leftHigh * rightHigh - left * right + leftHigh * rightLow + leftLow * rightHigh + leftLow * rightLow;
}
