import { resolve } from 'node:path';

/** A path below AISBENCH_REFERENCE_DIR, the folder that holds `data/` and `reference/`. */
export function referencePath(path) {
  const folder = process.env.AISBENCH_REFERENCE_DIR;
  if (!folder) throw new Error('Set AISBENCH_REFERENCE_DIR to the folder that holds data/ and reference/.');
  return resolve(folder, path);
}
