import { hammingDistance } from '../../affinity/bit-strings.js';
import { integer, type Params, real } from '../../core/params.js';
import type { OnlineModel, StreamLayout } from '../../core/stream.js';
import { defineStreamLearner } from '../../estimators/stream-learner.js';
import { falseAlarmThreshold } from '../../evaluation/thresholds.js';
import { RunningMoments } from '../running-moments.js';

const PARAMS = {
  cells: integer({ summary: 'most cells for each of self and non-self', default: 200, min: 1, max: 100_000 }),
  radius: real({
    summary:
      'distance within which an antigen feeds a cell: in bits, or in standard deviations summed over the columns',
    default: 'auto',
    min: 0,
    max: 1e6,
    words: ['auto'],
  }),
  sharpness: real({
    summary: 'stimulation is resources times exp(-sharpness x distance)',
    default: 3,
    min: 0.001,
    max: 1000,
  }),
  halfLife: real({ summary: 'events in which a cell loses half of its resources', default: 1000, min: 1, max: 1e12 }),
  mortality: real({ summary: 'resources below which a cell dies; a new cell has 1', default: 0.1, min: 0, max: 1 }),
  noveltyRate: real({
    summary: 'share of self events that may count as too strange',
    default: 0.002,
    min: 0,
    max: 0.5,
  }),
};
type DynamicNetworkParams = Params<typeof PARAMS>;

/** How antigens are stored and compared. */
interface AntigenCoding {
  width: number;
  radius: number;
  /** The result is valid until the next call. */
  encode(antigen: readonly number[]): Int32Array | Float64Array;
  allocate(length: number): Int32Array | Float64Array;
  /** From the last antigen encoded to each of the first `count` centres. */
  measure(centres: ArrayLike<number>, count: number, distances: Float64Array): void;
  seeSelf?(antigen: readonly number[]): void;
}

function bitSpace(bits: number): AntigenCoding {
  const words = new Int32Array(Math.ceil(bits / 32));
  return {
    width: words.length,
    radius: Math.floor(bits / 20),
    encode(antigen) {
      words.fill(0);
      for (let bit = 0; bit < bits; bit++) words[bit >> 5] |= antigen[bit] << (bit & 31);
      return words;
    },
    allocate: (length) => new Int32Array(length),
    measure(centres, count, distances) {
      for (let cell = 0, at = 0; cell < count; cell++) {
        let distance = 0;
        for (let word = 0; word < words.length; word++) distance += hammingDistance(words[word], centres[at++]);
        distances[cell] = distance;
      }
    },
  };
}

/** Manhattan distance in the standard deviations of self so far. A missing value is taken as the mean of self. */
function numberSpace(width: number): AntigenCoding {
  const moments = Array.from({ length: width }, () => new RunningMoments());
  const point = new Float64Array(width);
  const weights = new Float64Array(width).fill(1);
  return {
    width,
    radius: 0.25 * width,
    encode(antigen) {
      for (let at = 0; at < width; at++) point[at] = Number.isNaN(antigen[at]) ? moments[at].mean : antigen[at];
      return point;
    },
    allocate: (length) => new Float64Array(length),
    measure(centres, count, distances) {
      for (let cell = 0, at = 0; cell < count; cell++) {
        let distance = 0;
        for (let column = 0; column < width; column++)
          distance += weights[column] * Math.abs(point[column] - centres[at++]);
        distances[cell] = distance;
      }
    },
    seeSelf(antigen) {
      moments.forEach((column, at) => {
        column.add(antigen[at]);
        weights[at] = 1 / (Math.sqrt(column.variance) || 1);
      });
    },
  };
}

/**
 * The cells of one class. Resources decay lazily: each is stored as its logarithm plus `decay`, the logarithm of all
 * decay so far, so a time step updates one number.
 */
class ClassCells {
  count = 0;
  private readonly centres: Int32Array | Float64Array;
  private readonly resources: Float64Array;
  private readonly distances: Float64Array;

  constructor(
    private readonly space: AntigenCoding,
    private readonly params: DynamicNetworkParams,
  ) {
    this.centres = space.allocate(params.cells * space.width);
    this.resources = new Float64Array(params.cells);
    this.distances = new Float64Array(params.cells);
  }

  /** The logarithm of the strongest stimulation by the antigen last encoded. */
  stimulation(decay: number): number {
    const { resources, distances, count } = this;
    const { sharpness } = this.params;
    this.space.measure(this.centres, count, distances);
    let strongest = Number.NEGATIVE_INFINITY;
    for (let cell = 0; cell < count; cell++) {
      const stimulation = resources[cell] - sharpness * distances[cell];
      if (stimulation > strongest) strongest = stimulation;
    }
    return strongest - decay;
  }

