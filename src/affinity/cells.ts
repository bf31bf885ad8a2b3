import { copyValues } from './frame.js';
import { LANES } from './tree-policy.js';

/** The exact centres and radii of a pool's cells, in arrays that grow. */
export class Cells {
  count = 0;
  /** A whole number of the kernel's blocks. */
  capacity: number;
  centres: Float64Array = new Float64Array();
  radii: Float64Array;
  private ownsCentres = false;

  constructor(
    private readonly width: number,
    expectedCount: number,
  ) {
    this.capacity = Math.max(1, Math.ceil(expectedCount / LANES)) * LANES;
    this.radii = new Float64Array(this.capacity);
  }

  /** Takes the first `count` points as the cells. They are copied only if the cells change. */
  borrow(points: Float64Array, count: number): void {
    this.centres = points;
    this.count = count;
  }

  get values(): Float64Array {
    return this.centres.subarray(0, this.count * this.width);
  }

  /** Makes the cells from `first` to before `end`, which must start at or before `count`, of the points from `row` on. */
  put(first: number, end: number, points: ArrayLike<number>, row: number, radius: number): void {
    if (!this.ownsCentres || end > this.capacity) this.makeRoom(end);
    const { width } = this;
    copyValues(points, row * width, this.centres, first * width, (end - first) * width);
    for (let cell = first; cell < end; cell++) this.radii[cell] = radius;
    this.count = Math.max(this.count, end);
  }

  private makeRoom(count: number): void {
    const { values, radii } = this;
    while (count > this.capacity) this.capacity *= 2;
    this.centres = new Float64Array(this.capacity * this.width);
    this.centres.set(values);
    this.radii = new Float64Array(this.capacity);
    this.radii.set(radii);
    this.ownsCentres = true;
  }
}
