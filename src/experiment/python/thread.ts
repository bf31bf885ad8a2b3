/** The thread that owns a Python process. `fit` is synchronous, so the main thread sleeps while this one waits on pipes. */
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { type MessagePort, workerData } from 'node:worker_threads';

const { port, replied, adapter } = workerData as { port: MessagePort; replied: Int32Array; adapter: string };

/** The numeric libraries read these as they load. LOKY_MAX_CPU_COUNT is joblib's. */
const THREAD_LIMITS = ['OMP', 'OPENBLAS', 'MKL', 'NUMBA', 'NUMEXPR']
  .map((library) => `${library}_NUM_THREADS`)
  .concat('VECLIB_MAXIMUM_THREADS', 'LOKY_MAX_CPU_COUNT');

let python: ReturnType<typeof start> | undefined;
let isAsked = false;

function reply(line: string): void {
  if (!isAsked) return;
  isAsked = false;
  port.postMessage(line);
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
}

function start() {
  const command = process.env.AISBENCH_PYTHON || (process.platform === 'win32' ? 'python' : 'python3');
  const env = { ...process.env, ...Object.fromEntries(THREAD_LIMITS.map((name) => [name, '1'])), PYTHONHASHSEED: '0' };
  const child = spawn(command, ['-u', adapter], { env, stdio: ['pipe', 'pipe', 2] });
  const lose = (error: string) => {
    if (python !== child.stdin) return;
    python = undefined;
    reply(JSON.stringify({ error }));
  };
  child.on('error', ({ code }: NodeJS.ErrnoException) =>
    lose(`The interpreter ${command} does not start (${code}). Set AISBENCH_PYTHON to the path of a Python 3.`),
  );
  child.on('exit', (code, signal) =>
    lose(`${command} ${signal ? `was ended by ${signal}` : `exited with code ${code}`}.`),
  );
  // A wrapper script may print before the adapter starts.
  createInterface(child.stdout as NodeJS.ReadableStream).on('line', (line) => line.startsWith('{"') && reply(line));
  // The pipe breaks only when the process ends.
  return child.stdin?.on('error', () => {});
}

port.on('message', ({ request, data }: { request: object; data?: Uint8Array }) => {
  isAsked = true;
  python ??= start();
  python?.write(`${JSON.stringify({ ...request, bytes: data?.length })}\n`);
  if (data) python?.write(data);
});
