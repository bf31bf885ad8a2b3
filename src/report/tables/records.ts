import type { Simulation } from '../../core/simulation.js';
import type { Result } from '../../core/study.js';
import { renderCsv } from '../text/csv.js';
import { paramsText } from '../words.js';
import { hasFigures } from './results.js';

function keysOf(records: readonly object[]): string[] {
  return [...new Set(records.flatMap((record) => Object.keys(record)))];
}

/** One row for each data set and model, with every metric. */
export function resultsCsv(results: readonly Result[]): string {
  const metrics = keysOf(results.map((result) => result.metrics));
  const pooled = keysOf(results.map((result) => result.pooled));
  const columns = [
    ...['dataset', 'model', 'label', 'baseline'],
    ...metrics.flatMap((key) => [key, `${key}_sd`, `${key}_n`]),
    ...pooled.map((key) => `pooled_${key}`),
    ...['cells', 'fit_seconds', 'predict_seconds', 'failed_jobs', 'error', 'params'],
  ];
  const rows = results.map((result) => [
    ...[result.dataset, result.model, result.label, String(result.baseline)],
    ...metrics.flatMap((key) => {
      const { mean = null, sd = null, n = null } = result.metrics[key] ?? {};
      return [mean, sd, n];
    }),
    ...pooled.map((key) => result.pooled[key] ?? null),
    result.cells,
    ...(hasFigures(result) ? [result.seconds.fit, result.seconds.predict] : [null, null]),
    ...[result.errors?.length ?? 0, result.errors?.[0] ?? '', paramsText(result.params, ',')],
  ]);
  return renderCsv(columns, rows);
}

/** One row for each run and time step. */
export function seriesCsv({ runs }: Simulation): string {
  const keys = keysOf(runs.map((run) => run.series));
  const hasVariants = runs.some((run) => run.variant !== undefined);
  const rows = runs.flatMap(({ seed, variant = '', series }) =>
    (Object.values(series)[0] ?? []).map((_, step) => [
      seed,
      ...(hasVariants ? [variant] : []),
      ...keys.map((key) => series[key]?.[step] ?? null),
    ]),
  );
  return renderCsv(['seed', ...(hasVariants ? ['variant'] : []), ...keys], rows);
}
