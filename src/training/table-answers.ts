/** A table model's answers for batches of rows, worked out in this process and, once that proves slow, in the pool. */
import { availableParallelism, freemem } from 'node:os';
import type { Firing } from '../core/definitions.js';
import { type Features, UNSEEN_CATEGORY } from '../core/table.js';
import type { Batch } from '../data/tables/load.js';
import type { FittedClassifier } from '../estimators/fitted-classifier.js';
import type { ColumnReason, UnseenText } from '../estimators/reasons.js';
import type { FittedTableDetector } from '../estimators/table-detector.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import type { PredictOptions } from './trainer.js';

export type TableModel = FittedClassifier | FittedTableDetector;

/** A batch as plain data. */
export interface Question {
  values: Float64Array;
  /** The text of each unseen category, by its place in `values`. Given only if the rows are to be explained. */
  texts?: Map<number, string>;
}

export interface Answers extends Classified {
  reasons?: ColumnReason[][];
  firings?: Firing[][];
}

export type AnsweredBatch = Batch & Answers;

/** What a process of the pool restores the model from. */
export interface SharedModel {
  snapshot: TableModel['snapshot'];
  allowModel?: string;
}

/** Starting a process takes about a third of this many milliseconds, so a shorter job stays in this one. */
const POOL_AFTER = 1000;

export function answerQuestion(model: TableModel, { values, texts }: Question): Answers {
  const { columns } = model;
  const features: Features = { columns, rows: values.length / columns.length, values };
  const scores = model.scoreFeatures(features);
  const answers = model.kind === 'classifier' ? model.classify(features, scores) : model.detect(features, scores);
  if (!texts) return answers;
  const textOf: UnseenText = (row, column) => texts.get(row * columns.length + column) ?? '';
  return {
    ...answers,
    reasons: model.reasonsForFeatures(features, textOf, scores),
    firings: model.hasFirings ? model.firingsOf(features) : undefined,
  };
}

function questionOf({ features: { columns, values }, textOf }: Batch, explain = false): Question {
  if (!explain) return { values };
  const texts = new Map<number, string>();
  for (let at = values.indexOf(UNSEEN_CATEGORY); at >= 0; at = values.indexOf(UNSEEN_CATEGORY, at + 1)) {
    const column = at % columns.length;
    if (columns[column].type === 'nominal') texts.set(at, textOf(Math.floor(at / columns.length), column));
  }
  return { values, texts };
}

/** The batches with their answers, in order. Each process holds one batch at a time. */
export async function* answerBatches(
  model: TableModel,
  batches: AsyncGenerator<Batch>,
  { explain, jobs = availableParallelism(), allowModel }: Pick<PredictOptions, 'explain' | 'jobs' | 'allowModel'>,
): AsyncGenerator<AnsweredBatch> {
  const started = performance.now();
  let answering = 0;
  for await (const batch of batches) {
    const processes = answering < POOL_AFTER ? 1 : countProcesses(answering, performance.now() - started, jobs);
    if (processes > 1) {
      const { ProcessPool } = await import('../experiment/executors/pool/pool.js');
      const pool = new ProcessPool();
      const data: SharedModel = { snapshot: model.snapshot, allowModel };
      const ask = async (one: Batch) => ({
        ...one,
        ...(await pool.run<Answers>({ work: 'predict', input: questionOf(one, explain), data })),
      });
      try {
        return yield* mapInOrder(batch, batches, processes, ask);
      } finally {
        await pool.close();
      }
    }
    const before = performance.now();
    const answers = answerQuestion(model, questionOf(batch, explain));
    answering += performance.now() - before;
    yield { ...batch, ...answers };
  }
}

/** No more processes than fit in memory, or than this one can supply with batches while it reads and prints. */
function countProcesses(answering: number, elapsed: number, jobs: number): number {
  const supplied = Math.ceil((2 * answering) / (elapsed - answering));
  return Math.min(jobs, supplied, Math.floor(freemem() / process.memoryUsage.rss()));
}

/**
 * Works on up to `limit` items at once. A result does not wait for more input, which a pipe may be slow to give, and if
 * reading fails, the results before that point still come.
 */
export async function* mapInOrder<Item, Result>(
  first: Item,
  rest: AsyncIterator<Item>,
  limit: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const settled = <Mark>(promise: Promise<unknown>, mark: Mark) => Promise.allSettled([promise]).then(() => mark);
  const running: { result: Promise<Result>; isDone: Promise<true> }[] = [];
  const takeOldest = () => running.splice(0, 1)[0].result;
  for (let next: IteratorResult<Item> = { value: first }; !next.done; ) {
    const finished = running.length === limit ? [await takeOldest()] : [];
    const result = work(next.value);
    running.push({ result, isDone: settled(result, true) });
    yield* finished;
    const reading = rest.next();
    const isRead = settled(reading, false);
    while (running.length > 0 && (await Promise.race([isRead, running[0].isDone]))) yield await takeOldest();
    const isOver = await reading.then(({ done }) => done).catch(() => true);
    if (isOver) while (running.length > 0) yield await takeOldest();
    next = await reading;
  }
}
