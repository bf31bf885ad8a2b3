/** Runs a command in this process, which saves starting Node. Tests of pipes, signals and modules spawn it: see cli.ts. */
import { vi } from 'vitest';
import { runCommand } from '../../src/cli/program.js';

async function capture(args, cwd) {
  const streams = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  const before = process.cwd();
  try {
    process.chdir(cwd ?? before);
    await runCommand(args);
    const [stdout, stderr] = streams.map(({ mock }) => mock.calls.map(([text]) => text).join(''));
    return { status: process.exitCode ?? 0, stdout, stderr };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    for (const stream of streams) stream.mockRestore();
  }
}

let last = Promise.resolve();

/** Commands take turns, since they share the standard streams. */
export function command(args, { cwd } = {}) {
  const result = last.then(() => capture(args, cwd));
  last = result.catch(() => {});
  return result;
}

export async function commandJson(args, options) {
  const { status, stdout, stderr } = await command([...args, '--format', 'json'], options);
  if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
  return JSON.parse(stdout);
}
