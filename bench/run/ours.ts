/** Measures the built package, through its command line or its library, in a process of its own. */
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { type Gap, isReading, type Outcome, type Reading } from '../case.js';
import { options } from '../options.js';
import type { PROBES } from '../probes/main.js';
import { lastLine, type ProcessOptions, runProcess } from './process.js';
import { prepared, projectPath } from './scratch.js';

const CLI_IN_CHECKOUT = 'dist/cli/main.js';
export const CLI = projectPath(CLI_IN_CHECKOUT);

export interface Printed extends Reading {
  output: string;
}

async function runNode(args: readonly string[], settings: ProcessOptions): Promise<Printed | Gap> {
  const ran = await runProcess(process.execPath, ['--require', projectPath('bench/run/usage.cjs'), ...args], settings);
  return 'output' in ran ? { ...JSON.parse(ran.usage), wallSeconds: ran.wallSeconds, output: ran.output } : ran;
}

type Words = readonly (string | number)[];

/** The whole process, start-up included, with what it printed. */
export const commandWithOutput = (
  args: Words,
  settings: ProcessOptions,
  checkout = projectPath('.'),
): Promise<Printed | Gap> => runNode([resolve(checkout, CLI_IN_CHECKOUT), ...args.map(String)], settings);

export async function command(args: Words, settings: ProcessOptions, checkout?: string): Promise<Outcome> {
  const ran = await commandWithOutput(args, settings, checkout);
  if (!isReading(ran)) return ran;
  const { output: _, ...reading } = ran;
  return reading;
}

/** Runs a command that only makes the input of a case. */
export async function prepareWith(args: Words, env?: Record<string, string>): Promise<void> {
  const ran = await command(args, { cap: 60, env });
  if (!isReading(ran)) throw new Error(`aisbench ${args[0]}: ${JSON.stringify(ran)}`);
}

const leaveDistAlone: Plugin = {
  name: 'dist',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^(\.\.\/)+dist\// }, ({ resolveDir, path }) => ({
      path: pathToFileURL(resolve(resolveDir, path)).href,
      external: true,
    })),
};

/** The probes are compiled once, since a TypeScript loader would add its own time and memory to each. */
const probeScript = (): Promise<string> =>
  prepared('probe.mjs', (outfile) =>
    build({
      entryPoints: [projectPath('bench/probes/main.ts')],
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      plugins: [leaveDistAlone],
    }),
  );

/** Times one of the library's functions; the peak is the whole process's. */
export async function probe<Name extends keyof typeof PROBES>(
  name: Name,
  request: Parameters<(typeof PROBES)[Name]>[0],
  cap: number,
): Promise<Outcome> {
  const args = ['--single-threaded-gc', await probeScript(), name, JSON.stringify(request)];
  const ran = await runNode(args, { cap, env: options.quick ? { AISBENCH_BENCH_QUICK: '1' } : {} });
  return isReading(ran) ? { ...JSON.parse(lastLine(ran.output)), peakBytes: ran.peakBytes } : ran;
}
