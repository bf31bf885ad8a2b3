// Point mutation redraws few of a clone's values. So the clones start as copies, and one walk through all their values skips
// from each mutation to the next. The skips are geometric, which gives every value the same chance.
import { offspringOf } from './competition';
import {
  ANTIGEN,
  comparedStart,
  factsOf,
  GROUP_BYTES,
  groupsEnd,
  groupsStart,
  HIGH,
  IS_NOMINAL,
  LABEL,
  LOW,
  measure,
  memberAt,
  memberBytes,
  placeOf,
} from './members';
import { advanced, continueFrom, sequence } from './sequence';

/** A gene is a column that varies: its place in a member, and the evenly spaced values that it can take. */
const PLACE: usize = 0;
const LEVELS: usize = 4;
const LOWEST: usize = 8;
const SPACING: usize = 12;
const GENE_BYTES: usize = 16;
/** As many as a 32-bit number can tell apart. */
const LEVELS_OF_A_NUMBER: u32 = 1 << 24;

/** A skip: its length; where that ends in a ring of the genes, in bytes; and all bits set if it goes right round. */
const LENGTH: usize = 0;
const TURN: usize = 4;
const LAPS: usize = 8;
const SKIP_BYTES: usize = 16;
/** Skips are drawn from this many quantiles of their distribution. */
const QUANTILE_BITS: i32 = 8;
const QUANTILES: i32 = 1 << QUANTILE_BITS;
const SKIPS = memory.data(QUANTILES * <i32>SKIP_BYTES, 16);
const LONGEST_SKIP: f64 = 1e9;

/** What the skips were last tabulated for. */
let skipChance: f32 = 0;
let skipGenes: u32 = 0;

function tabulateSkips(chance: f32, genes: u32): void {
  if (chance === skipChance && genes === skipGenes) return;
  skipChance = chance;
  skipGenes = genes;
  for (let quantile = 0, skip = SKIPS; quantile < QUANTILES; quantile++, skip += SKIP_BYTES) {
    const passed = <u32>min(Math.log((quantile + 0.5) / QUANTILES) / Math.log1p(-chance), LONGEST_SKIP);
    store<u32>(skip, passed + 1, LENGTH);
    store<usize>(skip, <usize>((passed % genes) + 1) * GENE_BYTES, TURN);
    store<i32>(skip, passed >= genes ? -1 : 0, LAPS);
  }
}

/** The highest bits of a state give a skip's place in the table, and the next 32 one of `levels` values. */
function skipOf(state: u64): usize {
  return <usize>(state >> (64 - QUANTILE_BITS)) * SKIP_BYTES;
}

function levelOf(state: u64, levels: u32): i32 {
  const draw = <u32>(state >> (32 - QUANTILE_BITS));
  return <i32>((<u64>draw * <u64>levels) >> 32);
}

function setValues(gene: usize, levels: u32, lowest: f32, spacing: f32): void {
  store<u32>(gene, levels, LEVELS);
  store<f32>(gene, lowest, LOWEST);
  store<f32>(gene, spacing, SPACING);
}

/** Returns the end of the list. Under the Hamming distance a number is copied from the antigen, as in box mutation. */
function listGenes(gene: usize): usize {
  for (let group = groupsStart; group < groupsEnd; group += GROUP_BYTES) {
    for (let lane: usize = 0; lane < 16; lane += 4) {
      const low = load<f32>(group + lane, LOW);
      const span = load<f32>(group + lane, HIGH) - low;
      if (span === 0) continue;
      store<usize>(gene, placeOf(group) + lane, PLACE);
      if (group < comparedStart) setValues(gene, LEVELS_OF_A_NUMBER, low, span / <f32>LEVELS_OF_A_NUMBER);
      else if (load<i32>(group + lane, IS_NOMINAL)) setValues(gene, <u32>span + 1, low, 1);
      else setValues(gene, 1, load<f32>(group + lane, ANTIGEN), 0);
      gene += GENE_BYTES;
    }
  }
  return gene;
}

/**
 * The clones end where the genes start. However long a skip is, it ends in the next clone at the latest, so that every
 * clone gets a mutation.
 */
function redrawValues(first: i32, genes: usize, genesEnd: usize): void {
  const bytes = memberBytes;
  const ring = genesEnd - genes;
  let state = advanced(sequence);
  let gene = genes - GENE_BYTES + load<usize>(skipOf(state), SKIPS + TURN);
  let clone = memberAt(first);
  while (clone < genes) {
    const level = <f32>levelOf(state, load<u32>(gene, LEVELS));
    store<f32>(clone + load<usize>(gene, PLACE), load<f32>(gene, LOWEST) + level * load<f32>(gene, SPACING));
    state = advanced(state);
    gene += load<usize>(skipOf(state), SKIPS + TURN);
    clone += select<usize>(bytes, bytes & load<usize>(skipOf(state), SKIPS + LAPS), gene >= genesEnd);
    gene = select<usize>(gene - ring, gene, gene >= genesEnd);
  }
  continueFrom(state);
}

function redrawLabels(first: i32, end: i32, classCount: i32): void {
  let state = sequence;
  for (let clone = first - 1; ; ) {
    state = advanced(state);
    clone += load<i32>(skipOf(state), SKIPS + LENGTH);
    if (clone >= end) break;
    store<i32>(factsOf(clone), levelOf(state, classCount), LABEL);
  }
  continueFrom(state);
}

/** Some column must vary. Works in the room of the four members after `end`. */
function mutate(first: i32, end: i32, chance: f32, classCount: i32): void {
  const genes = memberAt(end);
  const genesEnd = listGenes(genes);
  tabulateSkips(chance, <u32>((genesEnd - genes) / GENE_BYTES));
  redrawValues(first, genes, genesEnd);
  redrawLabels(first, end, classCount);
  measure(first, end);
}

/** Four at a time, so up to three more than asked for. */
function addCopies(parent: i32, size: i32, count: i32): void {
  const source = memberAt(parent);
  const bytes = memberBytes;
  for (let clone = memberAt(size), end = memberAt(size + count); clone < end; clone += 4 * bytes) {
    let at: usize = 0;
    do {
      const values = v128.load(source + at);
      v128.store(clone + at, values);
      v128.store(clone + bytes + at, values);
      v128.store(clone + 2 * bytes + at, values);
      v128.store(clone + 3 * bytes + at, values);
      at += 16;
    } while (at < bytes);
  }
}

export function addPointMutants(parent: i32, size: i32, count: i32, chance: f32, classCount: i32): void {
  addCopies(parent, size, count);
  mutate(size, size + count, chance, classCount);
}

/** Returns the new size. */
export function breedByPoint(parents: i32, clonalRate: f32, chance: f32, classCount: i32): i32 {
  let size = parents;
  for (let parent = 0; parent < parents; parent++) {
    const count = offspringOf(parent, clonalRate);
    inline.always(addCopies(parent, size, count));
    size += count;
  }
  mutate(parents, size, chance, classCount);
  return size;
}
