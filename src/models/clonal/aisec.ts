import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import type { Observation, OnlineModel } from '../../core/stream.js';
import { defineStreamLearner } from '../../estimators/stream-learner.js';
import { wordsOf } from '../../estimators/tokens.js';

const affinityParam = (summary: string, value: number) => real({ summary, default: value, min: 0, max: 0.999 });

const PARAMS = {
  classificationThreshold: affinityParam('affinity above which a cell flags a message', 0.1),
  stimulationThreshold: affinityParam('affinity above which a confirmed message stimulates a cell', 0.5),
  clones: integer({ summary: 'clones of a cell that matches perfectly', default: 7, min: 0, max: 1000 }),
  mutationRate: real({ summary: 'share of words replaced in a clone of no affinity', default: 0.7, min: 0, max: 1 }),
  naiveLife: integer({
    summary: 'messages that a naive cell lives without stimulation',
    default: 125,
    min: 1,
    max: 1e9,
  }),
  memoryLife: integer({
    summary: 'newer memory cells that may cover one before it dies',
    default: 25,
    min: 1,
    max: 1e9,
  }),
  cells: integer({ summary: 'most cells; the oldest gives way', default: 5000, min: 1, max: 1_000_000 }),
  librarySize: integer({ summary: "most words in each column's gene library", default: 5000, min: 1, max: 1_000_000 }),
};
type AisecParams = Params<typeof PARAMS>;

/** Words of all text columns, each marked with its column: the same word in two columns is two genes. */
type Genes = readonly string[];

const genesOf = ({ texts }: Observation): Genes =>
  texts.flatMap((text, column) => wordsOf(text).map((word) => `${column} ${word}`));

const columnOf = (gene: string): number => Number.parseInt(gene, 10);

interface Cell {
  genes: Genes;
  isMemory: boolean;
  /**
   * For a naive cell, the number of the message at which it expires. For a memory cell, its remaining stimulation
   * count.
   */
  life: number;
}

/** The share of the smaller word set that the other holds too. */
const affinity = (common: number, first: Genes, second: Genes): number =>
  common / Math.min(first.length, second.length);

/** An inverted index from words to B cells, so that a message is compared only with cells that share a word. */
class BCells {
  readonly cells = new Set<Cell>();
  readonly naive = new Set<Cell>();
  private readonly byGene = new Map<string, Set<Cell>>();

  constructor(private readonly capacity: number) {}

  add(cell: Cell): Cell {
    for (const oldest of this.cells) {
      if (this.cells.size < this.capacity) break;
      this.remove(oldest);
    }
    this.cells.add(cell);
    if (!cell.isMemory) this.naive.add(cell);
    for (const gene of cell.genes) this.byGene.set(gene, (this.byGene.get(gene) ?? new Set<Cell>()).add(cell));
    return cell;
  }

  remove(cell: Cell): void {
    this.cells.delete(cell);
    this.naive.delete(cell);
    for (const gene of cell.genes) {
      const holders = this.byGene.get(gene);
      if (holders?.delete(cell) && holders.size === 0) this.byGene.delete(gene);
    }
  }

  /** Every cell with some affinity to these words. */
  affinities(genes: Genes): Map<Cell, number> {
    const found = new Map<Cell, number>();
    for (const gene of genes) {
      for (const cell of this.byGene.get(gene) ?? []) found.set(cell, (found.get(cell) ?? 0) + 1);
    }
    for (const [cell, common] of found) found.set(cell, affinity(common, cell.genes, genes));
    return found;
  }
}

/** The words of one column that have been seen in unwanted messages. When it is full, a random word gives way. */
class GeneLibrary {
  readonly genes: string[] = [];
  private readonly places = new Map<string, number>();

  constructor(
    private readonly capacity: number,
    private readonly random: Random,
  ) {}

  add(gene: string): void {
    if (this.places.has(gene)) return;
    if (this.genes.length === this.capacity) this.remove(this.random.pick(this.genes));
    this.places.set(gene, this.genes.push(gene) - 1);
  }

