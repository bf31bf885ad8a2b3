/**
 * One fit on several cores. Every process runs the same deterministic fit. At each call of `inPieces`, it computes the
 * pieces that it is assigned and receives the rest (an all-gather), so the model is the same as on one core.
 */

import { availableParallelism, freemem } from 'node:os';
import type { Sharing } from '../core/pieces.js';
import { randomOfSplit } from '../core/random.js';
import { type Call, ProcessPool } from '../experiment/executors/pool/pool.js';
import { encode, receive, send } from '../experiment/executors/pool/protocol.js';
import { buildModel } from '../experiment/job.js';
import type { JobData, ModelEntry } from '../tasks/task.js';
import { trainerOf } from './trainers.js';

export interface FitRequest {
  entry: ModelEntry;
  seed: number;
}

/** Below this many values, starting processes costs more than it saves. */
const LARGE_TABLE = 150_000;
/** The estimated memory of one process, which holds the table and the fit's working copies. */
const PROCESS_BYTES = 400e6;
const BYTES_PER_VALUE = 80;

/** How many processes a fit on this data is worth. */
export function countProcesses({ size = 0 }: JobData, jobs = availableParallelism()): number {
  return size < LARGE_TABLE ? 1 : Math.min(jobs, Math.floor(freemem() / (PROCESS_BYTES + BYTES_PER_VALUE * size)));
}

/** One call of `inPieces`. Finished pieces are kept for the processes that have not reached it yet. */
interface Round {
  count: number;
  assigned: number;
  arrived: ((bytes: Uint8Array[]) => void)[];
  finished: Uint8Array[][];
}

/** The parent's side. Gives the fitted model's snapshot. */
export async function fitTogether(processes: number, data: JobData, request: FitRequest): Promise<unknown> {
  const rounds: Round[] = [];
  const coordinate = (): Call['onMessage'] => {
    let at = -1;
    return (message, reply) => {
      if (message.type === 'reached') {
        rounds[++at] ??= { count: message.count, assigned: 0, arrived: [], finished: [] };
        if (rounds[at].count !== message.count) throw new Error('The fit is not the same in every process.');
        rounds[at].arrived.push(reply);
        rounds[at].finished.forEach(reply);
      } else {
        const pieces = encode(message);
        for (const other of rounds[at].arrived) if (other !== reply) other(pieces);
        rounds[at].finished.push(pieces);
      }
      const round = rounds[at];
      if (round.arrived.length === processes) round.finished = [];
      // Guided self-scheduling: long runs save messages, and short ones at the end let the processes finish together.
      const length = Math.ceil((round.count - round.assigned) / (2 * processes));
      if (length > 0) reply(encode({ type: 'compute', start: round.assigned, length }));
      round.assigned += length;
    };
  };
  const pool = new ProcessPool();
  const fit = () => pool.run({ work: 'fit', input: request, data, onMessage: coordinate() });
  return Promise.race(Array.from({ length: processes }, fit)).finally(() => pool.close());
}

/** A child's side. */
export async function fitShare({ entry, seed }: FitRequest, data: JobData): Promise<unknown> {
  const [trainer, model] = [await trainerOf(data.kind), await buildModel(entry, data.kind)];
  const sharing: Sharing = { isBusy: false, gather: gatherPieces };
  return trainer.fit(data, model, randomOfSplit(seed), sharing).snapshot;
}

function gatherPieces<Piece>(count: number, compute: (index: number) => Piece): Piece[] {
  const pieces = new Array<Piece>(count);
  send({ type: 'reached', count });
  for (let missing = count; missing > 0; ) {
    let message = receive();
    if (message.type === 'compute') {
      const { start, length } = message;
      message = { type: 'pieces', start, pieces: Array.from({ length }, (_, at) => compute(start + at)) };
      send(message);
    }
    if (message.type !== 'pieces') throw new Error(`A shared fit was sent "${message.type}".`);
    for (const [at, piece] of message.pieces.entries()) pieces[message.start + at] = piece as Piece;
    missing -= message.pieces.length;
  }
  return pieces;
}
