/**
 * The process pool, for a study's jobs and for a shared fit. Threads would start a little sooner, but ending one can
 * abort Node 20, and each needs 10 GB of address space for WebAssembly.
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { messageOf, ProcessError, UserError } from '../../../core/errors.js';
import { packageUrl } from '../../../core/package.js';
import { encode, type Message, messagesFrom, PIPE } from './protocol.js';

export interface Call {
  /** One of the functions that src/cli/pool-process.ts lists. It is called with `input` and `data`. */
  work: string;
  input: unknown;
  /** Sent only to a process whose previous call had other data. */
  data: object;
  /** In seconds. */
  timeLimit?: number;
  /** Receives what the process sends before its result. `reply` is the same function throughout a call. */
  onMessage?(message: Message, reply: (bytes: Uint8Array[]) => void): void;
}

/** Starts a process whenever none is idle, so the caller decides how many calls run at once. */
export class ProcessPool {
  /** The longest that a call has taken, in milliseconds. */
  slowestCall = 0;
  private readonly all = new Set<PoolProcess>();
  private readonly idle: PoolProcess[] = [];

  /** Rejects with what the work threw, or with a ProcessError. */
  async run<Value>(call: Call): Promise<Value> {
    const waiting = this.idle.pop();
    const child = waiting?.isUsable ? waiting : new PoolProcess();
    this.all.add(child.keepParentAlive(true));
    const started = performance.now();
    try {
      return (await child.run(call)) as Value;
    } finally {
      this.slowestCall = Math.max(this.slowestCall, performance.now() - started);
      if (child.isUsable) this.idle.push(child.keepParentAlive(false));
      else await child.end().then(() => this.all.delete(child));
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((child) => child.end()));
  }
}

class PoolProcess {
  isUsable = true;
  // `fork` passes on Node's options, and insists on its own channel. What a model prints goes to standard error.
  private readonly child = fork(fileURLToPath(packageUrl('dist/cli/pool-process.js')), [String(process.pid)], {
    stdio: ['ignore', 2, 2, 'pipe', 'ipc'],
  });
  // The pipe breaks only when the process ends, which `ended` reports.
  private readonly pipe = (this.child.stdio[PIPE] as Socket).on('error', () => {});
  private readonly messages = messagesFrom(this.pipe);
  private readonly ended = once(this.child, 'exit')
    .then(
      ([code, signal]) =>
        signal ? `was ended by ${signal}, as happens when memory runs out.` : `exited with code ${code}.`,
      (error) => `could not start: ${messageOf(error)}`,
    )
    .finally(() => {
      this.isUsable = false;
      this.pipe.destroy();
    });
  private ready: Promise<Message> | undefined;
  private data: object | undefined;

  async run({ work, input, data, timeLimit, onMessage }: Call): Promise<unknown> {
    this.ready ??= this.receive();
    await this.ready;
    // The old table can then be freed while the new one is read.
    if (data !== this.data) for (const one of [undefined, data]) this.write(encode({ type: 'data', data: one }));
    this.data = data;
    this.write(encode({ type: 'call', work, input }));
    let isLate = false;
    const stop = () => {
      isLate = true;
      void this.end();
    };
    const timer = timeLimit === undefined ? undefined : setTimeout(stop, 1000 * timeLimit);
    try {
      for (;;) {
        const message = await this.receive();
        if (message.type === 'done') return message.value;
        if (message.type === 'failed') throw new (message.isUserError ? UserError : Error)(message.message);
        if (message.type === 'retire') this.isUsable = false;
        else onMessage?.(message, this.write);
      }
    } catch (error) {
      throw isLate ? new ProcessError(`Stopped at the time limit of ${timeLimit} s.`) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** An idle process must not keep a finished program from exiting. It ends when its pipe closes. */
  keepParentAlive(keeps: boolean): this {
    for (const handle of [this.child, this.child.channel, this.pipe]) handle?.[keeps ? 'ref' : 'unref']();
    return this;
  }

  async end(): Promise<void> {
    this.isUsable = false;
    this.keepParentAlive(true).child.kill('SIGKILL');
    await this.ended;
  }

  private readonly write = (parts: Uint8Array[]): void => {
    for (const bytes of parts) this.pipe.write(bytes);
  };

  private async receive(): Promise<Message> {
    const next = await this.messages.next().catch(() => undefined);
    if (next?.value) return next.value;
    throw new ProcessError(`A child process ${await this.ended}`);
  }
}
