import type { Result } from '../../core/study.js';

export interface RankedFile {
  path: string;
  /** The model's score for a fix in the next 180 days, from 0 to 1. Without a model, lines times recent commits. */
  score: number;
  lines: number;
  /** Strongest first, as in "11 fixes in the last year". */
  reasons: string[];
  latestFix?: { date: string; subject: string };
}

export interface RankedFolder {
  /** With a final slash, or empty for the top. It includes its subfolders, except those that are listed too. */
  path: string;
  files: number;
  lines: number;
  /** The mean score of its files. */
  score: number;
}

/** A file on the map, or a folder's files that are too small to draw apart. */
export interface Tile {
  name: string;
  lines: number;
  score: number;
}

export interface Backtest {
  /** The past dates at which files were ranked, and how many of them were fixed in the next 180 days. */
  snapshots: { date: string; files: number; fixed: number }[];
  /** The model, then size alone. `splits` has each measure at each snapshot. */
  results: (Pick<Result, 'model' | 'label' | 'metrics'> & { splits: Record<string, (number | null)[]> })[];
}

/** A repository's files by risk, as `aisbench risk --format json` prints it. */
export interface RiskRanking {
  repository: string;
  /** The last commit that was read, and the day on which it landed. */
  commit: string;
  date: string;
  /** Null where there were too few fixes to learn from. */
  model: string | null;
  /** Whether the files are in order of score per line. */
  perLine: boolean;
  /** Null where the history allows none. */
  backtest: Backtest | null;
  /** How many source files were ranked. */
  fileCount: number;
  files: RankedFile[];
  /** The riskiest first. */
  folders: RankedFolder[];
  notes: string[];
  /** What bears on whether the ranking can be trusted. */
  cautions: string[];
}

/** With the tiles of each folder, which only the map needs. */
export interface MappedRanking extends RiskRanking {
  tiles: Tile[][];
}
