import type { ModelDefinition, ModelKind } from '../core/definitions.js';

export type GivenParams = Record<string, unknown>;

/** What `defineClassifier` and its siblings return: a function that checks parameters and gives a model to fit. */
export interface Factory<Model extends { kind: ModelKind }, Given> {
  (params?: Given): Model;
  kind: Model['kind'];
  /** With the parameters that every model of its kind takes. */
  definition: ModelDefinition;
  /** @internal Makes the fitted model of a snapshot. A stream learner has none. */
  restore?(snapshot: never): unknown;
}
