/** The program of every process in the pool, and the work that it can be given. */

import { serve } from '../experiment/executors/pool/serve.js';
import { runJob } from '../experiment/job.js';
import type { PythonEntry } from '../experiment/python/model.js';
import type { Job, JobData } from '../tasks/task.js';
import type { FitRequest } from '../training/shared-fit.js';
import type { Question, SharedModel } from '../training/table-answers.js';

serve({
  job: (job: Omit<Job, 'data'>, data: JobData) => runJob({ ...job, data }),
  fit: async (request: FitRequest, data: JobData) =>
    (await import('../training/shared-fit.js')).fitShare(request, data),
  predict: async (question: Question, model: SharedModel) =>
    (await import('../training/shared-prediction.js')).answerShare(question, model),
  checkPython: async (entry: PythonEntry, data: JobData) =>
    (await import('../experiment/python/model.js')).checkPythonModel(entry, data),
});
