import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { CLI } from './cli.js';

/** Starts a program that is killed when the test ends. */
export function start(command, args, options = {}) {
  const child = spawn(command, args, options);
  const running = {
    child,
    stdout: '',
    stderr: '',
    exited: new Promise((done) => child.on('close', (code, signal) => done(code ?? signal))),
  };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => {
      running[stream] += text;
    });
  }
  onTestFinished(() => child.kill('SIGKILL'));
  return running;
}

export const startAisbench = (args, options = {}) => start(process.execPath, [CLI, ...args], options);

/** A run's results without what may differ between equal runs. */
export const withoutTimes = ({ results }) => results.map(({ seconds: _, ...result }) => result);
