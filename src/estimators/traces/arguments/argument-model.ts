/** Learns what normal calls act on, with which errors and how often, and checks further accesses against that. */
import { type Access, type Action, keyOfAccess, OPEN_FOLDER } from '../../../core/accesses.js';
import { sum } from '../../../core/arrays.js';
import { groupBy } from '../../../core/group.js';
import { choice } from '../../../core/params.js';
import { Stopwatch } from '../../../data/traces/times.js';
import { BurstCharts, burstThreshold, type Exposure, type Rate } from './bursts.js';
import type { NormalAccesses } from './normal-accesses.js';
import { follow, growTree, type Match, type PathNode, PERIODS, type Route, shapeOf, type Usage } from './path-tree.js';
import { burstReason, errorReason, targetReason } from './reasons.js';

export const argumentsParam = choice({
  summary: 'whether to check the path, program, address and error of a call, where the recorder gives them',
  default: 'auto',
  choices: ['auto', 'none'],
});

/** The targets of one action that succeeded, or that failed, from one starting point. */
export interface Tree {
  action: Action;
  failed: boolean;
  base: string;
  root: PathNode;
}

export interface ArgumentModel {
  trees: Tree[];
  /** The errors that each action failed with. */
  errors: Partial<Record<Action, string[]>>;
  /** Of each event: twice the number of its folder's node, plus 1 for a failure. */
  rates: (Rate & { event: number })[];
  training: Exposure;
}

const DEEPEST_PATH = 64;
const HOST_AND_PORT = /^([\d.]+|\[.*\]):(\d+)$/;

function routeOf({ action, target }: Access): Route {
  if (action === 'socket') return { base: '', steps: [target], kind: 'program' };
  const address = action === 'connect' || action === 'bind' || action === 'send' ? HOST_AND_PORT.exec(target) : null;
  if (address) return { base: '', steps: [address[1], address[2]], kind: 'address' };
  let base = target[0] === '/' ? '/' : './';
  const steps: string[] = [];
  for (const step of target.split('/')) {
    // No pattern may stand for `..`, so one that leaves the starting point makes another.
    if (step === '..') base += steps.pop() === undefined && base !== '/' ? '../' : '';
    else if (step === OPEN_FOLDER && steps.length === 0) base = `${OPEN_FOLDER}/`;
    else if (step !== '' && step !== '.' && steps.length < DEEPEST_PATH) steps.push(step);
  }
  return { base, steps, kind: action === 'run' ? 'program' : 'file' };
}

/** Equal for accesses that differ only in the numbers and IDs of a file's path. */
function patternOf({ action, target, error }: Access, { base, steps, kind }: Route): string {
  return keyOfAccess({ action, error, target: kind === 'file' ? shapeOf(base + steps.join('/'), kind) : target });
}

/**
 * When training used each different access. The order of files says nothing of time, so runs go by how many different
 * accesses they have: a folder that grows from run to run then shows its new names late.
 */
function usagesOf({ distinct, runs }: NormalAccesses): Usage[] {
  const usages = new Array<Usage>(distinct.length);
  const total = sum(runs.map(({ calls }) => calls));
  const ordered = runs
    .map((run) => ({ ...run, variety: new Set(run.codes).size }))
    .sort((a, b) => a.variety - b.variety || a.calls - b.calls);
  let before = 0;
  for (const [run, { calls, codes, clocks }] of ordered.entries()) {
    for (const [at, code] of codes.entries()) {
      const period = Math.min(PERIODS - 1, Math.floor((PERIODS * (before + clocks[at])) / total));
      usages[code] ??= { firstPeriod: period, lastPeriod: period, firstRun: run, lastRun: run };
      usages[code].lastPeriod = period;
      usages[code].lastRun = run;
    }
    before += calls;
  }
  return usages;
}

/** An accepted alert is no evidence that more names will come. */
const ACCEPTED: Usage = { firstPeriod: 0, lastPeriod: 0, firstRun: 0, lastRun: 0 };

export function fitArguments(normal: NormalAccesses): ArgumentModel {
  const { distinct, runs, accepted } = normal;
  const usages = usagesOf(normal);
  const all = [...distinct, ...accepted].map((access, code) => {
    // Spreading these would give every object a hidden class of its own, and slow each later read.
    const { base, steps, kind } = routeOf(access);
    const { firstPeriod, lastPeriod, firstRun, lastRun } = usages[code] ?? ACCEPTED;
    return {
      action: access.action,
      error: access.error,
      base,
      steps,
      kind,
      firstPeriod,
      lastPeriod,
      firstRun,
      lastRun,
    };
  });
  const byTree = groupBy(all, ({ action, error, base }) => `${action} ${error !== undefined} ${base}`);
  const trees = [...byTree.values()].map((paths) => {
    const [{ action, error, base, kind }] = paths;
    return { action, failed: error !== undefined, base, root: growTree(paths, kind) };
  });
  const errors = Object.fromEntries(
    [...groupBy(all, ({ action }) => action)].map(([action, own]) => [
      action,
      [...new Set(own.flatMap(({ error }) => error ?? []))].sort(),
    ]),
  );
  const training = {
    calls: sum(runs.map(({ calls }) => calls)),
    accesses: sum(runs.map(({ codes }) => codes.length)),
    seconds: sum(runs.map(({ seconds }) => seconds)),
  };
  return { trees, errors, training, rates: ratesOf(normal, new TreeIndex(trees), training) };
}

