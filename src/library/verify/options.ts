import type { RunOptions } from '../../experiment/run.js';
import type { Difference } from './differences.js';

export interface VerifyOptions extends Pick<RunOptions, 'jobs' | 'onProgress'> {
  /** Where the data is, if it has moved: its files, or folders that hold them. */
  data?: string | readonly string[];
  /** Lets the folder's own modules and Python models run. They can do all that you can. */
  allowModel?: boolean;
}

export interface Verification {
  /** Whether the inputs, predictions, figures and report are all as they were. */
  identical: boolean;
  differences: Difference[];
  /** What is not a difference in the results, such as another version of Node that gives the same ones. */
  notes: string[];
  /** How many jobs ran. */
  jobs: number;
}
