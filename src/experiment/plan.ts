import { existsSync, statSync } from 'node:fs';
import { sum } from '../core/arrays.js';
import { isUserError, UnsuitableData, UserError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { type KeyPath, underKey } from '../core/key-path.js';
import { checkLimit } from '../core/limits.js';
import type { MeasureDescription, Study } from '../core/study.js';
import { expandGroup, type Group } from '../data/catalog/groups.js';
import type { AnyMeasure } from '../evaluation/measures/measure.js';
import { PROTOCOL_PARAMS } from '../evaluation/protocols.js';
import { loadDataset, strayProtocolKey } from '../tasks/registry.js';
import { type DatasetSpec, nameOfSpec, type PassOver, type ProtocolSpec } from '../tasks/spec.js';
import { Benchmark, batchesOf, fileNameOf } from './benchmark.js';
import { ProcessPool } from './executors/pool/pool.js';
import { shortenLabels } from './labels.js';
import { chooseMeasures, rankAlike, readMetrics } from './plan-measures.js';
import { planModels } from './plan-models.js';
import { asModelSpec, type Comparison, type Experiment, holdsPredictions } from './spec.js';

/** An experiment with its data and its models checked. */
export interface Plan extends Required<Pick<Study, 'measures' | 'passedOver'>> {
  experiment: Experiment;
  benchmarks: Benchmark[];
  /** What each catalog group or OpenML suite stood for. */
  groups: Record<string, Group>;
  /** Checks Python models and then runs the jobs, so that Python's slow imports are not repeated. */
  pool: ProcessPool;
}

/**
 * Reads every data set and checks every model, so that nothing starts unless all of it can. `note` is told of
 * downloads. `known` are groups whose members are settled, as in a study that is run again.
 */
export async function planExperiment(
  experiment: Experiment,
  note?: (text: string) => void,
  known: Plan['groups'] = {},
): Promise<Plan> {
  const plan: Plan = {
    experiment,
    benchmarks: [],
    groups: { ...known },
    pool: new ProcessPool(),
    measures: [],
    passedOver: [],
  };
  try {
    for (const [index, comparison] of experiment.comparisons.entries())
      await underKey(['comparisons', index], () => planComparison(comparison, plan, note));
  } catch (error) {
    await plan.pool.close();
    throw error;
  }
  for (const comparable of groupBy(plan.benchmarks, ({ summary }) => summary.task).values()) {
    rankAlike(comparable);
    shortenLabels(comparable);
  }
  return plan;
}

/** Adds a benchmark to the plan for each of a comparison's data sets. */
async function planComparison(comparison: Comparison, plan: Plan, note?: (text: string) => void): Promise<void> {
  const { task = 'classification', protocol = {}, models = [] } = comparison;
  const asked = await underKey(['metrics'], () => readMetrics(comparison.metrics));
  plan.measures.push(...asked.own.map(describe));
  const passOver: PassOver = (name, reason) => void plan.passedOver.push({ name, reason });
  const entries = await listEntries(comparison, plan, passOver, note);
  const stray = strayProtocolKey(task, protocol);
  if (stray) await refuse(['protocol', stray], `${stray} does not apply to a ${task} task.`);
  let specs = [...entries.keys()];
  if (protocol.across !== undefined) {
    const { pairTables } = await import('../tasks/tables/across.js');
    specs = await underKey(['datasets'], () => pairTables(specs, protocol.across, passOver));
  }
  const [start, refusals] = [plan.benchmarks.length, [] as Error[]];
  for (const spec of specs) {
    const { index, isMember } = entries.get(spec.paired?.specs.at(-1) ?? spec) as Origin;
    const read = () => loadDataset(task, spec, protocol, plan.experiment.seed ?? 1);
    const open = async () => {
      const dataset = await underKey(['datasets', index], read);
      return { ...dataset, ...(await underKey(['metrics'], () => chooseMeasures(dataset, asked, isMember))) };
    };
    const dataset = await open().catch((error: unknown) => {
      if (!isUserError(error) || !(isMember || error instanceof UnsuitableData)) throw error;
      refusals.push(error);
      passOver(nameOfSpec(spec), error.message);
    });
    if (!dataset) continue;
    const { summary, importance, measures, truth } = dataset;
    const planned = await planModels(dataset, comparison, plan.pool, asked);
    if (comparison.importance && 'objection' in importance)
      await refuse(['importance'], `Importance cannot be measured on ${summary.name}: ${importance.objection}.`);
    if (comparison.importance) summary.importanceBy = summary.rankBy;
    summary.askedProtocol = protocolKey(protocol);
    if (truth?.focus !== undefined) summary.positive = truth.classes[truth.focus];
    summary.name = nameApart(summary.name, plan.benchmarks);
    const benchmark = new Benchmark(dataset, read, planned, measures, { comparison, spec });
    plan.benchmarks.push(benchmark);
    // Only the first batch stays in memory. The others are read again when their turn comes.
    if (batchesOf(plan.benchmarks).length > 1 && canReadAgain(spec)) benchmark.held = undefined;
    checkLimit('jobs', countJobs(plan), 'jobs');
  }
  const benchmarks = plan.benchmarks.slice(start);
  if (benchmarks.length === 0) throw refusals[0];
  for (const [index, spec] of models.map(asModelSpec).entries()) {
    if (holdsPredictions(spec))
      await underKey(['models', index], async () => (await import('./imported.js')).addImported(spec, benchmarks));
  }
  const bare = benchmarks.find(({ models }) => models.length === 0);
  if (bare) throw new UserError(`No model is given for ${bare.summary.name}.`);
}

const refuse = (keys: KeyPath, message: string) => underKey(keys, () => Promise.reject(new UserError(message)));

const describe = ({ compute: _, needs: __, ...description }: AnyMeasure): MeasureDescription => description;

/** Where in a comparison's list a data set comes from, and whether as a member of a group. */
interface Origin {
  index: number;
  isMember: boolean;
}

async function listEntries(
  { datasets }: Comparison,
  { groups }: Plan,
  passOver: PassOver,
  note?: (text: string) => void,
): Promise<Map<DatasetSpec, Origin>> {
  const entries = new Map<DatasetSpec, Origin>();
  for (const [index, given] of datasets.entries()) {
    await underKey(['datasets', index], async () => {
      const spec = typeof given === 'string' ? { source: given } : given;
      const { source = '' } = spec;
      const group = Object.hasOwn(groups, source) ? groups[source] : await expandGroup(source, note);
      if (group) groups[source] = group;
      const sources = group?.sources ?? [spec.source];
      if (sources.length > 1 && (spec.name ?? spec.test ?? spec.foldsFile))
        throw new UserError(
          `${spec.source} is ${sources.length} data sets, which cannot share a name, test or folds file.`,
        );
      for (const source of sources) entries.set({ ...spec, source }, { index, isMember: sources.length > 1 });
      for (const { name, reason } of group?.passedOver ?? []) passOver(name, reason);
    });
  }
  return entries;
}

/** The same for protocols that differ only in whether they spell out a default. */
function protocolKey(protocol: ProtocolSpec): string | undefined {
  const defaults = [`folds=${PROTOCOL_PARAMS.folds.default}`, 'repeats=1', 'runs=1', 'labelDelay=0'];
  const given = Object.entries(protocol).flatMap(([key, value]) => (value === undefined ? [] : `${key}=${value}`));
  const telling = given.filter((option) => !defaults.includes(option));
  return telling.length > 0 ? telling.sort().join() : undefined;
}

export const countJobs = ({ benchmarks }: Plan): number => sum(benchmarks.map(({ jobCount }) => jobCount));

/** Standard input and pipes can be read only once. */
function canReadAgain(spec: DatasetSpec): boolean {
  const values = (spec.paired?.specs ?? [spec]).flatMap((one) => Object.values(one).flat());
  return values.every((path) => {
    const found = typeof path === 'string' && existsSync(path) ? statSync(path) : undefined;
    return path !== '-' && (!found || found.isFile() || found.isDirectory());
  });
}

/** Two files may share a name, and one file may be used in two ways. Some file systems ignore letter case. */
function nameApart(name: string, earlier: readonly Benchmark[]): string {
  const taken = new Set(earlier.map(({ fileName }) => fileName.toLowerCase()));
  let free = name;
  for (let copy = 2; taken.has(fileNameOf(free).toLowerCase()); copy++) free = `${name} (${copy})`;
  return free;
}
