/** The kinds of file that aisbench stores. They share one format version. */
import * as to2 from './migrations/1-to-2.js';
import * as to3 from './migrations/2-to-3.js';
import type { StoredFormat } from './stored.js';

const STEPS = [to2, to3];

function formatOf(kind: 'model' | 'job' | 'study'): StoredFormat {
  return { format: `aisbench ${kind}`, version: STEPS.length + 1, migrations: STEPS.map((step) => step[kind]) };
}

export const MODEL_FORMAT = formatOf('model');
export const JOB_FORMAT = formatOf('job');
export const STUDY_FORMAT = formatOf('study');
