import { basename, dirname, resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { PythonClass } from '../../tasks/task.js';

const PYTHON_PREFIX = 'python:';

export const isPythonName = (name: unknown): name is `python:${string}` =>
  typeof name === 'string' && name.startsWith(PYTHON_PREFIX);

/** Reads `python:MODULE.CLASS`, where a local module may have its folder in front. */
export function parsePythonName(text: string): PythonClass {
  const path = text.slice(PYTHON_PREFIX.length);
  const [, module, name] = /^([\p{L}\d_.-]+?)(?:\.py)?\.(?!py$)([\p{L}\d_]+)$/u.exec(basename(path)) ?? [];
  if (module) return { folder: resolve(dirname(path)), module, name };
  throw new UserError(
    `${text} must be python:MODULE.CLASS, as in python:sklearn.svm.SVC, or python:mine.Mine for the class Mine in mine.py.`,
  );
}

export const describeVersions = ({ versions = {} }: Pick<PythonClass, 'versions'>): string =>
  Object.entries(versions)
    .map((entry) => entry.join(' '))
    .join(', ');
