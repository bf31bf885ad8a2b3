export const NONE = -1;

/**
 * What a set of length-`n` strings holds in each slot of `r` positions: one trie a slot, linked into an automaton
 * (Elberfeld and Textor, "Negative selection algorithms on strings with efficient training and linear-time
 * classification").
 *
 * A node is a word that ends at position `level`; node p, for p up to `n`, is the empty word at position p. Its
 * `fallback` is the same word without its first symbol, and has a lower number. A node of depth `r` fills a slot.
 * Adding or reading a string costs O(n) look-ups, whatever the alphabet.
 */
export class SlotIndex {
  size: number;
  level: Int32Array;
  depth: Int32Array;
  fallback: Int32Array;
  firstChild: Int32Array;
  nextSibling: Int32Array;
  /** Chains the nodes of a level in rising order, from its root. */
  nextInLevel: Int32Array;
  /** Bit `symbol % 32` is set for each edge, which answers most failing look-ups without the hash table. */
  edgeBits: Int32Array;
  parent: Int32Array;
  symbol: Int32Array;
  /** Open addressing by parent and symbol. Node 0 is nobody's child, so 0 marks a free place. */
  private edges: Int32Array;
  private readonly lastInLevel: Int32Array;

  constructor(
    readonly n: number,
    readonly r: number,
    readonly alphabetSize: number,
  ) {
    const capacity = 2 ** Math.max(13, Math.ceil(Math.log2(n + 2)));
    this.size = n + 1;
    this.level = new Int32Array(capacity);
    this.depth = new Int32Array(capacity);
    this.fallback = new Int32Array(capacity);
    this.firstChild = new Int32Array(capacity);
    this.nextSibling = new Int32Array(capacity);
    this.nextInLevel = new Int32Array(capacity);
    this.edgeBits = new Int32Array(capacity);
    this.parent = new Int32Array(capacity);
    this.symbol = new Int32Array(capacity);
    this.edges = new Int32Array(2 * capacity);
    for (let root = 0; root <= n; root++) this.level[root] = root;
    this.lastInLevel = this.level.slice(0, n + 1);
  }

  /** The index of every sliding window of `traces`. */
  static of(traces: readonly Int32Array[], n: number, r: number, alphabetSize: number): SlotIndex {
    const index = new SlotIndex(n, r, alphabetSize);
    for (const trace of traces) for (let start = 0; start + n <= trace.length; start++) index.add(trace, start);
    return index;
  }

  /** Adds positions `from` to `to` - 1 of the string at `start`, and returns whether the index changed. */
  add(symbols: Int32Array, start: number, from = 0, to = this.n): boolean {
    const sizeBefore = this.size;
    for (let position = from, node = from; position < to; position++) {
      const symbol = symbols[start + position];
      // A slot with a symbol from outside the alphabet censors no detector.
      node = symbol < this.alphabetSize ? this.extend(node, symbol) : position + 1;
      if (this.depth[node] === this.r) node = this.fallback[node];
    }
    return this.size > sizeBefore;
  }

  isRoot(node: number): boolean {
    return node <= this.n;
  }

  fillsSlot(node: number): boolean {
    return this.depth[node] === this.r;
  }

  child(node: number, symbol: number): number {
    if ((this.edgeBits[node] & (1 << symbol)) === 0) return NONE;
    return this.edges[this.placeOf(node, symbol)] || NONE;
  }

  /** The node for the longest known word that ends with `symbol`, read after `node`. */
  step(node: number, symbol: number): number {
    for (let from = node; ; from = this.fallback[from]) {
      const child = this.child(from, symbol);
      if (child !== NONE) return child;
      if (from <= this.n) return from + 1;
    }
  }

  /** How many slots of the string at `start` hold symbols of the alphabet that no added string has there. */
  countForeignSlots(symbols: Int32Array, start: number): number {
    let foreign = 0;
    for (let position = 0, node = 0, firstEnd = this.r - 1; position < this.n; position++) {
      const symbol = symbols[start + position];
      node = this.step(node, symbol);
      if (symbol >= this.alphabetSize) firstEnd = position + this.r;
      if (position >= firstEnd && this.depth[node] < this.r) foreign++;
    }
    return foreign;
  }

  private extend(node: number, symbol: number): number {
    const known = this.edges[this.placeOf(node, symbol)];
    if (known !== 0) return known;
    const isRoot = node <= this.n;
    if (isRoot && node > this.n - this.r) return node + 1;
    const fallback = isRoot ? node + 1 : this.extend(this.fallback[node], symbol);
    if (this.size === this.level.length) this.grow();
    const child = this.size++;
    const level = this.level[node] + 1;
    this.level[child] = level;
    this.nextInLevel[this.lastInLevel[level]] = child;
    this.lastInLevel[level] = child;
    this.depth[child] = this.depth[node] + 1;
    this.fallback[child] = fallback;
    this.parent[child] = node;
    this.symbol[child] = symbol;
    this.nextSibling[child] = this.firstChild[node];
    this.firstChild[node] = child;
    this.edgeBits[node] |= 1 << symbol;
    this.edges[this.placeOf(node, symbol)] = child;
    return child;
  }

  private placeOf(node: number, symbol: number): number {
    const { edges } = this;
    const mask = edges.length - 1;
    for (let place = hashPair(node, symbol) & mask; ; place = (place + 1) & mask) {
      const child = edges[place];
      if (child === 0 || (this.parent[child] === node && this.symbol[child] === symbol)) return place;
    }
  }

  private grow(): void {
    const capacity = 2 * this.size;
    for (const column of COLUMNS) {
      const larger = new Int32Array(capacity);
      larger.set(this[column]);
      this[column] = larger;
    }
    this.edges = new Int32Array(2 * capacity);
    for (let node = this.n + 1; node < this.size; node++) {
      this.edges[this.placeOf(this.parent[node], this.symbol[node])] = node;
    }
  }
}

const COLUMNS = [
  'level',
  'depth',
  'fallback',
  'firstChild',
  'nextSibling',
  'nextInLevel',
  'edgeBits',
  'parent',
  'symbol',
] as const;

export function hashPair(first: number, second: number): number {
  return Math.imul(Math.imul(first, 0x2c1b3c6d) ^ second, 0x297a2d39) >>> 6;
}
