import { formatBits, hammingDistance } from '../../affinity/bit-strings.js';
import { integer } from '../../core/params.js';
import { numberText } from '../../core/phrases.js';
import { defineScenario, recordSeries } from '../scenario.js';
import { CITATION, EPITOPE_BITS, ORGAN_EPITOPES } from './virus.js';

const STRINGS = 2 ** EPITOPE_BITS;

/** Equation 6. Complementary bits bind, so a small total means that no organ is recognised. */
function bindingToSelf(paratope: number): number {
  return ORGAN_EPITOPES.reduce((total, organ) => total + hammingDistance(paratope, organ), 0);
}

export const whdThymus = defineScenario({
  name: 'whd-thymus',
  summary: "Negative selection keeps the random lymphocytes that do not bind the host's twelve organs",
  citation: CITATION,
  params: {
    lymphocytes: integer({ summary: 'mature lymphocytes wanted', default: 12, min: 1, max: STRINGS }),
    selfThreshold: integer({
      summary: 'most binding bits, summed over the organs, that a lymphocyte may have',
      default: 24,
      min: 0,
      max: EPITOPE_BITS * ORGAN_EPITOPES.length,
    }),
  },
  charts: [
    {
      title: 'Candidates tried so far',
      x: 'matured',
      xTitle: 'Lymphocytes matured',
      y: ['candidates'],
      yTitle: 'Candidates, running total',
    },
  ],
  outcomes: {
    matured: ['Lymphocytes matured', 'Those that bound the organs at selfThreshold bits or fewer, in all.'],
    candidates: ['Candidates tried', 'Random lymphocytes drawn, none of them twice.'],
    'lymphocytes.*': ['Paratope of lymphocyte *', 'The bit string of a mature lymphocyte.'],
    'lymphocytes.length': ['Paratopes listed', 'The JSON output lists the bit string of each mature lymphocyte.'],
  },
  conclude: ([runs], { lymphocytes }) =>
    `Of ${runs.text('candidates')} random lymphocytes, ${runs.text('matured')} bound the organs little enough to mature; ${numberText(lymphocytes)} were wanted.`,
  run(params, random) {
    const { series, add } = recordSeries('matured', 'candidates');
    // No string is tried twice, so the search ends even when too few can survive.
    const candidates = random.sample(STRINGS, STRINGS);
    const lymphocytes: string[] = [];
    let tried = 0;
    add(0, 0);
    while (tried < STRINGS && lymphocytes.length < params.lymphocytes) {
      const paratope = candidates[tried++];
      if (bindingToSelf(paratope) > params.selfThreshold) continue;
      lymphocytes.push(formatBits(paratope, EPITOPE_BITS));
      add(lymphocytes.length, tried);
    }
    return { outcome: { matured: lymphocytes.length, candidates: tried, lymphocytes }, series };
  },
});
