import { fileURLToPath } from 'node:url';
import { readTraces } from '../../src/data/traces/read.js';
import { Monitor } from '../../src/estimators/traces/monitor.js';
import { save } from '../../src/training/model-file.js';
import { scratchFile } from './cli.js';

export const tarTraces = (part) => fileURLToPath(new URL(`../../datasets/traces/${part}.txt`, import.meta.url));

/** Each trace of a set as its calls between spaces. */
export const spelledOut = ({ symbols, traces }) =>
  traces.map((trace) => Array.from(trace, (call) => symbols[call]).join(' '));

export const readText = async (text, known?) => spelledOut(await readTraces([scratchFile('trace', text)], known));

export async function saved(model) {
  const path = scratchFile('model.json', '');
  await save(model, path);
  return path;
}

/** Monitors each trace, given as names between spaces, as a process. */
export function replay(model, traces) {
  const alerts = [];
  const monitor = new Monitor(model, (alert) => alerts.push(alert));
  for (const [pid, trace] of traces.entries()) {
    for (const call of trace.split(' ')) monitor.call(pid, call);
    monitor.end(pid);
  }
  return { counts: monitor.counts, alertedProcesses: monitor.counts.alertedProcesses, alerts };
}
