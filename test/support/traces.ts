import { fileURLToPath } from 'node:url';
import { readTraces } from '../../src/data/traces/read.js';
import { scratchFile } from './cli.js';

export const tarTraces = (part) => fileURLToPath(new URL(`../../datasets/traces/${part}.txt`, import.meta.url));

/** Each trace of a set as its calls between spaces. */
export const spelledOut = ({ symbols, traces }) =>
  traces.map((trace) => Array.from(trace, (call) => symbols[call]).join(' '));

export const readText = async (text, known?) => spelledOut(await readTraces([scratchFile('trace', text)], known));
