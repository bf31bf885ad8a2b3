// Records datasets/traces: the system calls of GNU tar on small random folders, one run a line.
// Needs Linux, strace, tar and gzip. Run with: npx tsx scripts/datasets/record-traces.ts
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../../src/core/random.js';
import { readTraces } from '../../src/data/traces/read.js';

const RUNS = { self: 300, normal: 150, anomalous: 72 };
const OUTPUT = new URL('../../datasets/traces/', import.meta.url);
const ENVIRONMENT = { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' };

interface Job {
  operation: 'create' | 'extract' | 'list' | 'compare' | 'append' | 'update';
  options: string[];
}

const NORMAL_OPERATIONS: Job['operation'][] = [
  ...(['create', 'create', 'create', 'extract', 'extract', 'extract'] as const),
  ...(['list', 'compare', 'append', 'update'] as const),
];

/** Harmless things that no normal run does. The anomalous runs take them in turn. */
const STAGED: Job[] = [
  { operation: 'create', options: ['--checkpoint=1', '--checkpoint-action=exec=true'] },
  { operation: 'extract', options: ['--to-command=cat >> copy'] },
  { operation: 'create', options: ['--remove-files'] },
  { operation: 'create', options: ['--atime-preserve=replace'] },
  { operation: 'create', options: ['--verbose', '--index-file=names'] },
  { operation: 'create', options: ['--listed-incremental=inventory'] },
];

function growTree(folder: string, random: Random, depth = 0): void {
  mkdirSync(folder);
  for (let entry = 1 + random.integer(6); entry > 0; entry--) {
    const path = join(folder, `entry${entry}`);
    if (depth < 2 && random.chance(0.15)) growTree(path, random, depth + 1);
    else if (random.chance(0.1)) symlinkSync('entry0', path);
    else writeFileSync(`${path}${random.pick(['.txt', '.txt', '.log'])}`, 'x'.repeat(random.next() ** 3 * 30_000));
  }
}

function run(folder: string, command: string, args: string[]): void {
  const { status, stderr, error } = spawnSync(command, args, { cwd: folder, env: ENVIRONMENT, encoding: 'utf8' });
  if (status !== 0) throw error ?? new Error(`${command} ${args.join(' ')}: ${stderr}`);
}

/** Sets up the job's files in `folder` and returns tar's arguments, with everyday options drawn at random. */
function prepare({ operation, options }: Job, folder: string, random: Random): string[] {
  growTree(join(folder, 'tree'), random);
  const sometimes = (probability: number, ...args: string[]): string[] => (random.chance(probability) ? args : []);
  const archive = ['--file=archive', ...sometimes(['append', 'update'].includes(operation) ? 0 : 0.25, '--gzip')];
  const args = [`--${operation}`, ...archive, ...sometimes(0.3, '--verbose'), ...sometimes(0.2, '--numeric-owner')];
  if (operation === 'create') return [...args, ...sometimes(0.2, '--exclude=*.log'), ...options, 'tree'];
  run(folder, 'tar', ['--create', ...archive, 'tree']);
  if (operation === 'extract' && random.chance(0.7)) rmSync(join(folder, 'tree'), { recursive: true });
  if (operation !== 'append' && operation !== 'update') return [...args, ...options];
  growTree(join(folder, 'tree', 'new'), random, 2);
  return [...args, ...options, operation === 'append' ? 'tree/new' : 'tree'];
}

async function record(job: Job, random: Random): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'record-traces-'));
  try {
    run(folder, 'strace', ['-o', 'calls', 'tar', ...prepare(job, folder, random)]);
    const { symbols, traces } = await readTraces([join(folder, 'calls')]);
    return `${Array.from(traces[0], (call) => symbols[call]).join(' ')}\n`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

for (const [part, count] of Object.entries(RUNS)) {
  const lines: string[] = [];
  for (let index = 0; index < count; index++) {
    const random = new Random('tar-traces', part, index);
    const normal = { operation: random.pick(NORMAL_OPERATIONS), options: [] };
    lines.push(await record(part === 'anomalous' ? STAGED[index % STAGED.length] : normal, random));
  }
  writeFileSync(new URL(`${part}.txt`, OUTPUT), lines.join(''));
}
