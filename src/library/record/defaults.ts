import { groupBy } from '../../core/group.js';
import { findReference } from '../../evaluation/statistics/reference.js';
import type { Benchmark } from '../../experiment/benchmark.js';
import type { Plan } from '../../experiment/plan.js';
import {
  asModelSpec,
  type Comparison,
  EXPERIMENT_PARAMS,
  type Experiment,
  holdsPredictions,
} from '../../experiment/spec.js';
import type { ProtocolSpec } from '../../tasks/spec.js';
import type { ModelEntry } from '../../tasks/task.js';

/** The experiment with all that planning chose spelt out. Data sets whose defaults differ get a comparison each. */
export function fillDefaults({ experiment, benchmarks, groups }: Plan): Experiment {
  const comparisons = experiment.comparisons.flatMap((asked) => {
    const own = benchmarks.filter(({ origin }) => origin.comparison === asked);
    const alike = [...groupBy(own, (benchmark) => JSON.stringify(choicesFor(benchmark, asked))).values()];
    if (asked.protocol?.across === undefined)
      return alike.map((some) => ({ ...choicesFor(some[0], asked), datasets: some.map(({ origin }) => origin.spec) }));
    // Tables that train each other stay together, so their models are spelt out only if they all have the same.
    const datasets = asked.datasets.flatMap((given) => {
      const spec = typeof given === 'string' ? { source: given } : given;
      return groups[spec.source ?? '']?.sources.map((source) => ({ ...spec, source })) ?? spec;
    });
    const { models, params } = asked;
    return { ...choicesFor(own[0], asked), ...(alike.length > 1 && { models, params }), datasets };
  });
  const { title, seed = 1, timeLimit = EXPERIMENT_PARAMS.timeLimit.default, reference } = experiment;
  // A module's path changes to that of its copy, so the reference goes by its label.
  const candidates = benchmarks.map(({ models }) => models.map((entry) => ({ ...entry, model: entry.name })));
  const referred = candidates.map((models) => findReference(models, reference)).find(Boolean);
  return {
    title,
    seed,
    timeLimit,
    reference: referred?.module || referred?.python ? referred.label : reference,
    comparisons,
  };
}

function choicesFor(benchmark: Benchmark, asked: Comparison): Omit<Comparison, 'datasets'> {
  const { task, rankBy, shown } = benchmark.summary;
  const run = benchmark.models.filter(({ imported }) => !imported);
  return {
    task,
    models: [
      ...run.map((model) => ({ name: model.name, label: model.label, params: paramsOf(model) })),
      ...(asked.models ?? []).map(asModelSpec).filter(holdsPredictions),
    ],
    protocol: protocolOf(benchmark, asked.protocol),
    metrics: asked.metrics ?? [...new Set([rankBy, ...shown])],
    importance: asked.importance ?? false,
  };
}

/** Leaves out the values that `tune` searches by default: given by name, they would make another search. */
function paramsOf({ params, given }: ModelEntry): ModelEntry['given'] {
  const isSearched = (key: string) => (params.tune ?? 'none') !== 'none' && /\/|\.\./.test(String(params[key]));
  const kept = Object.entries(params).filter(([key]) => key in given || !isSearched(key));
  // Not every list can be read back from its text.
  return Object.fromEntries(kept.map(([key, value]) => [key, Array.isArray(given[key]) ? given[key] : value]));
}

function protocolOf({ splits, summary, origin }: Benchmark, asked: ProtocolSpec = {}): ProtocolSpec {
  if (summary.task === 'stream') return { runs: splits.length, labelDelay: asked.labelDelay ?? 0 };
  const [first] = splits;
  // A folds file, and leaving out every set of rows, take no other option.
  if (origin.spec.foldsFile !== undefined || first.type === 'rows') return asked;
  return {
    ...asked,
    ...(first.type === 'folds' && { folds: asked.folds ?? first.count }),
    ...(first.type === 'normal-holdout' && { trainNormal: asked.trainNormal ?? first.share }),
    repeats: asked.repeats ?? 1,
  };
}
