import type { Result } from '../core/study.js';

type Searched = Pick<Result, 'label' | 'params' | 'trials' | 'python'>;

const withTrials = (results: readonly Searched[]): string =>
  results.map(({ label, trials = 1 }) => `${label} (${Math.round(trials)} trials)`).join(', ');

/** Cautions when the models on one data set had unequal tuning budgets. `results` holds only the tunable models. */
export function tuningCautions(results: readonly Searched[]): string[] {
  const tuned = results.filter(({ trials = 1 }) => trials > 1);
  const untuned = results.filter(({ trials }) => trials === 1);
  const remedy = 'For equal budgets, give every model tune=random and the same tuneTrials.';
  if (tuned.length > 0 && untuned.length > 0) {
    const others = untuned.map(({ label }) => label).join(', ');
    const lacksRanges = untuned.some(({ python, params }) => python || params.tune === 'random');
    const ranges = lacksRanges ? ' A model that declares no ranges, as in Python, also needs key=LOW..HIGH.' : '';
    return [
      `Tuned models are compared with untuned ones. Tuned: ${withTrials(tuned)}. Untuned: ${others}. ${remedy}${ranges}`,
    ];
  }
  // A random search that runs out of combinations has still had its whole budget.
  const budgets = tuned.map(({ params, trials }) => (params.tune === 'random' ? params.tuneTrials : trials));
  const differ = new Set(budgets).size > 1 && new Set(tuned.map(({ trials }) => trials)).size > 1;
  return differ ? [`The searches had unequal budgets: ${withTrials(tuned)}. ${remedy}`] : [];
}
