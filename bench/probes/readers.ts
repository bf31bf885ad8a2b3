import { createReadStream } from 'node:fs';
import { finished } from 'node:stream/promises';
import { Random } from '../../dist/core/random.js';
import { type Finding, timed, warmUp } from './timing.js';

/** Each is loaded when it is used, so that it alone counts towards the peak. */
const READERS = {
  table: async () => (await import('../../dist/data/tables/load.js')).loadTable,
  traces: async () => (await import('../../dist/data/traces/read.js')).readTraces,
  model: async () => (await import('../../dist/training/model-file.js')).load,
  async stream() {
    const { openStream } = await import('../../dist/simulation/streams.js');
    return async (path: string) => {
      for await (const _ of (await openStream(path, new Random(1))).batches());
    };
  },
  /** Splits the cells, and neither converts nor keeps them. */
  async 'csv-parse'() {
    const { parse } = await import('csv-parse');
    return (path: string) => finished(createReadStream(path).pipe(parse()).resume());
  },
};

export type Reader = keyof typeof READERS;

/** `sample` is a small file of the same format. */
export async function readFile(request: { reader: Reader; path: string; sample: string }): Promise<Finding> {
  const read: (path: string) => Promise<unknown> = await READERS[request.reader]();
  const idleBytes = process.memoryUsage.rss();
  await warmUp(() => read(request.sample));
  return { seconds: (await timed(() => read(request.path))).seconds, idleBytes };
}
