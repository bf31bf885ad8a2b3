import { hammingDistance } from '../../affinity/bit-strings.js';
import { countEach, mean } from '../../core/arrays.js';
import { integer, type Params, real } from '../../core/params.js';
import { percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import { defineScenario, recordSeries } from '../scenario.js';
import { ChemicalSpace, isInParacortex, NEIGHBOURS } from './chemical-space.js';
import { TUTORIAL } from './tutorial.js';

const BITS = 16;

const PARAMS = {
  steps: integer({ summary: 'time steps', default: 600, min: 1, max: 100_000 }),
  antigens: integer({ summary: 'different antigens, each in its own copy of the node', default: 8, min: 2, max: 100 }),
  copies: integer({ summary: 'agents of an antigen', default: 40, min: 0, max: 300 }),
  presentingCells: integer({ summary: 'antigen-presenting cells', default: 30, min: 0, max: 300 }),
  helpers: integer({ summary: 'T helpers, each with its own receptor', default: 150, min: 1, max: 1000 }),
  threshold: integer({
    summary: 'complementary bits, of 16, that activate a T helper',
    default: 11,
    min: 0,
    max: BITS,
  }),
  chemokineDecay: real({ summary: 'share of the chemokine lost in a step', default: 0.02, min: 0, max: 0.9 }),
  chemotaxis: real({
    summary: 'how strongly cells follow the chemokine; 0 is a random walk',
    default: 3,
    min: 0,
    max: 100,
  }),
};

type Settings = Params<typeof PARAMS>;

interface Agent {
  kind: 'antigen' | 'ingested' | 'idleCell' | 'presentingCell' | 'naiveHelper' | 'activeHelper';
  site: number;
  /** An antigen's string, the one that a cell presents, or a helper's receptor. */
  shape: number;
}

/** The agent layer, with one agent a site at most. */
class AgentSpace {
  private readonly agents: Agent[];
  private readonly helpers: Agent[];
  /** Null is a free site, and the wall is undefined. */
  private readonly grid: (Agent | null | undefined)[];

  constructor(
    private readonly chemicals: ChemicalSpace,
    antigen: number,
    receptors: Int32Array,
    private readonly settings: Settings,
    private readonly random: Random,
  ) {
    const sites = random.shuffle([...chemicals.sites]);
    let placed = 0;
    const place = (kind: Agent['kind'], shape: number): Agent => ({ kind, shape, site: sites[placed++] });
    this.helpers = Array.from(receptors, (receptor) => place('naiveHelper', receptor));
    this.agents = [
      ...this.helpers,
      ...Array.from({ length: settings.presentingCells }, () => place('idleCell', 0)),
      ...Array.from({ length: settings.copies }, () => place('antigen', antigen)),
    ];
    this.grid = Array.from(chemicals.chemokine, () => undefined);
    for (const site of sites) this.grid[site] = null;
    for (const agent of this.agents) this.grid[agent.site] = agent;
  }

  step(): void {
    for (const agent of this.agents) {
      if (agent.kind !== 'ingested') this.move(agent);
      if (agent.kind === 'idleCell' || agent.kind === 'presentingCell') this.meetNeighbours(agent);
    }
  }

  /** The numbers of the activated helpers. */
  activated(): number[] {
    return [...this.helpers.keys()].filter((number) => this.helpers[number].kind === 'activeHelper');
  }

  shareInParacortex(): number {
    return mean(this.helpers.map(({ site }) => Number(isInParacortex(site))));
  }

  /** An agent tries a random step. One with the chemokine receptor is reluctant to step down the gradient. */
  private move(agent: Agent): void {
    const target = agent.site + this.random.pick(NEIGHBOURS);
    if (this.grid[target] !== null) return;
    const [here, there] = [this.chemicals.chemokine[agent.site], this.chemicals.chemokine[target]];
    const senses = agent.kind === 'naiveHelper' || agent.kind === 'presentingCell';
    if (senses && there < here && !this.random.chance((there / here) ** this.settings.chemotaxis)) return;
    this.grid[agent.site] = null;
    this.grid[target] = agent;
    agent.site = target;
  }

  private meetNeighbours(cell: Agent): void {
    for (const step of NEIGHBOURS) {
      const other = this.grid[cell.site + step];
      if (cell.kind === 'idleCell' && other?.kind === 'antigen') {
        [cell.kind, cell.shape, other.kind] = ['presentingCell', other.shape, 'ingested'];
        this.grid[other.site] = null;
      } else if (cell.kind === 'presentingCell' && other?.kind === 'naiveHelper') {
        if (hammingDistance(cell.shape, other.shape) >= this.settings.threshold) other.kind = 'activeHelper';
      }
    }
  }
}

/** The mean, over pairs of sets, of the share of their members that are in both. Two empty sets have none. */
function meanOverlap(pairs: number[][][]): number | null {
  const overlaps = pairs.flatMap(([first, second]) => {
    const either = new Set([...first, ...second]).size;
    return either === 0 ? [] : (first.length + second.length - either) / either;
  });
  return overlaps.length === 0 ? null : mean(overlaps);
}

function compareResponses(sets: number[][], repeats: number[][], helpers: number) {
  const antigensOfEach = countEach(sets.flat(), helpers).filter((count) => count > 0);
  return {
    helpersActivated: sets.map((set) => set.length),
    antigensPerActivatedHelper: antigensOfEach.length === 0 ? null : mean(antigensOfEach),
    overlapBetweenAntigens: meanOverlap(sets.flatMap((set, at) => sets.slice(0, at).map((other) => [set, other]))),
    overlapOnRepeat: meanOverlap(sets.map((set, at) => [set, repeats[at]])),
  };
}

function describeGradient(halfway: number[], last: number[]) {
  return {
    chemokineInRing: last,
    fallsOutwards: last.every((level, ring) => ring === 0 || level < last[ring - 1]),
    changeSinceHalfway: Math.max(...last.map((level, ring) => Math.abs(level - halfway[ring]) / (level || 1))),
  };
}

const RECORDS = 100;
const STEPS = { x: 'step', xTitle: 'Time step' };

export const lymphNode = defineScenario({
  name: 'lymph-node',
  summary: 'Cells follow a chemokine into a lymph node, where antigens activate T helpers with degenerate receptors',
  citation: TUTORIAL,
  params: PARAMS,
  charts: [
    {
      title: 'Chemokine, from the centre outwards',
      ...STEPS,
      y: ['ring1', 'ring2', 'ring3', 'ring5', 'ring7'],
      names: ['ring 1', 'ring 2', 'ring 3', 'ring 5', 'ring 7'],
      yTitle: 'Mean amount on a site',
    },
    { title: 'T helpers in the paracortex', ...STEPS, y: ['inParacortex'], yTitle: 'Share of the T helpers' },
    {
      title: 'T helpers activated so far',
      ...STEPS,
      y: ['activated', 'alsoOnRepeat', 'alsoByAnother'],
      names: ['activated', 'also on a repeat', 'also by another antigen'],
      yTitle: 'T helpers for each antigen',
    },
  ],
  outcomes: {
    'chemokineInRing.*': ['Chemokine in ring *', 'The mean amount on a site at the end. Ring 1 is the centre.'],
    fallsOutwards: ['Chemokine falls outwards', 'Each ring ends with less than the ring inside it.'],
    changeSinceHalfway: [
      'Change since halfway',
      "The largest change in a ring's chemokine over the run's second half.",
    ],
    'helpersActivated.*': ['T helpers activated by antigen *', 'Counted at the end of its first meeting with them.'],
    'helpersActivated.length': ['Antigens listed', 'The JSON output lists the T helpers that each antigen activated.'],
    antigensPerActivatedHelper: ['Antigens for each activated T helper', 'Above 1, receptors are degenerate.'],
    overlapBetweenAntigens: [
      'Overlap between antigens',
      'Of the T helpers that either of two antigens activates, the share that both do (the Jaccard index).',
    ],
    overlapOnRepeat: ['Overlap on repeat', 'The same share, for two meetings with one antigen.'],
  },
  units: { overlapBetweenAntigens: 'share', overlapOnRepeat: 'share', changeSinceHalfway: 'share' },
  conclude([runs], { antigens }) {
    const gradient = runs.count('fallsOutwards')
      ? `The chemokine falls from the centre outwards${runs.inRuns('fallsOutwards')}.`
      : 'The chemokine does not fall all the way from the centre outwards.';
    if (!runs.count('overlapBetweenAntigens')) return `No T helper was activated. ${gradient}`;
    const [between, repeated] = ['overlapBetweenAntigens', 'overlapOnRepeat'].map((key) => percentText(runs.mean(key)));
    return `An activated T helper answers ${runs.text('antigensPerActivatedHelper')} of the ${antigens} antigens. Two antigens share ${between} of their helpers, and two meetings with one antigen ${repeated}. ${gradient}`;
  },
  run(settings, random) {
    const { steps, helpers } = settings;
    const { series, add } = recordSeries(
      ...(['step', 'ring1', 'ring2', 'ring3', 'ring5', 'ring7'] as const),
      ...(['inParacortex', 'activated', 'alsoOnRepeat', 'alsoByAnother'] as const),
    );
    const chemicals = new ChemicalSpace();
    const receptors = random.sample(2 ** BITS, helpers);
    const antigens = random.sample(2 ** BITS, settings.antigens);
    // Each antigen meets the same helpers twice, which tells its own pattern from the luck of who met whom.
    const [nodes, repeats] = ['first', 'repeat'].map((round) =>
      Array.from(
        antigens,
        (antigen) => new AgentSpace(chemicals, antigen, receptors, settings, random.fork(round, antigen)),
      ),
    );
    const responses = () => [nodes, repeats].map((round) => round.map((node) => node.activated()));

    function record(step: number): void {
      const [first, second, third, , fifth, , seventh] = chemicals.profile();
      const [sets, repeated] = responses();
      const alsoIn = (others: number[][], shift: number) =>
        mean(sets.map((set, at) => set.filter((helper) => others[(at + shift) % sets.length].includes(helper)).length));
      const gathered = mean(nodes.map((node) => node.shareInParacortex()));
      add(step, first, second, third, fifth, seventh, gathered, alsoIn(sets, 0), alsoIn(repeated, 0), alsoIn(sets, 1));
    }

    let halfway = chemicals.profile();
    record(0);
    for (let step = 1; step <= steps; step++) {
      chemicals.diffuse(settings.chemokineDecay, random);
      for (const node of [...nodes, ...repeats]) node.step();
      if (step === steps >> 1) halfway = chemicals.profile();
      if (step % Math.ceil(steps / RECORDS) === 0 || step === steps) record(step);
    }
    const [sets, repeated] = responses();
    const outcome = { ...describeGradient(halfway, chemicals.profile()), ...compareResponses(sets, repeated, helpers) };
    return { outcome, series };
  },
});
