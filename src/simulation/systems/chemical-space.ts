import { mean, positionsOfEach } from '../../core/arrays.js';
import type { Random } from '../../core/random.js';

/** The grid is stored row by row. Its outermost sites are a wall, which absorbs chemokine and holds no agent. */
export const SIDE = 43;
const CENTRE = (SIDE - 1) / 2;
const RING_WIDTH = 3;
const PARACORTEX_RADIUS = 6;

/** The steps from a site to its eight neighbours. */
export const NEIGHBOURS = [-SIDE - 1, -SIDE, -SIDE + 1, -1, 1, SIDE - 1, SIDE, SIDE + 1];

const offsets = (site: number) => [(site % SIDE) - CENTRE, Math.floor(site / SIDE) - CENTRE];
const radiusOf = (site: number): number => Math.hypot(...offsets(site));

export const isInParacortex = (site: number): boolean => radiusOf(site) < PARACORTEX_RADIUS;

export class ChemicalSpace {
  /** The sites inside the wall. */
  readonly sites = Array.from({ length: SIDE ** 2 }, (_, site) => site).filter((site) =>
    offsets(site).every((offset) => Math.abs(offset) < CENTRE),
  );
  chemokine = new Float64Array(SIDE ** 2);
  private readonly paracortex = this.sites.filter(isInParacortex);
  private readonly rings = positionsOfEach(
    this.sites.map((site) => Math.min(CENTRE, radiusOf(site)) / RING_WIDTH).map(Math.floor),
    CENTRE / RING_WIDTH + 1,
  );

  /** Each site takes the mean of itself and its neighbours, less decay. Then the paracortex secretes, unevenly. */
  diffuse(decay: number, random: Random): void {
    const before = this.chemokine;
    this.chemokine = new Float64Array(before.length);
    for (const site of this.sites) {
      let total = before[site];
      for (const step of NEIGHBOURS) total += before[site + step];
      this.chemokine[site] = ((1 - decay) * total) / (NEIGHBOURS.length + 1);
    }
    for (const site of this.paracortex) this.chemokine[site] += random.next();
  }

  /** The mean concentration in each ring, from the centre outwards. The last ring is the corners. */
  profile(): number[] {
    return this.rings.map((ring) => mean(Array.from(ring, (index) => this.chemokine[this.sites[index]])));
  }
}
