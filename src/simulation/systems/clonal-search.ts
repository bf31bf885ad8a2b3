import { argMax } from '../../core/arrays.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import { listed, percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import { defineScenario, GENERATIONS, recordSeries, type SeededRun } from '../scenario.js';
import { learnDigits } from './digits.js';
import { EVALUATIONS } from './optimise.js';
import { ALGORITHMS, type Algorithm, checkSearchParams, SEARCH_PARAMS, searchCube } from './optimisers.js';
import { TUTORIAL } from './tutorial.js';

const PARAMS = {
  task: choice({
    summary: 'find the peaks of a function, or learn digits',
    choices: ['peaks', 'digits'],
    default: 'peaks',
  }),
  evaluations: { ...EVALUATIONS, summary: 'peaks: calls of the function that each optimiser gets' },
  tolerance: real({
    summary: 'peaks: how far below a peak a point may be to count',
    default: 0.01,
    min: 1e-6,
    max: 0.1,
  }),
  generations: integer({ summary: 'digits: presentations of each digit', default: 30, min: 0, max: 100_000 }),
  ...SEARCH_PARAMS,
};

const [LOW, HIGH] = [-1, 2];
const SCAN_STEPS = 100_000;
const RECORDS = 100;

/** x sin 4πx, for a place from 0 to 1 between the bounds. */
function wave(place: number): number {
  const x = LOW + place * (HIGH - LOW);
  return x * Math.sin(4 * Math.PI * x);
}

/** The "multi" function. It is a sum of two waves, so it has a peak wherever both have a crest. */
const multi = ([x, y]: Float64Array): number => wave(x) + wave(y) + 1;

/** Returns a function that gives the number of the peak which a point has reached, or -1. */
function peakFinder(tolerance: number) {
  const heights = Float64Array.from({ length: SCAN_STEPS + 1 }, (_, step) => wave(step / SCAN_STEPS));
  const crests: number[] = [];
  // A place belongs to the crest between the troughs on either side of it.
  const hills = new Uint8Array(heights.length);
  for (let step = 1, start = 0; step <= heights.length; step++) {
    const isTrough = heights[step] < heights[step - 1] && heights[step] <= heights[step + 1];
    if (!isTrough && step < heights.length) continue;
    hills.fill(crests.length, start, step);
    crests.push(heights[start + argMax(heights, start, step)]);
    start = step;
  }
  function peakAt(point: Float64Array, value: number): number {
    const [across, along] = [hills[Math.round(point[0] * SCAN_STEPS)], hills[Math.round(point[1] * SCAN_STEPS)]];
    return crests[across] + crests[along] + 1 - value <= tolerance ? across * crests.length + along : -1;
  }
  return { peakAt, peaks: crests.length ** 2, highest: 2 * Math.max(...crests) + 1 };
}

function findPeaks(algorithm: Algorithm, params: Params<typeof PARAMS>, random: Random): SeededRun {
  const { evaluations } = params;
  const { peakAt, peaks, highest } = peakFinder(params.tolerance);
  const { series, add } = recordSeries('evaluations', 'peaksFound', 'bestValue');
  const found = new Set<number>();
  let calls = 0;
  let bestValue = -Infinity;
  function fitnessAt(point: Float64Array): number {
    const value = multi(point);
    const peak = peakAt(point, value);
    if (peak >= 0) found.add(peak);
    bestValue = Math.max(bestValue, value);
    if (++calls % Math.ceil(evaluations / RECORDS) === 0 || calls === evaluations) add(calls, found.size, bestValue);
    return value;
  }
  const cells = searchCube(algorithm, { dimensions: 2, evaluations, fitnessAt }, params, random);
  const kept = new Set(cells.map(({ cell, fitness }) => peakAt(cell, fitness)).filter((peak) => peak >= 0));
  const outcome = {
    evaluations: calls,
    peaks,
    peaksFound: found.size,
    peaksKept: kept.size,
    bestValue,
    foundHighest: highest - bestValue <= params.tolerance,
  };
  return { variant: algorithm, outcome, series };
}

export const clonalSearch = defineScenario({
  name: 'clonal-search',
  summary: 'CLONALG, opt-aiNet and random search look for the peaks of a function, or CLONALG learns digits',
  citation: TUTORIAL,
  params: PARAMS,
  check: (params) => checkSearchParams(params),
  charts: [
    {
      title: 'Peaks found so far',
      x: 'evaluations',
      xTitle: 'Evaluations of the function',
      y: ['peaksFound'],
      yTitle: 'Peaks',
    },
    {
      title: 'Wrong pixels in the memory cells',
      ...GENERATIONS,
      y: ['wrongPixels'],
      yTitle: 'Pixels, over all ten digits',
    },
    { title: 'Digits learned exactly', ...GENERATIONS, y: ['digitsLearned'], yTitle: 'Digits' },
  ],
  outcomes: {
    evaluations: ['Evaluations', 'Calls of the function. Every optimiser gets the same number.'],
    peaks: ['Peaks of the function', 'Its local maxima, counting those on the boundary.'],
    peaksFound: ['Peaks found', 'Peaks that some evaluated point came within tolerance of, at any time.'],
    peaksKept: ['Peaks kept', "Peaks that such a point in the optimiser's final answer stands on."],
    bestValue: ['Best value', 'The highest value of any evaluation.'],
    foundHighest: ['Highest peak found', "The best value is within tolerance of the function's maximum."],
    digitsLearned: ['Digits learned exactly', 'Digits whose memory cell has no wrong pixel.'],
    allLearnedAt: ['All digits learned', 'The first generation with no wrong pixel in any memory cell.'],
    'noisyDigitsRecognised.before': [
      'Noisy digits recognised at the start',
      'By the nearest of the random memory cells.',
    ],
    'noisyDigitsRecognised.after': [
      'Noisy digits recognised at the end',
      'By the nearest of the learned memory cells.',
    ],
    'memory.*': ['Memory cell of digit *', 'Its seven rows of five pixels.'],
  },
  units: { allLearnedAt: 'generation', noisyDigitsRecognised: 'share' },
  conclude(variants, { task }) {
    const [first] = variants;
    if (task === 'digits') {
      const [before, after] = ['before', 'after'].map((when) => percentText(first.mean('noisyDigitsRecognised', when)));
      return `CLONALG learned ${first.text('digitsLearned')} of 10 digits exactly. Its memory cells name ${after} of noisy copies, against ${before} at the start.`;
    }
    const each = variants
      .toSorted((a, b) => b.mean('peaksFound') - a.mean('peaksFound'))
      .map((runs) => `${runs.variant} found ${runs.text('peaksFound')} and kept ${runs.text('peaksKept')}`);
    const top = variants.flatMap((runs) =>
      runs.count('foundHighest') ? runs.variant + runs.inRuns('foundHighest') : [],
    );
    return `Of ${first.text('peaks')} peaks, in ${first.text('evaluations')} evaluations, ${each.join('; ')}. The highest was found by ${listed(top) || 'none of them'}.`;
  },
  run: (params, random) =>
    params.task === 'digits'
      ? learnDigits(params, random)
      : ALGORITHMS.map((algorithm) => findPeaks(algorithm, params, random.fork(algorithm))),
});
