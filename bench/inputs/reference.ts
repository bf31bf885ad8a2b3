import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Sides } from '../case.js';

/** Measures with files below AISBENCH_REFERENCE_DIR, the folder that holds `data/` and `reference/`. */
export async function withPublicData(paths: string[], measure: (files: string[]) => Promise<Sides>): Promise<Sides> {
  const folder = process.env.AISBENCH_REFERENCE_DIR;
  if (!folder) return { ours: { missing: 'AISBENCH_REFERENCE_DIR is not set' } };
  const absent = paths.find((path) => !existsSync(resolve(folder, path)));
  if (absent) return { ours: { missing: `${absent} is not in AISBENCH_REFERENCE_DIR` } };
  return measure(paths.map((path) => resolve(folder, path)));
}
