import type { ModelKind } from '../core/definitions.js';
import { messageOf } from '../core/errors.js';
import { findModel } from '../models/registry.js';
import { taskOf } from '../tasks/registry.js';
import type { Job, JobResult, Model, ModelEntry } from '../tasks/task.js';

/** The model that a job names, for the task of that `kind`, with its parameters checked. */
export async function buildModel(entry: ModelEntry, kind: ModelKind, moduleQuery?: string): Promise<Model> {
  const { python, measure } = entry;
  if (python) return (await (await import('./python/model.js')).buildPythonModel({ ...entry, python }, kind)).model;
  if (measure) await (await import('./user-module.js')).loadMeasures(measure.path);
  const task = await taskOf(kind);
  if (entry.module ?? entry.live) return (await import('./user-model.js')).buildUserModel(entry, task, moduleQuery);
  return findModel(task.modelKinds, entry.name)(entry.given);
}

export async function runJob(job: Job): Promise<JobResult> {
  if (job.model.python) return (await import('./python/model.js')).runPythonJob(job, job.model.python);
  const task = await taskOf(job.data.kind);
  const run = async (moduleQuery?: string) => task.run(job, await buildModel(job.model, job.data.kind, moduleQuery));
  return job.model.module ? (await import('./fresh-modules.js')).withFreshModules(run) : run();
}

export const failedJob = (error: unknown): JobResult => ({ error: messageOf(error), seconds: { fit: 0, predict: 0 } });
