import { UserError } from '../core/errors.js';
import type { DatasetSummary, Study } from '../core/study.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import type { SplitRecipe } from '../evaluation/protocols.js';
import type { DatasetSpec } from '../tasks/spec.js';
import type { Dataset, Job, JobResult, ModelEntry } from '../tasks/task.js';
import { labelsInEffect } from './labels.js';
import { bestFirst, resultOf } from './result.js';
import type { Comparison } from './spec.js';
import { checksumOfData } from './store.js';
import { tuningCautions } from './tuning-caution.js';

/** A model's predictions on each split, with undefined where its job failed. */
export interface Answered {
  label: string;
  answers: JobResult['answers'][];
}

/** One data set with the models that are compared on it. It lists their jobs, and scores what those return. */
export class Benchmark {
  readonly summary: DatasetSummary;
  readonly splits: SplitRecipe[];
  readonly valueCount: number;
  readonly rankings: string[];
  /** What its files are called, without an extension, and which of them an output folder gets. */
  readonly fileName: string;
  /** The name of the tested file, if other files supply the training rows. */
  readonly testedName: string | undefined;
  readonly files: NonNullable<DatasetSummary['files']>;
  /** The data, while it is in memory. */
  held: Dataset | undefined;
  /** Whether `finish` gives the answers too. */
  keepsAnswers = false;
  private readonly pending = new Map<ModelEntry, Map<SplitRecipe, JobResult>>();
  private readonly scored: (ReturnType<typeof resultOf> & Pick<Answered, 'answers'>)[] = [];

  constructor(
    dataset: Dataset,
    private readonly reread: () => Promise<Dataset>,
    readonly models: ModelEntry[],
    readonly measures: AnyMeasure[],
    /** The parts of the experiment that it comes from. */
    readonly origin: { comparison: Comparison; spec: DatasetSpec },
  ) {
    const { summary, data, truth } = dataset;
    this.held = dataset;
    this.summary = { ...summary, checksum: checksumOfData(data) };
    this.splits = dataset.splits;
    this.valueCount = dataset.valueCount;
    this.rankings = dataset.rankings;
    this.fileName = fileNameOf(summary.name);
    this.testedName = truth?.parts?.at(-1)?.name;
    this.files = {
      ...(truth && { predictions: `predictions/${this.fileName}.csv` }),
      ...(truth?.splitOf && { splits: `splits/${this.fileName}.csv` }),
    };
  }

  get jobCount(): number {
    return this.models.filter(({ imported }) => !imported).length * this.splits.length;
  }

  /** The data, read again if it is not in memory. */
  async open(): Promise<Dataset> {
    const dataset = this.held ?? (await this.reread());
    if (checksumOfData(dataset.data) !== this.summary.checksum)
      throw new UserError(`${this.summary.name} changed while the study ran.`);
    return dataset;
  }

  /** Holds the data until `finish`, and lists the jobs. With `mapsCells`, each model's first job draws its cells. */
  async start(seed: number, mapsCells: boolean): Promise<Job[]> {
    this.held = await this.open();
    const [{ data }, { importanceBy }] = [this.held, this.summary];
    return this.models.flatMap((model) => {
      for (const [at, answers] of model.imported?.entries() ?? [])
        this.record({ model, split: this.splits[at] }, { answers, seconds: { fit: 0, predict: 0 } });
      if (model.imported) return [];
      return this.splits.map((split, at) => ({
        data,
        model,
        split,
        seed,
        mapsCells: mapsCells && at === 0,
        importanceBy,
      }));
    });
  }

  /** A model is scored as soon as all its jobs are in, so that their answers need not be held. */
  record({ model, split }: Pick<Job, 'model' | 'split'>, result: JobResult): void {
    const own = this.pending.get(model) ?? new Map<SplitRecipe, JobResult>();
    this.pending.set(model, own.set(split, result));
    if (own.size < this.splits.length) return;
    this.pending.delete(model);
    const jobs = this.splits.map((one) => own.get(one) as JobResult);
    this.scored[this.models.indexOf(model)] = {
      ...resultOf(this.summary.name, this.held as Dataset, model, this.measures, jobs),
      answers: this.keepsAnswers ? jobs.map(({ answers }) => answers) : [],
    };
  }

  /** Call this once every job is recorded. It releases the data. */
  finish(): { summary: DatasetSummary; results: Study['results']; dataset: Dataset; answered: Answered[] } {
    const [{ summary }, scored, dataset] = [this, this.scored.splice(0), this.held as Dataset];
    this.held = undefined;
    const labels = labelsInEffect(
      this.models,
      scored.map(({ idle }) => idle),
    );
    const results = scored.map(({ result }, at) =>
      labels[at] === result.label ? result : { ...result, label: labels[at], labelAcross: result.label },
    );
    const onTuning = tuningCautions(results.filter((_, at) => this.models[at].isTunable));
    return {
      summary: {
        ...summary,
        notes: [...new Set([...summary.notes, ...scored.flatMap(({ notes }) => notes)])],
        ...(onTuning.length > 0 && { cautions: [...(summary.cautions ?? []), ...onTuning] }),
      },
      results: results.sort(bestFirst(summary.rankBy)),
      dataset,
      answered: scored.map(({ answers }, at) => ({ label: labels[at], answers })),
    };
  }
}

/** A data set's name, made safe for use as a file name. */
export function fileNameOf(name: string): string {
  const safe = name.replaceAll(' → ', '-to-').replace(/[^\p{L}\p{N}._-]+/gu, '-');
  return (
    [...safe]
      .slice(-60)
      .join('')
      .replace(/^[.-]+|[.-]+$/g, '') || 'data'
  );
}

/** A batch may hold this many values, or twice its largest data set. */
const BATCH_VALUES = 1_000_000;

/** A study holds one batch of data sets in memory at a time. Small ones share a batch, to keep every core busy. */
export function batchesOf(benchmarks: readonly Benchmark[]): Benchmark[][] {
  const batches: Benchmark[][] = [];
  let [total, largest] = [Infinity, 0];
  for (const benchmark of benchmarks) {
    const { valueCount } = benchmark;
    [total, largest] = [total + valueCount, Math.max(largest, valueCount)];
    if (total > Math.max(BATCH_VALUES, 2 * largest)) {
      batches.push([]);
      [total, largest] = [valueCount, valueCount];
    }
    batches[batches.length - 1].push(benchmark);
  }
  return batches;
}
