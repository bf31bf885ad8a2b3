import { findModel } from '../models/registry.js';
import type { JobModel, ModelReference } from './job.js';

/** The model that a job names, with its parameters checked. */
export async function buildModel(reference: ModelReference): Promise<JobModel> {
  if (!reference.module) return findModel(reference.kinds, reference.name)(reference.params);
  const { loadUserModel } = await import('./user-model.js');
  return loadUserModel(reference.module.path, reference.kinds, reference.params);
}