  /** After `stimulation`: the cells within `radius` share one resource, and an antigen with none founds a cell. */
  feed(antigen: ArrayLike<number>, radius: number, decay: number): void {
    const { resources, distances, count } = this;
    let neighbours = 0;
    for (let cell = 0; cell < count; cell++) if (distances[cell] <= radius) neighbours++;
    if (neighbours === 0) this.found(antigen, decay);
    else
      for (let cell = 0; cell < count; cell++) {
        if (distances[cell] <= radius)
          resources[cell] = decay + Math.log(Math.exp(resources[cell] - decay) + 1 / neighbours);
      }
  }

  removeStarved(decay: number): void {
    const least = decay + Math.log(this.params.mortality);
    const { width } = this.space;
    for (let cell = this.count - 1; cell >= 0; cell--) {
      if (this.resources[cell] >= least) continue;
      this.resources[cell] = this.resources[--this.count];
      this.centres.copyWithin(cell * width, this.count * width, (this.count + 1) * width);
    }
  }

  /** In a full population the new cell takes the place of the weakest. */
  private found(antigen: ArrayLike<number>, decay: number): void {
    const { resources } = this;
    let place = 0;
    if (this.count < resources.length) place = this.count++;
    else for (let cell = 1; cell < resources.length; cell++) if (resources[cell] < resources[place]) place = cell;
    this.centres.set(antigen, place * this.space.width);
    resources[place] = decay;
  }
}

const NOVELTY_SAMPLE = 1000;
const NOVELTY_REFRESH = 200;

/** The alarm threshold: the `rate` quantile of the stimulation by recent self events. */
class NoveltyLevel {
  level = 0;
  private readonly strangeness = new Float64Array(NOVELTY_SAMPLE);
  private seen = 0;

  constructor(private readonly rate: number) {}

  add(stimulation: number): void {
    if (stimulation === Number.NEGATIVE_INFINITY) return;
    this.strangeness[this.seen++ % NOVELTY_SAMPLE] = -stimulation;
    if (this.seen > NOVELTY_REFRESH && this.seen % NOVELTY_REFRESH !== 0) return;
    this.level = -falseAlarmThreshold(this.strangeness.subarray(0, this.seen), this.rate);
  }
}

/** Starved cells are looked for this many times in a half-life. */
const CULLS_PER_HALF_LIFE = 20;
/** The score of an event that meets no self cell at all. */
const GREATEST_SCORE = 1000;

function immuneNetwork({ kind, features }: StreamLayout, params: DynamicNetworkParams): OnlineModel {
  const space = kind === 'bits' ? bitSpace(features.length) : numberSpace(features.length);
  const radius = params.radius === 'auto' ? space.radius : params.radius;
  const [self, nonSelf] = [new ClassCells(space, params), new ClassCells(space, params)];
  const cullEvery = Math.ceil(params.halfLife / CULLS_PER_HALF_LIFE);
  let events = 0;
  let decay = 0;
  const novelty = new NoveltyLevel(params.noveltyRate);

  return {
    score({ antigen }) {
      space.encode(antigen);
      return Math.min(GREATEST_SCORE, Math.max(nonSelf.stimulation(decay), novelty.level) - self.stimulation(decay));
    },
    learn({ antigen }, isNonSelf) {
      decay = (++events * Math.LN2) / params.halfLife;
      const encoded = space.encode(antigen);
      const population = isNonSelf ? nonSelf : self;
      const stimulation = population.stimulation(decay);
      population.feed(encoded, radius, decay);
      if (!isNonSelf) {
        space.seeSelf?.(antigen);
        novelty.add(stimulation);
      }
      if (events % cullEvery === 0) for (const cells of [self, nonSelf]) cells.removeStarved(decay);
    },
    size: () => self.count + nonSelf.count,
  };
}

export const dynamicNetwork = defineStreamLearner({
  name: 'dynamic-network',
  summary: 'A network of self and non-self cells that compete for resources, and die when they run out',
  citation: 'Neal (2002), as presented in Timmis, Tutorial on Artificial Immune Systems',
  params: PARAMS,
  reads: ['bits', 'numbers'],
  lacks: ({ features }, { cells }) =>
    cells * features.length > 20_000_000 ? `cannot hold ${cells} cells of ${features.length} columns` : undefined,
  start: immuneNetwork,
});
