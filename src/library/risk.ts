import { LIMITS } from '../core/limits.js';
import { integer, readParam } from '../core/params.js';
import { seedParam } from '../core/random.js';
import { EXPERIMENT_PARAMS } from '../experiment/spec.js';
import type { MappedRanking, RiskRanking } from '../report/risk/ranking.js';
import type { ModelInput } from './inputs.js';
import { type MineOptions, readHistoryFor } from './mine.js';

/** Counts from a history are skewed, and logistic regression on their logarithms did best on public repositories. */
export const RISK_MODEL = 'logistic:scale=log';

export const topParam = integer({ summary: 'how many files to list', default: 20, min: 1, max: LIMITS.rows });

export interface RiskOptions extends MineOptions {
  /** Any classifier, or its name as in a comparison. */
  model?: ModelInput;
  /** How many files to list; 20 by default. */
  top?: number;
  /** Orders the files by score per line, which finds the most for the lines read. */
  perLine?: boolean;
  seed?: number;
  /** How many of the backtest's fits run at once. */
  jobs?: number;
  /** A folder for the report, with its map of risk by folder. */
  out?: string;
}

/**
 * Does what `aisbench risk` does: ranks a git repository's source files by the risk of a fix in the next 180 days,
 * and backtests that ranking on the repository's own past.
 * @example const { files, backtest } = await risk('path/to/repository', { top: 10 });
 */
export async function risk(repository: string, options: RiskOptions = {}): Promise<RiskRanking> {
  const { out } = options;
  const folder = out === undefined ? undefined : (await import('./folder.js')).openFolder(out);
  const mapped = await rankRepository(repository, options);
  await folder?.write({ risk: mapped });
  const { tiles: _, ...ranking } = mapped;
  return ranking;
}

export async function rankRepository(repository: string, options: RiskOptions): Promise<MappedRanking> {
  const { model = RISK_MODEL, top = topParam.default, perLine = false, seed = seedParam.default, jobs } = options;
  const { rankFiles } = await import('./risk/rank-files.js');
  const others = ['model', 'top', 'perLine', 'seed', 'jobs', 'out'];
  return rankFiles(() => readHistoryFor('risk', repository, options, others), {
    model,
    perLine,
    top: readParam('top', topParam, top) as number,
    seed: readParam('seed', seedParam, seed) as number,
    jobs: jobs === undefined ? undefined : (readParam('jobs', EXPERIMENT_PARAMS.jobs, jobs) as number),
    onProgress: options.onProgress,
  });
}
