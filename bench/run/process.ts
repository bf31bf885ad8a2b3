import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Gap } from '../case.js';

export interface ProcessOptions {
  /** Seconds by the clock, after which the process is killed. */
  cap: number;
  /** A file for standard input. */
  input?: string;
  env?: Record<string, string>;
}

export interface Finished {
  wallSeconds: number;
  output: string;
  errors: string;
  /** What it wrote to descriptor 3. */
  usage: string;
}

const STACK_FRAME = /^\s+at .*\n/gm;

const running = new Set<ChildProcess>();

/** A peer may be started through a wrapper, so each child leads a process group, which is ended as a whole. */
function end({ pid }: ChildProcess): void {
  if (pid !== undefined) process.kill(-pid, 'SIGKILL');
}

process.on('exit', () => running.forEach(end));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));

export async function runProcess(
  command: string,
  args: readonly string[],
  { cap, input, env }: ProcessOptions,
): Promise<Finished | Gap> {
  const stdin = input === undefined ? 'ignore' : openSync(input, 'r');
  const start = performance.now();
  const child = spawn(command, args, {
    stdio: [stdin, 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, ...env },
    detached: true,
  });
  if (stdin !== 'ignore') closeSync(stdin);
  running.add(child);
  const timer = setTimeout(end, 1000 * cap, child);
  const streams = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [status, signal] = await once(child, 'exit').catch(() => []);
  const wallSeconds = (performance.now() - start) / 1000;
  clearTimeout(timer);
  running.delete(child);
  const [output, errors, usage] = await streams;
  if (status === undefined) return { missing: `${command} does not run` };
  if (signal && wallSeconds >= cap) return { over: cap };
  if (status !== 0)
    return { failed: `${signal ?? `exit ${status}`}: ${errors.replace(STACK_FRAME, '').trim().slice(-600)}` };
  return { wallSeconds, output, errors, usage };
}

export function lastLine(lines: string): string {
  const trimmed = lines.trimEnd();
  return trimmed.slice(trimmed.lastIndexOf('\n') + 1);
}
