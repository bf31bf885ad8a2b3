// The gradient of the log loss: for each class, its probability, less 1 if it is the true one.
import { CLASS_BYTES, readStrip, STRIP_ROWS, stripLength, writeStrip } from './boost-strip';
import { table } from './boost-table';
import { decay } from './response-curves';

/** Writes rows x outputs errors, and to `misses` each row's error for its true class. A lone output has a rival whose score is 0. */
export function measureErrors(labels: usize, errors: usize, misses: usize, strip: usize): void {
  const scored = strip + table.outputs * CLASS_BYTES;
  const end = max(scored, strip + 2 * CLASS_BYTES);
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  for (let first: u32 = 0; first < table.rows; first += STRIP_ROWS) {
    const length = stripLength(first);
    readStrip(strip, table.scores, first);
    for (let rows = strip; rows < strip + length; rows += 16) {
      let highest = scored < end ? zero : v128.load(rows);
      for (let at = rows; at < scored; at += CLASS_BYTES) highest = f32x4.pmax(highest, v128.load(at));
      for (let at = rows; at < end; at += CLASS_BYTES) {
        v128.store(at, at < scored ? f32x4.sub(highest, v128.load(at)) : highest);
      }
    }
    decay(strip, end - strip, 1);
    for (let rows = strip, place = 4 * first; rows < strip + length; rows += 16, place += 16) {
      const truth = v128.load(labels + place);
      let total = zero;
      for (let at = rows; at < end; at += CLASS_BYTES) total = f32x4.add(total, v128.load(at));
      const share = f32x4.div(one, total);
      let miss = zero;
      for (let at = rows, label = 0; at < end; at += CLASS_BYTES, label++) {
        const isTrue = i32x4.eq(truth, i32x4.splat(label));
        const error = f32x4.sub(f32x4.mul(v128.load(at), share), v128.and(one, isTrue));
        v128.store(at, error);
        miss = v128.or(miss, v128.and(error, isTrue));
      }
      v128.store(misses + place, miss);
    }
    writeStrip(strip, errors, first);
  }
}

/** Errors in 32 bits cannot tell a smaller probability from none. */
const LEAST_CHANCE: f64 = 1e-6;

/** Returns the total log loss of the listed rows, and wipes their errors, so that no tree learns from them. */
export function withholdErrors(errors: usize, misses: usize, start: usize, end: usize): f64 {
  const rowBytes = table.rowBytes;
  let loss: f64 = 0;
  let product: f64 = 1;
  for (let at = start; at < end; at += 4) {
    const row = load<u32>(at);
    product *= LEAST_CHANCE + 1 + <f64>load<f32>(misses + 4 * row);
    for (let place = errors + row * rowBytes, last = place + rowBytes; place < last; place += 4) store<f32>(place, 0);
    if (product > 1e-280) continue;
    loss -= Math.log(product);
    product = 1;
  }
  return loss - Math.log(product);
}
