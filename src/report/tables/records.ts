import type { DatasetSummary, Study } from '../../core/study.js';
import type { Simulation } from '../../simulation/result.js';
import type { Answer } from '../answers.js';
import type { Across, Within } from '../comparisons.js';
import { paramsText } from '../phrases.js';
import { protocolOf } from '../scope.js';
import { type CsvRecord, renderCsv, renderRecords } from '../text/csv.js';
import { canScottKnottSplit } from '../verdicts.js';
import { calibrationsOf, SCORING_RULES } from './calibration.js';
import { flattenOutcome } from './outcomes.js';
import { hasFigures, meanOf, resultsOf } from './results.js';

// CSV is for programs: each file is one rectangle, with figures in full and shares as fractions.

export function resultsCsv({ datasets, results }: Study): string {
  const cautions = new Map(datasets.map(({ name, cautions }) => [name, cautions?.join(' ')]));
  const profiles = new Map(datasets.map(({ name, profile }) => [name, profile]));
  const protocols = new Map(datasets.map((dataset) => [dataset.name, protocolOf(dataset)]));
  const keysOf = (part: 'metrics' | 'pooled') => [...new Set(results.flatMap((result) => Object.keys(result[part])))];
  const [metrics, pooled] = [keysOf('metrics'), keysOf('pooled')];
  const records = results.map((result) => {
    const { dataset, model, label, baseline, cells, seconds, errors = [], params } = result;
    const isTimed = hasFigures(result) && !result.imported;
    const summaries = metrics.flatMap((key) => [
      [key, result.metrics[key]?.mean],
      [`${key}_sd`, result.metrics[key]?.sd],
      [`${key}_n`, result.metrics[key]?.n],
    ]);
    return {
      ...{ dataset, model, label, baseline },
      ...Object.fromEntries([...summaries, ...pooled.map((key) => [`pooled_${key}`, result.pooled[key]])]),
      cells,
      ...(results.some(({ trials = 1 }) => trials > 1) && { trials: result.trials }),
      fit_seconds: isTimed ? seconds.fit : null,
      predict_seconds: isTimed ? seconds.predict : null,
      failed_jobs: errors.length,
      error: errors[0],
      params: paramsText(params, ','),
      protocol: protocols.get(dataset),
      ...(profiles.get(dataset) && { profile: profiles.get(dataset) }),
      ...(cautions.get(dataset) && { cautions: cautions.get(dataset) }),
    };
  });
  return renderRecords(records);
}

export function summaryCsv(answers: readonly Answer[]): string {
  const records = answers.map(({ dataset, metric, leader, lead }) => ({
    ...{ dataset: dataset.name, metric, best: leader?.result.label, mean: leader?.mean },
    ...{ next: lead?.runnerUp.result.label, lead: lead?.size, holm_p: lead?.p, certainty: lead?.certainty },
    protocol: protocolOf(dataset),
  }));
  return renderRecords(records);
}

export function datasetsCsv(datasets: readonly DatasetSummary[]): string {
  const records = datasets.map((dataset) => {
    const { name, task, checksum, description, notes, cautions = [] } = dataset;
    return {
      ...{ dataset: name, task, protocol: protocolOf(dataset), sha256: checksum },
      ...{ description, notes: notes.join(' '), cautions: cautions.join(' ') },
    };
  });
  return renderRecords(records);
}

export function pooledCsv(study: Study): string {
  return csvOfEach(study, ({ pooled }) => [pooled]);
}

export function thresholdsCsv(study: Study): string {
  return csvOfEach(study, ({ threshold, falseAlarmRate: rate }) =>
    threshold === undefined && !rate
      ? []
      : [
          {
            threshold,
            false_alarms_asked: rate?.asked,
            false_alarms_obtained: rate?.obtained,
            ...(rate?.expected !== undefined && { false_alarms_expected: rate.expected }),
          },
        ],
  );
}

export function attackTypesCsv(study: Study): string {
  return csvOfEach(study, ({ attackTypes = [] }) => attackTypes.map((report) => ({ ...report })));
}

export function searchCsv(study: Study): string {
  return csvOfEach(study, ({ tuned = [] }) =>
    tuned.flatMap((params, split) =>
      Object.entries(params).map(([parameter, value]) => ({ split: split + 1, parameter, value })),
    ),
  );
}

export function importanceCsv(study: Study): string {
  return csvOfEach(study, ({ importance = [] }, { rankBy, importanceBy = rankBy }) =>
    importance.map((entry) => ({ ...entry, metric: importanceBy })),
  );
}

export function parametersCsv(study: Study): string {
  return csvOfEach(study, ({ params }) => Object.entries(params).map(([parameter, value]) => ({ parameter, value })));
}

export function calibrationCsv(study: Study): string {
  return csvOfEach(study, (result) =>
    calibrationsOf([result]).map(({ error, predicted, observed }) => ({
      ...{ calibration_error: error, mean_probability: predicted, came_true: observed },
      ...Object.fromEntries(SCORING_RULES.map((metric) => [metric, meanOf(result, metric)])),
    })),
  );
}

