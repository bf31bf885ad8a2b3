/** Clonal selection among degenerate cells, which each see a few features. */
import type { Receptors } from '../../../affinity/response.js';
import { countEach, gather, sum } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';
import { type LabelledRanks, measureHelp } from './degenerate-read-out.js';

/** The features that a cell sees. */
type Mask = readonly number[];

export interface SelectionParams {
  cells: number;
  features: number;
  rounds: number;
  selectionRows: number;
}

export interface Selected {
  receptors: Receptors;
  /** The training row that each cell is centred on. */
  anchors: Int32Array;
  /** How often the selected cells see each feature, with a mean of 1 over the features that vary. */
  relevance: Float64Array;
}

/** In ranks, which span 1. */
const TYPICAL_WIDTH = 0.15;
const MUTATION_RATE = 0.3;

/** `visible` lists the features that cells may see. */
export function selectCells(
  training: LabelledRanks,
  visible: Int32Array,
  params: SelectionParams,
  random: Random,
): Selected {
  let masks = naiveMasks(visible, params, random);
  for (let round = 0; round < params.rounds && visible.length > 0; round++) {
    const antigens = presentAntigens(training, params.selectionRows, random);
    const help = measureHelp(express(masks, antigens, random).receptors, antigens);
    masks = hypermutate(cloneInProportion(masks, help), params, random);
  }
  const relevance = Float64Array.from(countEach(masks.flat(), training.width));
  for (const feature of visible) relevance[feature] += 0.5;
  const scale = visible.length / (sum(relevance) || 1);
  return { ...express(masks, training, random), relevance: relevance.map((count) => count * scale) };
}

/** Deals the features out evenly, so that none starts with an advantage. */
function naiveMasks(visible: Int32Array, { cells, features }: SelectionParams, random: Random): Mask[] {
  const deck = visible.slice();
  let dealt = 0;
  const deal = () => {
    if (dealt % deck.length === 0) random.shuffle(deck);
    return deck[dealt++ % deck.length];
  };
  return Array.from({ length: cells }, (_, cell) =>
    Array.from({ length: deck.length > 0 ? 1 + (cell % features) : 0 }, deal),
  );
}

function presentAntigens(training: LabelledRanks, most: number, random: Random): LabelledRanks {
  if (training.rows <= most) return training;
  const chosen = random.sample(training.rows, most);
  const { ranks, labels, width } = training;
  return { ...training, rows: most, ranks: gather(ranks, chosen, width), labels: gather(labels, chosen) };
}

/**
 * Gives each mask a centre, sides and a width. These are never inherited: selecting them too fits the noise in the
 * training rows, and spoils the leave-one-out votes.
 */
function express(masks: readonly Mask[], { rows, width, ranks }: LabelledRanks, random: Random) {
  const features = Int32Array.from(masks.flat());
  const starts = new Int32Array(masks.length + 1);
  const centres = new Float32Array(features.length);
  const slopes = new Float32Array(features.length);
  const anchors = new Int32Array(masks.length);
  for (const [cell, mask] of masks.entries()) {
    anchors[cell] = random.integer(rows);
    starts[cell + 1] = starts[cell] + mask.length;
    const cellWidth = TYPICAL_WIDTH * Math.exp(random.between(-1, 1));
    for (let gene = starts[cell]; gene < starts[cell + 1]; gene++) {
      centres[gene] = ranks[anchors[cell] * width + features[gene]];
      slopes[gene] = (random.chance(0.5) ? 1 : -1) / cellWidth;
    }
  }
  return { receptors: { starts, features, centres, slopes }, anchors };
}

/** Stochastic universal sampling: the cells that help least leave no clone. */
function cloneInProportion(masks: readonly Mask[], help: Float64Array): readonly Mask[] {
  const step = sum(help) / masks.length;
  if (!(step > 0)) return masks;
  let parent = 0;
  let reached = help[0];
  return masks.map((_, clone) => {
    while (reached < (clone + 0.5) * step && parent < masks.length - 1) reached += help[++parent];
    return masks[parent];
  });
}

/** A mutation drops, swaps or adds a feature. New features come from other clones, so useful ones spread. */
function hypermutate(clones: readonly Mask[], { features }: SelectionParams, random: Random): Mask[] {
  const library = clones.flat();
  return clones.map((mask) => {
    if (!random.chance(MUTATION_RATE)) return mask;
    const place = random.integer(features);
    const kept = mask.filter((_, gene) => gene !== place);
    return kept.length > 0 && kept.length < mask.length && random.chance(0.4) ? kept : [...kept, random.pick(library)];
  });
}
