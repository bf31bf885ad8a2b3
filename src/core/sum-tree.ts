/**
 * The sum of many terms, each a few numbers long, kept up to date as one changes. It is a binary tree of partial sums, so a
 * change costs the logarithm of the terms and, unlike in a running total, a vast term leaves no trace once it is gone.
 */
export class SumTree {
  /** Node n has the children 2n and 2n + 1. The root is node 1, and the terms are the last half. */
  private readonly nodes: Float64Array;
  /** A view of the root. */
  readonly sums: Float64Array;

  /** `termOf` gives one of a term's `length` numbers, from the term's value. */
  constructor(
    private readonly count: number,
    private readonly length: number,
    private readonly termOf: (term: number, value: number, place: number) => number,
  ) {
    this.nodes = new Float64Array((2 * count + 2) * length);
    this.sums = this.nodes.subarray(length, 2 * length);
  }

  setAll(values: Float64Array): void {
    for (let term = 0; term < this.count; term++) this.write(term, values[term]);
    for (let node = this.count - 1; node > 0; node--) this.addChildren(node);
  }

  set(term: number, value: number): void {
    this.write(term, value);
    for (let node = (this.count + term) >> 1; node > 0; node >>= 1) this.addChildren(node);
  }

  private write(term: number, value: number): void {
    const { nodes, count, length } = this;
    for (let place = 0; place < length; place++)
      nodes[(count + term) * length + place] = this.termOf(term, value, place);
  }

  private addChildren(node: number): void {
    const { nodes, length } = this;
    for (let at = node * length, child = 2 * at, end = at + length; at < end; at++, child++)
      nodes[at] = nodes[child] + nodes[child + length];
  }
}
