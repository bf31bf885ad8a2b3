import type { DatasetSummary, Result, Study } from '../../core/study.js';
import type { AcrossDatasets } from '../../evaluation/statistics/across-datasets.js';
import type { WithinDataset } from '../../evaluation/statistics/within-dataset.js';
import type { Simulation } from '../../simulation/result.js';
import type { Answer } from '../answers.js';
import { paramsText } from '../phrases.js';
import { type CsvRecord, renderCsv, renderRecords } from '../text/csv.js';
import { flattenOutcome } from './outcomes.js';
import { hasFigures } from './results.js';

// CSV is for programs: each file is one rectangle, with figures in full and shares as fractions.

export function resultsCsv({ datasets, results }: Study): string {
  const cautions = new Map(datasets.map(({ name, cautions }) => [name, cautions?.join(' ')]));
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
      fit_seconds: isTimed ? seconds.fit : null,
      predict_seconds: isTimed ? seconds.predict : null,
      failed_jobs: errors.length,
      error: errors[0],
      params: paramsText(params, ','),
      ...(cautions.get(dataset) && { cautions: cautions.get(dataset) }),
    };
  });
  return renderRecords(records);
}

export function summaryCsv(answers: readonly Answer[]): string {
  const records = answers.map(({ dataset, leader, lead }) => ({
    ...{ dataset: dataset.name, metric: dataset.rankBy, best: leader?.result.label, mean: leader?.mean },
    ...{ next: lead?.runnerUp.result.label, lead: lead?.size, holm_p: lead?.p, certainty: lead?.certainty },
  }));
  return renderRecords(records);
}

export function datasetsCsv(datasets: readonly DatasetSummary[]): string {
  const records = datasets.map(({ name, task, protocol, checksum, description, notes, cautions = [] }) => ({
    ...{ dataset: name, task, protocol, sha256: checksum },
    ...{ description, notes: notes.join(' '), cautions: cautions.join(' ') },
  }));
  return renderRecords(records);
}

export function pooledCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ pooled }) => [pooled]);
}

export function thresholdsCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ threshold, falseAlarmRate: rate }) =>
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

export function attackTypesCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ attackTypes = [] }) => attackTypes.map((report) => ({ ...report })));
}

export function searchCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ tuned = [] }) =>
    tuned.flatMap((params, split) =>
      Object.entries(params).map(([parameter, value]) => ({ split: split + 1, parameter, value })),
    ),
  );
}

export function importanceCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ importance = [] }) => importance);
}

export function mistakesCsv(results: Study['results']): string {
  return csvOfEach(results, ({ details: { mistakes = [] } }) =>
    mistakes.map(({ row, id, ...mistake }) => ({ row, id, ...mistake })),
  );
}

export function perClassCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ perClass }) => perClass.map(({ label, ...report }) => ({ class: label, ...report })));
}

/** Counts of 0 are left out: with many classes they are nearly all there is. */
export function confusionCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ confusion: { labels, counts } }) =>
    counts.flatMap((row, actual) =>
      row.flatMap((count, predicted) =>
        count > 0 ? { actual: labels[actual], predicted: labels[predicted], count } : [],
      ),
    ),
  );
}

export function splitsCsv(results: Study['results']): string {
  return csvOfEach(results, ({ details }) =>
    transposed(details.splits).map((row, split) => ({ split: split + 1, ...row })),
  );
}

export function timelinesCsv(results: readonly Result[]): string {
  return csvOfEach(results, ({ timeline }) =>
    timeline ? transposed({ events: timeline.events, ...timeline.metrics }) : [],
  );
}

export function standingsCsv(comparisons: readonly WithinDataset[]): string {
  const records = comparisons.flatMap(({ dataset, metric, standings }) =>
    standings.map(({ label, mean, interval, difference, test, scottKnottGroup }) => ({
      ...{ dataset, metric, label, mean, mean_low: interval?.[0], mean_high: interval?.[1] },
      ...{ difference, difference_low: test?.interval[0], difference_high: test?.interval[1] },
      ...{ t: test?.t, p: test?.p, holm_p: test?.adjustedP, scott_knott_group: scottKnottGroup },
    })),
  );
  return renderRecords(records);
}

export function ranksCsv(comparisons: readonly AcrossDatasets[]): string {
  const records = comparisons.flatMap(({ task, metric, models }) =>
    models.map(({ label, meanRank, mean, scottKnottGroup }) => ({
      ...{ task, metric, label },
      ...{ mean_rank: meanRank, mean, scott_knott_group: scottKnottGroup },
    })),
  );
  return renderRecords(records);
}

export function scoresCsv(comparisons: readonly AcrossDatasets[]): string {
  const records = comparisons.flatMap(({ metric, datasets, models }) =>
    datasets.flatMap((dataset, row) =>
      models.map(({ label, scores }) => ({ dataset, metric, label, mean: scores[row] })),
    ),
  );
  return renderRecords(records);
}

export function pairsCsv(comparisons: readonly AcrossDatasets[]): string {
  const records = comparisons.flatMap(({ task, metric, pairs }) =>
    pairs.map(({ wilcoxonP, adjustedP, favoursModel: _, cliffsDelta, magnitude, ...pair }) => ({
      task,
      metric,
      ...pair,
      p: wilcoxonP,
      holm_p: adjustedP,
      cliffs_delta: cliffsDelta,
      magnitude,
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

function csvOfEach<Own extends Result>(results: readonly Own[], recordsOf: (result: Own) => CsvRecord[]): string {
  return renderRecords(
    results.flatMap((result) =>
      recordsOf(result).map((record) => ({ dataset: result.dataset, label: result.label, ...record })),
    ),
  );
}

/** Columns of equal length as records. */
function transposed(columns: Record<string, readonly (number | null)[]>): CsvRecord[] {
  const entries = Object.entries(columns);
  return Array.from(entries[0]?.[1] ?? [], (_, row) =>
    Object.fromEntries(entries.map(([key, values]) => [key, values[row]])),
  );
}
