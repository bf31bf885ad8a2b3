/** The child's side of the process pool. */
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { isUserError, messageOf } from '../../../core/errors.js';
import { type Message, receive, send } from './protocol.js';

/** What a process can be asked to do. Its input, data and result are plain data. */
export type Work = (input: never, data: never) => unknown;

const failure = (error: unknown): Message => ({
  type: 'failed',
  message: messageOf(error),
  isUserError: isUserError(error),
});

/** Answers calls, one at a time, until the process is killed or its parent is gone. */
export function serve(works: Record<string, Work>): void {
  watchParent(Number(process.argv[2]));
  process.on('uncaughtException', (error) => {
    send({ type: 'retire' });
    send(failure(error));
  });
  answerCalls(works).catch(() => process.exit(1));
}

async function answerCalls(works: Record<string, Work>): Promise<void> {
  let data: unknown;
  for (send({ type: 'ready' }); ; ) {
    const message = receive();
    if (message.type === 'data') data = message.data;
    if (message.type !== 'call') continue;
    try {
      const value = await works[message.work](message.input as never, data as never);
      // A stray rejection surfaces now, and fails this call instead of the next.
      await setImmediate();
      send({ type: 'done', value });
    } catch (error) {
      send(failure(error));
    }
  }
}

/** A busy process would not notice that its parent was killed, so a thread checks. */
function watchParent(parent: number): void {
  const code = `setInterval(() => process.ppid === ${parent} || process.kill(process.pid, 'SIGKILL'), 250)`;
  new Worker(code, { eval: true, execArgv: [] }).unref();
}
