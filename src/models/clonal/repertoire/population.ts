import { range } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';
import type { LabelledShapes, Shapes } from '../../../core/shapes.js';
import { type Consensus, fitConsensus, probabilities } from './consensus.js';
import { type DegenerateReadOut, degenerateVotes, fitDegenerateReadOut } from './degenerate-read-out.js';
import { fitSpaces, LINEAGES, locate, type SpaceName, type Spaces } from './lineages.js';
import { fitMemoryReadOut, type MemoryReadOut, memoryVotes } from './memory-read-out.js';
import { type SelectionParams, selectCells } from './selection.js';
import { fitLenses, type Lens, varies, view } from './views.js';

export interface Population {
  /** The training rows, on which the cells are centred. */
  antigens: Pick<LabelledShapes, 'rows' | 'width' | 'values' | 'labels'>;
  lenses: Lens[];
  degenerate: DegenerateReadOut & { anchors: Int32Array };
  spaces: Spaces;
  memory: (MemoryReadOut & { space: SpaceName })[];
  consensus: Consensus;
}

/** `heldOut` holds each lineage's leave-one-out votes, the degenerate cells' first. */
export function raisePopulation(
  training: LabelledShapes,
  params: SelectionParams & { nicheSize: number },
  random: Random,
): { population: Population; heldOut: Float32Array[] } {
  const { rows, width, values, labels, classCount } = training;
  const lenses = fitLenses(training);
  const views = view(lenses, training);
  const ranked = { ...views, labels, classCount };
  const visible = range(width).filter((feature) => varies(lenses[feature]));

  const { receptors, anchors, relevance } = selectCells(ranked, visible, params, random.fork('selection'));
  const degenerate = fitDegenerateReadOut(receptors, ranked);

  const spaces = fitSpaces(views, labels, classCount, relevance);
  const points = locate(spaces, views);
  const memory = LINEAGES.map((lineage, number) => {
    const located = { points: points[lineage.space], labels, classCount };
    const { readOut, heldOut } = fitMemoryReadOut(located, lineage, params.nicheSize, random.fork('niches', number));
    return { readOut: { ...readOut, space: lineage.space }, heldOut };
  });

  const heldOut = [degenerate, ...memory].map((fit) => fit.heldOut);
  const population = {
    antigens: { rows, width, values, labels },
    lenses,
    degenerate: { ...degenerate.readOut, anchors },
    spaces,
    memory: memory.map((fit) => fit.readOut),
    consensus: fitConsensus(heldOut, labels, classCount),
  };
  return { population, heldOut };
}

/** Rows as the degenerate cells see them, and as points in the memory cells' spaces. */
export function perceive({ lenses, spaces }: Population, rows: Pick<Shapes, 'rows' | 'width' | 'values'>) {
  const views = view(lenses, rows);
  return { views, points: locate(spaces, views) };
}

export function populationScorer(population: Population): (rows: Shapes) => Float64Array {
  const { antigens, degenerate, memory, consensus } = population;
  const classCount = consensus.shares.length;
  const cells = perceive(population, antigens).points;
  return (rows) => {
    const { views, points } = perceive(population, rows);
    return probabilities(consensus, [
      degenerateVotes(degenerate, views),
      ...memory.map((readOut) => memoryVotes(readOut, cells[readOut.space], points[readOut.space], classCount)),
    ]);
  };
}
