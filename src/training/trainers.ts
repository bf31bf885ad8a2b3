import type { ModelKind } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import type { Trainer } from './trainer.js';

/** Each is loaded when it is needed, which keeps a small run quick. */
const TRAINERS: Partial<Record<ModelKind, () => Promise<Trainer>>> = {
  classifier: async () => (await import('./tables.js')).classifierTrainer,
  'table-detector': async () => (await import('./tables.js')).detectorTrainer,
  'trace-detector': async () => (await import('./traces.js')).traceTrainer,
};

export const TRAINABLE = Object.keys(TRAINERS) as ModelKind[];

export async function trainerOf(kind: ModelKind): Promise<Trainer> {
  const load = TRAINERS[kind];
  if (!load) throw new UserError(`A ${kind} cannot be trained apart from its data.`);
  return load();
}