function ratesOf({ distinct, runs, accepted }: NormalAccesses, index: TreeIndex, training: Exposure) {
  const rates = new Map<number, Rate & { event: number }>();
  const rateOf = (access: Access) => {
    const event = index.eventOf(access, index.find(access, routeOf(access)) as Match);
    if (!rates.has(event)) rates.set(event, { event, count: 0, peak: 0 });
    return rates.get(event) as Rate & { event: number };
  };
  const ofCode = distinct.map(rateOf);
  for (const { codes } of runs) for (const code of codes) ofCode[code].count++;
  for (const { codes, clocks } of runs) {
    const charts = new BurstCharts(training);
    for (const [at, code] of codes.entries()) {
      const rate = ofCode[code];
      const { level } = charts.add(rate.event, rate.count, { calls: clocks[at], accesses: at, seconds: 0 });
      rate.peak = Math.max(rate.peak, level);
    }
  }
  // An alert is raised as a burst begins, so it does not say how long an accepted one may be.
  for (const access of accepted) rateOf(access).peak += access.burst ? Infinity : 1;
  return [...rates.values()];
}

class TreeIndex {
  private readonly byAction: Map<Action, Tree[]>;
  private readonly numbers = new Map<PathNode, number>();

  constructor(private readonly trees: readonly Tree[]) {
    this.byAction = groupBy(trees, ({ action }) => action);
    const number = (node: PathNode): void => {
      this.numbers.set(node, this.numbers.size);
      for (const child of node.children) if (child.children.length > 0) number(child);
    };
    for (const { root } of trees) number(root);
  }

  match(action: Action, failed: boolean, { base, steps, kind }: Route): Match | undefined {
    const tree = this.byAction.get(action)?.find((own) => own.failed === failed && own.base === base);
    return tree && follow(tree.root, steps, kind);
  }

  /** The trees of any action that hold this target. */
  holders(route: Route): Tree[] {
    return this.trees.filter(
      ({ action, failed, base }) => base === route.base && this.match(action, failed, route)?.isKnown,
    );
  }

  /** Undefined if training had no such access. */
  find({ action, error }: Access, route: Route): Match | undefined {
    const failed = error !== undefined;
    let match = this.match(action, failed, route);
    // What usually works may fail, and a program may look at whatever it uses.
    if (!match?.isKnown && failed) match = this.match(action, false, route);
    if (!match?.isKnown && action === 'inspect') {
      const [other] = this.holders(route);
      match = other && this.match(other.action, other.failed, route);
    }
    return match?.isKnown ? match : undefined;
  }

  /** Accesses of one action and outcome in one folder are one event. */
  eventOf({ error }: Access, { folder }: Match): number {
    return 2 * (this.numbers.get(folder) ?? 0) + Number(error !== undefined);
  }
}

/** Why an access is not normal. */
export interface Finding {
  /** In words: what is new, and what was usual. */
  reason: string;
  /** Equal for repeats of one novelty. A burst has none. */
  pattern?: string;
}

/** Checks the accesses of one run in their order. `calls` is how many the run has made, and `seconds` the time. */
export type AccessCheck = (access: Access, calls: number, seconds: number) => Finding | undefined;

const NEVER: Rate = { count: 0, peak: 0 };

/** Returns what starts the check of a run. Its memory is bounded by the model's size. */
export function accessChecker(model: ArgumentModel, alertsPerMillion: number): () => AccessCheck {
  const { errors, training } = model;
  const index = new TreeIndex(model.trees);
  const rates = new Map(model.rates.map((rate) => [rate.event, rate]));
  return () => {
    const [charts, stopwatch] = [new BurstCharts(training), new Stopwatch()];
    let accesses = 0;
    return (access, calls, time) => {
      const { action, error } = access;
      const now = { calls, accesses: accesses++, seconds: stopwatch.read(time) };
      const route = routeOf(access);
      const match = index.find(access, route);
      if (match === undefined) {
        const [worked, failed] = [false, true].map((outcome) => index.match(action, outcome, route));
        const nearest = failed && (!worked || (error && failed.depth > worked.depth)) ? failed : worked;
        return {
          reason: targetReason(access, route, nearest, index.holders(route)),
          pattern: patternOf(access, route),
        };
      }
      if (error !== undefined && !errors[action]?.includes(error)) {
        return { reason: errorReason(access, errors[action] ?? []), pattern: patternOf(access, route) };
      }
      const event = index.eventOf(access, match);
      const rate = rates.get(event) ?? NEVER;
      const chart = charts.add(event, rate.count, now);
      // Where new names keep coming, files pile up and may be cleared in one go, as by a database's checkpoint.
      const backlog = 'name' in match.node.step ? 0 : chart.backlog;
      if (chart.hasAlerted || chart.level - backlog <= burstThreshold(rate, alertsPerMillion)) return undefined;
      chart.hasAlerted = true;
      const burst = { count: chart.count, calls: calls - chart.since + 1 };
      return { reason: burstReason(access, burst, { count: rate.count, calls: training.calls }) };
    };
  };
}
