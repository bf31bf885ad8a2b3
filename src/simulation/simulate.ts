import { sum } from '../core/arrays.js';
import { UserError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { LIMITS } from '../core/limits.js';
import { checkOptions } from '../core/options.js';
import { integer, type ParamValues, parseNamedParams, readParam, resolveParams } from '../core/params.js';
import { numberText } from '../core/phrases.js';
import { Random, seedParam } from '../core/random.js';
import { findScenario } from './catalog.js';
import { VariantRuns } from './outcomes.js';
import type { Simulation, SimulationRun } from './result.js';
import type { Scenario } from './scenario.js';

export interface SimulateOptions {
  params?: ParamValues;
  /** 1 unless given. The runs have the seeds `seed`, `seed` + 1, and so on. */
  runs?: number;
  seed?: number;
  /** The defenders in `arms-race`, as `name` or `name:key=value`. */
  models?: readonly string[];
}

const RUNS = integer({ summary: 'runs', default: 1, min: 1, max: LIMITS.jobs });

/** More would not fit in the longest string that the result can be printed to. */
const MOST_SERIES_VALUES = 15_000_000;

/**
 * Runs a scenario, given as a definition, a name or `name:key=value,key=value`.
 *
 * @example
 * const { runs } = simulate('whd-humoral', { params: { neutralizationRate: 0.95 }, runs: 200 });
 * const cleared = runs.filter((run) => run.outcome.cleared).length;
 */
export function simulate(scenario: string | Scenario, options: SimulateOptions = {}): Simulation {
  checkOptions('simulate', options, ['params', 'runs', 'seed', 'models']);
  if (typeof scenario === 'string') {
    const { name, params } = parseNamedParams(scenario);
    return simulate(findScenario(name), { ...options, params: { ...(params as ParamValues), ...options.params } });
  }
  const { name, summary, citation, charts, units, defaultModels } = scenario;
  const params = resolveParams(scenario, options.params);
  const count = Number(readParam('runs', RUNS, options.runs ?? RUNS.default));
  const firstSeed = Number(readParam('seed', seedParam, options.seed ?? seedParam.default));
  if (options.models?.length && !defaultModels) throw new UserError(`${name} takes no models.`);
  const models = options.models?.length ? [...new Set(options.models)] : (defaultModels ?? []);

  const runs: SimulationRun[] = [];
  let values = 0;
  for (let index = 0; index < count; index++) {
    const seed = firstSeed + index;
    for (const trial of [scenario.run(params, new Random(seed, name), models)].flat()) {
      runs.push({ seed, ...trial });
      values += sum(Object.values(trial.series).map((column) => column.length));
    }
    checkSize(values / (index + 1), count);
  }
  const variants = [...groupBy(runs, (run) => run.variant)].map(([variant, own]) => new VariantRuns(variant, own));
  const averaged = count > 1 ? ` Figures are means over the ${numberText(count)} runs, where they apply.` : '';
  const conclusion = scenario.conclude && scenario.conclude(variants, params) + averaged;
  return { scenario: name, summary, conclusion, citation, params, charts, units, runs };
}

/** `values` is how many a seed has given so far, on average. */
function checkSize(values: number, count: number): void {
  if (values * count <= MOST_SERIES_VALUES) return;
  const most = Math.floor(MOST_SERIES_VALUES / values).toLocaleString('en');
  throw new UserError(
    `The series of ${count.toLocaleString('en')} such runs are too long to keep: the limit is ${most} runs.`,
  );
}
