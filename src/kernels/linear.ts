/** Dense 32-bit linear algebra on the SIMD kernel. Matrices are made, and live, inside `withScratch`. */
import { heap } from './heap.js';
import { linearKernel } from './linear.generated.js';

/** The kernel works on tiles of four by four. */
export const padded = (count: number): number => (count + 3) & ~3;

/** A row of up to this many values is copied faster one by one than through a view. */
const FEW_COLUMNS = 32;

const TERMS = { product: 0, absoluteGap: 1, squaredGap: 2 } as const;

/** A row-major matrix that starts as zeros. */
export class Matrix {
  readonly address: number;
  /** Bytes in a padded row, and from one row to the next. */
  readonly length: number;
  readonly stride: number;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.length = 4 * padded(columns);
    // Rows a power of two apart would fight over the same cache lines.
    this.stride = this.length + (this.length % 512 === 0 ? 64 : 0);
    this.address = heap().take(padded(rows) * this.stride);
  }

  /** Copies all rows of a row-major array, or the chosen ones. */
  static of(values: ArrayLike<number> | Float32Array, columns: number, chosen?: ArrayLike<number>): Matrix {
    const matrix = new Matrix(chosen?.length ?? values.length / columns, columns);
    const { floats } = heap();
    for (let row = 0; row < matrix.rows; row++) {
      const from = (chosen ? chosen[row] : row) * columns;
      const to = matrix.rowAddress(row) >> 2;
      if (columns > FEW_COLUMNS && 'subarray' in values) floats.set(values.subarray(from, from + columns), to);
      else for (let column = 0; column < columns; column++) floats[to + column] = values[from + column];
    }
    return matrix;
  }

  rowAddress(row: number): number {
    return this.address + row * this.stride;
  }

  /** A view, which lasts until the next matrix is made. */
  row(row: number): Float32Array {
    const start = this.rowAddress(row) / 4;
    return heap().floats.subarray(start, start + this.columns);
  }

  toArray(): Float32Array {
    const values = new Float32Array(this.rows * this.columns);
    const { floats } = heap();
    for (let row = 0, to = 0; row < this.rows; row++) {
      for (let from = this.rowAddress(row) >> 2, end = from + this.columns; from < end; ) values[to++] = floats[from++];
    }
    return values;
  }

  copy(): Matrix {
    const copy = new Matrix(this.rows, this.columns);
    heap().floats.copyWithin(copy.address / 4, this.address / 4, this.rowAddress(this.rows) / 4);
    return copy;
  }

  transposed(): Matrix {
    const out = new Matrix(this.columns, this.rows);
    linearKernel().transpose(this.address, this.rows, this.stride, this.length, out.address, out.stride);
    return out;
  }

  /** The sum of a row's first `count` values. */
  rowTotal(row: number, count = this.columns): number {
    return linearKernel().total(this.rowAddress(row), 4 * count);
  }

  /** Turns each of a row's first `count` values v into gain * v + shift. */
  rescaleRow(row: number, gain: number, shift: number, count = this.columns): void {
    linearKernel().rescale(this.rowAddress(row), 4 * count, gain, shift);
  }

  /** Each row's sum of squares. */
  rowSquares(): Float32Array {
    const out = new Matrix(1, this.rows);
    linearKernel().sumSquares(this.address, this.rows, this.stride, this.length, out.address);
    return out.toArray();
  }

  /** Adds the total of `term` over each row of `a` and each row of `b`. If they are one matrix, the lower half only. */
  addPairs(a: Matrix, b: Matrix, term: keyof typeof TERMS = 'product'): this {
    const kernel = linearKernel();
    const { address, stride } = this;
    kernel.addPairs(TERMS[term], a.address, a.rows, b.address, b.rows, a.stride, a.length, address, stride, a === b);
    return this;
  }
}

/** The dot product of each row of `a` with each row of `b`; see `addPairs`. */
export function products(a: Matrix, b: Matrix): Matrix {
  return new Matrix(a.rows, b.rows).addPairs(a, b);
}

/** L, where L L' is a symmetric matrix with a positive penalty added to its diagonal. Costs size³ / 6. */
export class Cholesky {
  private readonly factor: Matrix;
  private readonly size: number;

  /** Reads the lower half of `symmetric`. */
  constructor(symmetric: Matrix, penalty: number) {
    this.factor = symmetric.copy();
    this.size = padded(symmetric.rows);
    linearKernel().factorise(this.factor.address, this.size, this.factor.stride, penalty);
  }

  /** Replaces each row b by the x of L x = b. It is quicker if told how many `leadingZeros` all rows have. */
  whiten(rows: Matrix, leadingZeros = 0): Matrix {
    const { address, stride } = this.factor;
    linearKernel().substituteForward(address, this.size, stride, leadingZeros & ~3, rows.address, rows.rows);
    return rows;
  }

  /** Replaces each row b by the x of L L' x = b. */
  solve(rows: Matrix): Matrix {
    this.whiten(rows);
    linearKernel().substituteBack(this.factor.address, this.size, this.factor.stride, rows.address, rows.rows);
    return rows;
  }

  /** The last `count` entries on the diagonal of the inverse of L L'. Costs count³ / 6. */
  inverseDiagonal(count = this.factor.rows): Float32Array {
    const { address, rows, stride } = this.factor;
    const spare = new Matrix(4, rows);
    const out = new Matrix(1, rows);
    linearKernel().invertDiagonal(address, this.size, stride, (rows - count) & ~3, spare.address, out.address);
    return out.row(0).slice(rows - count);
  }

  /** The lower half of the inverse of L L' among the given rows and columns, in ascending order. */
  inverseBlock(places: Int32Array): Matrix {
    const units = new Matrix(places.length, this.factor.rows);
    for (const [row, place] of places.entries()) units.row(row)[place] = 1;
    return products(this.whiten(units, places[0]), units);
  }
}
