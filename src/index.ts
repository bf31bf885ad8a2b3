export type { Simulation } from './core/simulation.js';
export type { MetricSummary, Result } from './core/study.js';
export { loadTable, type TableOptions } from './data/tables/load.js';
export { readTraces } from './data/traces/read.js';
export { type CrossValidateOptions, crossValidate } from './experiment/cross-validate.js';
export { type FittedModel, load, save } from './experiment/model-file.js';
export * from './models/index.js';
export { simulate } from './simulation/simulate.js';
export { type Optimisation, type OptimiseOptions, optimise } from './simulation/systems/optimise.js';