/** The points of the reliability charts, those of few rows included. */
export function reliabilityCsv(study: Study): string {
  return csvOfEach(study, (result) => calibrationsOf([result]).flatMap(({ bins }) => bins));
}

export function perClassCsv(study: Study): string {
  return csvOfEach(study, ({ perClass }) => perClass.map(({ label, ...report }) => ({ class: label, ...report })));
}

/** Counts of 0 are left out: with many classes they are nearly all there is. */
export function confusionCsv(study: Study): string {
  return csvOfEach(study, ({ confusion: { labels, counts } }) =>
    counts.flatMap((row, actual) =>
      row.flatMap((count, predicted) =>
        count > 0 ? { actual: labels[actual], predicted: labels[predicted], count } : [],
      ),
    ),
  );
}

export function splitsCsv(study: Study): string {
  return csvOfEach(study, ({ details }) =>
    transposed(details.splits).map((row, split) => ({ split: split + 1, ...row })),
  );
}

export function timelinesCsv(study: Study): string {
  return csvOfEach(study, ({ timeline }) => {
    if (!timeline) return [];
    const byWindow = Object.entries(timeline.byWindow ?? {}).map(([key, values]) => [`window_${key}`, values]);
    return transposed({ events: timeline.events, ...timeline.metrics, ...Object.fromEntries(byWindow) });
  });
}

export function standingsCsv(comparisons: readonly Within[]): string {
  const records = comparisons.flatMap(({ dataset, protocol, metric, standings, reference }) =>
    standings.map(({ label, mean, interval, difference, test, scottKnottGroup }) => ({
      ...{ dataset, metric, label, mean, mean_low: interval?.[0], mean_high: interval?.[1] },
      ...{ difference, difference_low: test?.interval[0], difference_high: test?.interval[1] },
      ...{ t: test?.t, p: test?.p, holm_p: test?.adjustedP, scott_knott_group: scottKnottGroup },
      ...{ against: reference ?? standings[0].label, protocol },
    })),
  );
  return renderRecords(records);
}

export function ranksCsv(comparisons: readonly Across[]): string {
  const records = comparisons.flatMap((across) => {
    const { task, protocol, metric, models } = across;
    return models.map(({ label, meanRank, mean, scottKnottGroup }) => ({
      ...{ task, metric, label, mean_rank: meanRank, mean },
      ...{ scott_knott_group: canScottKnottSplit(across) ? scottKnottGroup : null, protocol },
    }));
  });
  return renderRecords(records);
}

export function scoresCsv(comparisons: readonly Across[]): string {
  const records = comparisons.flatMap(({ protocol, metric, datasets, models }) =>
    datasets.flatMap((dataset, row) =>
      models.map(({ label, scores }) => ({ dataset, metric, label, mean: scores[row], protocol })),
    ),
  );
  return renderRecords(records);
}

export function pairsCsv(comparisons: readonly Across[]): string {
  const records = comparisons.flatMap(({ task, protocol, metric, pairs }) =>
    pairs.map(({ wilcoxonP, adjustedP, favoursModel: _, cliffsDelta, magnitude, ...pair }) => ({
      task,
      metric,
      ...pair,
      p: wilcoxonP,
      holm_p: adjustedP,
      cliffs_delta: cliffsDelta,
      magnitude,
      protocol,
    })),
  );
  return renderRecords(records);
}

export function outcomesCsv({ runs }: Simulation): string {
  return renderRecords(
    runs.map(({ outcome, series: _, ...run }) => ({ ...run, ...Object.fromEntries(flattenOutcome(outcome)) })),
  );
}

/** Series can hold millions of numbers, which need no escaping, so only the text goes through the CSV library. */
export function seriesCsv({ runs }: Simulation): string {
  const keys = [...new Set(runs.flatMap(({ series }) => Object.keys(series)))];
  const hasVariants = runs.some(({ variant }) => variant !== undefined);
  const chunks = runs.map(({ seed, variant = '', series }) => {
    const run = hasVariants ? `${seed},${renderCsv([variant], []).slice(0, -1)}` : seed;
    const columns = keys.map((key) => series[key] ?? []);
    const times = Object.values(series)[0] ?? [];
    return times.map((_, step) => `${run},${columns.map((column) => column[step]).join()}\n`).join('');
  });
  return renderCsv(['seed', ...(hasVariants ? ['variant'] : []), ...keys], []) + chunks.join('');
}

function csvOfEach(
  study: Study,
  recordsOf: (result: Study['results'][number], dataset: DatasetSummary) => CsvRecord[],
): string {
  const records = study.datasets.flatMap((dataset) => {
    const protocol = protocolOf(dataset);
    return resultsOf(study, dataset).flatMap((result) =>
      recordsOf(result, dataset).map((record) => ({ dataset: dataset.name, label: result.label, ...record, protocol })),
    );
  });
  return renderRecords(records);
}

/** Columns of equal length as records. */
function transposed(columns: Record<string, readonly (number | null)[]>): CsvRecord[] {
  const entries = Object.entries(columns);
  return Array.from(entries[0]?.[1] ?? [], (_, row) =>
    Object.fromEntries(entries.map(([key, values]) => [key, values[row]])),
  );
}