  remove(gene: string): void {
    const place = this.places.get(gene);
    if (place === undefined) return;
    const last = this.genes[this.genes.length - 1];
    this.genes[place] = last;
    this.places.set(last, place);
    this.genes.pop();
    this.places.delete(gene);
  }
}

function mailFilter(columns: number, params: AisecParams, random: Random): OnlineModel {
  const repertoire = new BCells(params.cells);
  const libraries = Array.from({ length: columns }, () => new GeneLibrary(params.librarySize, random));
  let messages = 0;

  /** The closer the parent, the more clones it has and the fewer of their words come from the gene libraries. */
  function cloneAndMutate(parent: Cell, closeness: number): Genes[] {
    return Array.from({ length: Math.floor(closeness * params.clones) }, () => {
      const genes = [...parent.genes];
      const mutations = Math.floor((1 - closeness) * genes.length * params.mutationRate);
      for (const place of random.sample(genes.length, mutations)) {
        const library = libraries[columnOf(genes[place])].genes;
        if (library.length > 0) genes[place] = random.pick(library);
      }
      return [...new Set(genes)];
    });
  }

  /** An older memory cell loses one stimulation count each time that a new one recognises it. */
  function remember(genes: Genes): void {
    for (const [cell, closeness] of repertoire.affinities(genes)) {
      if (cell.isMemory && closeness > params.stimulationThreshold && --cell.life === 0) repertoire.remove(cell);
    }
    repertoire.add({ genes, isMemory: true, life: params.memoryLife });
  }

  function reward(message: Genes): void {
    let best: [Cell, number] | undefined;
    let bestInMemory = 0;
    for (const [cell, closeness] of repertoire.affinities(message)) {
      if (cell.isMemory) bestInMemory = Math.max(bestInMemory, closeness);
      else if (closeness > params.stimulationThreshold) cell.life = messages + params.naiveLife;
      if (!best || closeness > best[1]) best = [cell, closeness];
    }
    if (!best) return;
    const words = new Set(message);
    for (const genes of cloneAndMutate(...best)) {
      const clone = repertoire.add({ genes, isMemory: false, life: messages + params.naiveLife });
      const closeness = affinity(genes.filter((gene) => words.has(gene)).length, genes, message);
      if (closeness > best[1]) best = [clone, closeness];
    }
    if (best[1] <= bestInMemory) return;
    repertoire.remove(best[0]);
    remember(best[0].genes);
  }

  function removeCulprits(message: Genes): void {
    for (const [cell, closeness] of repertoire.affinities(message)) {
      if (closeness > params.classificationThreshold) repertoire.remove(cell);
    }
    for (const gene of message) libraries[columnOf(gene)].remove(gene);
  }

  return {
    score(event) {
      let closest = 0;
      for (const closeness of repertoire.affinities(genesOf(event)).values()) closest = Math.max(closest, closeness);
      return closest - params.classificationThreshold;
    },
    learn(event, unwanted, alarmed) {
      messages++;
      const message = genesOf(event);
      if (unwanted) for (const gene of message) libraries[columnOf(gene)].add(gene);
      if (unwanted && alarmed) reward(message);
      // A missed message is learned as a training example would be.
      else if (unwanted && message.length > 0) remember(message);
      else if (alarmed) removeCulprits(message);
      for (const cell of repertoire.naive) if (cell.life <= messages) repertoire.remove(cell);
    },
    size: () => repertoire.cells.size,
  };
}

export const aisec = defineStreamLearner({
  name: 'aisec',
  summary: "B cells made of the words of unwanted messages, cloned or removed by the user's feedback",
  citation: 'AISEC, as presented in Timmis, Tutorial on Artificial Immune Systems',
  params: PARAMS,
  reads: ['text'],
  start: ({ features }, params, random) => mailFilter(features.length, params, random),
});
