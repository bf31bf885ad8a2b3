import { Option } from 'commander';
import { integer, type Param, readParam } from '../core/params.js';
import { seedParam } from '../core/random.js';

const FORMATS = ['table', 'json', 'csv', 'md', 'latex'] as const;
export type Format = (typeof FORMATS)[number];

export function paramOption(flags: string, param: Param): Option {
  const option = new Option(flags, param.summary);
  return option.argParser((text) => readParam(option.long ?? flags, param, text));
}

export function integerOption(flags: string, summary: string, min: number, max: number): Option {
  return paramOption(flags, integer({ summary, default: min, min, max }));
}

/** An option that may be given several times; its value is the list, or undefined. */
export function repeatableOption(flags: string, summary: string): Option {
  return new Option(flags, summary).argParser((text, earlier: string[] = []) => [...earlier, text]);
}

export const seedOption = (): Option => paramOption('--seed <n>', seedParam).default(seedParam.default);

export const formatOption = (): Option =>
  new Option('--format <format>', 'output format').choices(FORMATS).default('table');

export const jobsOption = (): Option =>
  integerOption('--jobs <n>', 'jobs to run at once (default: one for each core)', 1, 1_024);

export const outOption = (): Option => new Option('--out <dir>', 'folder for results, charts and an HTML report');

export const modelsOption = (forms = 'a module, python:MODULE.CLASS or a file of predictions'): Option =>
  repeatableOption('-m, --model <model>', `name, name:key=value,key=value, ${forms}; give it once for each model`);
