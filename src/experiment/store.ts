import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isUserError } from '../core/errors.js';
import { packageUrl } from '../core/package.js';
import { JOB_FORMAT } from '../storage/formats.js';
import { checksumOf, pack, sha256, unpack } from '../storage/stored.js';
import { writeWhole } from '../storage/write-whole.js';
import type { Job, JobData, JobResult } from '../tasks/task.js';

/** A hash of the package's code, made by the build. */
export function buildId(): string {
  return readFileSync(packageUrl('dist/build-id.txt'), 'utf8');
}

const checksums = new WeakMap<JobData, string>();

export function checksumOfData(data: JobData): string {
  const checksum = checksums.get(data) ?? checksumOf({ ...data, path: undefined });
  checksums.set(data, checksum);
  return checksum;
}

/**
 * One file for each finished job, named by a hash of all that decides its predictions. A file appears whole or not at
 * all, and two runs that write the same file write the same predictions, so no lock is needed.
 */
export class ResultStore {
  private readonly folder: string;
  private readonly build = buildId();

  constructor(outputFolder: string) {
    this.folder = join(outputFolder, 'store', 'jobs');
    mkdirSync(this.folder, { recursive: true });
  }

  /** A file that a power cut left incomplete counts as missing. */
  read(job: Job): JobResult | undefined {
    const path = this.pathOf(job);
    if (job.model.live || !existsSync(path)) return undefined;
    try {
      return unpack(JOB_FORMAT, readFileSync(path, 'utf8'), path) as JobResult;
    } catch (error) {
      if (isUserError(error)) return undefined;
      throw error;
    }
  }

  /** The code of a model that a program hands over has no hash, so its jobs are not kept. */
  write(job: Job, result: JobResult): void {
    if (!job.model.live) writeWhole(this.pathOf(job), pack(JOB_FORMAT, result));
  }

  private pathOf({ data, model: { name, module, python, measure, params }, split, seed, importanceBy }: Job): string {
    const inputs = [
      checksumOfData(data),
      python ? [python.hash, python.versions] : (module?.hash ?? name),
      params,
      split,
      seed,
      importanceBy,
      this.build,
      ...(measure ? [measure.hash] : []),
    ];
    return join(this.folder, `${sha256(JSON.stringify(inputs))}.json`);
  }
}
