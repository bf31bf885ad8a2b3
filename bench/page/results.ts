/** What was measured, by the cases' keys, and the file that carries it from one run to the next. */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import type { Sides } from '../case.js';
import { projectPath } from '../run/scratch.js';

export type Results = Record<string, { sides: Sides; run: string }>;

const FILE = projectPath('results/bench.json');

export const readResults = (): Results => (existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : {});

export const writeResults = (results: Results): void => writeFileSync(FILE, JSON.stringify(results, null, 1));

/** The command, the day and the machine. */
export function describeRun(): string {
  const words = process.argv
    .slice(2)
    .join('\0')
    // No figure on the page depends on this option, and its value is a folder of the machine.
    .replace(/--older[\0=][^\0]*/, '')
    .split('\0')
    .filter(Boolean)
    .map((word) => (/^[\w-]*$/.test(word) ? word : `'${word}'`));
  const machine = `${cpus()[0].model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const day = new Date().toISOString().slice(0, 10);
  return `\`npm run bench -- ${words.join(' ')}\` on ${day}: ${machine}, ${type()}, Node ${process.versions.node}`;
}
