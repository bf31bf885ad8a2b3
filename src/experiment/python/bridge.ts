/** Synchronous calls to python/adapter.py. A process of the pool starts one Python, and another if that is lost. */
import { fileURLToPath } from 'node:url';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { packageUrl } from '../../core/package.js';

let thread: ReturnType<typeof startThread> | undefined;

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { port: port2, replied, adapter: fileURLToPath(packageUrl('python/adapter.py')) };
  new Worker(packageUrl('dist/cli/python-thread.js'), { workerData, transferList: [port2], execArgv: [] }).unref();
  return { port: port1, replied };
}

/** Throws what Python raised, or how it ended. */
export function askPython<Reply>(action: 'load' | 'create' | 'call', request: object, values?: Float64Array): Reply {
  thread ??= startThread();
  const data = values && new Uint8Array(values.slice().buffer);
  Atomics.store(thread.replied, 0, 0);
  thread.port.postMessage({ request: { action, ...request }, data }, data ? [data.buffer] : []);
  while (Atomics.load(thread.replied, 0) === 0) Atomics.wait(thread.replied, 0, 0);
  const reply = JSON.parse(receiveMessageOnPort(thread.port)?.message);
  if (reply.error !== undefined) throw new Error(reply.error);
  return reply;
}
