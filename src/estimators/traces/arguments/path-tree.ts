/**
 * A prefix tree of the paths or addresses that normal calls act on. Where new names kept coming in training, the names
 * in a folder are replaced by a pattern. This is the Good-Turing argument (Good, 1953): what turned up only once, or only
 * late, shows how likely something new is. No path has a meaning of its own here.
 */
import { groupBy } from '../../../core/group.js';

/** Training is cut into this many periods of equal length. */
export const PERIODS = 12;
/** A program opens much for the first time as it starts, so only names from this period on count as new. */
const FIRST_LATE_PERIOD = PERIODS / 3;

/** The steps of an address are its host and its port. */
export type TargetKind = 'file' | 'program' | 'address';

/** A target as a starting point, such as `/` or `./`, and the steps from there. */
export interface Route {
  base: string;
  steps: string[];
  kind: TargetKind;
}

/** A path, or one name in a folder, and when training used it. */
export interface Usage {
  firstPeriod: number;
  lastPeriod: number;
  firstRun: number;
  lastRun: number;
}

export interface UsedPath extends Usage {
  steps: readonly string[];
}

/** One step of a path: a name itself, any name of a shape such as `page#.html`, or any name between two affixes. */
export type Step = { name: string } | { shape: string } | { prefix: string; suffix: string };

export interface PathNode {
  step: Step;
  /** Whether a path of training ends here. */
  isEnd: boolean;
  children: PathNode[];
}

/** Such as `page12`, unless it could be hexadecimal. */
const NUMBERED_WORD = /(?<![A-Za-z\d])(?![\da-f]+(?![A-Za-z\d]))([a-z]+)\d+(?![A-Za-z\d])/g;
/** Letters and digits with a digit among them, or in a mix of cases that no word has. */
const ID = /(?<![A-Za-z\d])[A-Za-z]*?(?:\d|[a-z][A-Z]|[A-Z]{2}[a-z])[A-Za-z\d]*/g;

/** A name with `#` for each part that looks like a number or an ID. Ports go by their power of two. */
export function shapeOf(name: string, kind: TargetKind): string {
  if (kind === 'address') {
    const low = 2 ** (31 - Math.clz32(Number(name)));
    return /^\d+$/.test(name) ? `${Math.floor(low)} to ${2 * low - 1}` : 'any address';
  }
  return name.replace(NUMBERED_WORD, '$1#').replace(ID, '#');
}

function combine(usages: readonly Usage[]): Usage {
  return usages.reduce((a, b) => ({
    firstPeriod: Math.min(a.firstPeriod, b.firstPeriod),
    lastPeriod: Math.max(a.lastPeriod, b.lastPeriod),
    firstRun: Math.min(a.firstRun, b.firstRun),
    lastRun: Math.max(a.lastRun, b.lastRun),
  }));
}

interface UsedName extends Usage {
  name: string;
  isFolder: boolean;
  paths: UsedPath[];
}

const isInSeveralRuns = ({ firstRun, lastRun }: Usage): boolean => firstRun < lastRun;

/** What the first run does late and other runs repeat is just a late step of the program. */
const isNew = (usage: Usage): boolean =>
  usage.firstPeriod >= FIRST_LATE_PERIOD && !(usage.firstRun === 0 && isInSeveralRuns(usage));

/** Names that come together, as when a library is loaded, are one piece of evidence. */
const periodsWithNew = (usages: readonly Usage[]): number =>
  new Set(usages.filter(isNew).map(({ firstPeriod }) => firstPeriod)).size;

function commonPrefix(texts: readonly string[]): string {
  return texts.reduce((prefix, text) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === text[length]) length++;
    return prefix.slice(0, length);
  });
}

const reversed = (text: string): string => text.split('').reverse().join('');

/** The affixes of the new names in a folder, if these keep coming and differ in more than their digits. */
function affixesOfNew(names: readonly UsedName[], kind: TargetKind): Step | undefined {
  const apartFromDigits = [...groupBy(names, ({ name }) => name.replace(/\d+/g, '0')).values()];
  const newcomers = apartFromDigits.map((alike) => ({ ...combine(alike), name: alike[0].name })).filter(isNew);
  if (newcomers.length === 0 || kind === 'address') return undefined;
  const texts = newcomers.map(({ name }) => name);
  const prefix = commonPrefix(texts).replace(/\d.*/s, '');
  const suffix = /[._-]\D*$/.exec(reversed(commonPrefix(texts.map(reversed))))?.[0] ?? '';
  // A shared prefix shows one source of names, and so counts as a period. No folder may run any program at all.
  const hasPrefix = prefix.length >= 3;
  const keepComing = periodsWithNew(newcomers) + Number(hasPrefix) >= 3;
  return keepComing && (hasPrefix || kind === 'file') ? { prefix, suffix } : undefined;
}

/**
 * Whether names of one shape stand for all of that shape. For a program, host or port, new ones must keep coming. A
 * file's number is taken to vary unless training shows it fixed: every such name came early, and came again. One run
 * cannot show that of a folder or a lone name, which may hold its process ID or its date.
 */
function varies(alike: readonly UsedName[], kind: TargetKind): boolean {
  const hasFolders = kind !== 'address' && alike.some(({ isFolder }) => isFolder);
  if (kind !== 'file' && !hasFolders) return periodsWithNew(alike) >= 2;
  const recurs = hasFolders || alike.length === 1 ? isInSeveralRuns : (u: Usage) => u.firstPeriod < u.lastPeriod;
  return alike.some((usage) => isNew(usage) || !recurs(usage));
}

const hasAffixes = (name: string, step?: Step): boolean =>
  step !== undefined && 'prefix' in step && name.startsWith(step.prefix) && name.endsWith(step.suffix);

/** The tree of these paths from their step `depth` on. The paths below the names of one pattern are pooled. */
export function growTree(paths: readonly UsedPath[], kind: TargetKind, step: Step = { name: '' }, depth = 0): PathNode {
  const longer = paths.filter(({ steps }) => steps.length > depth);
  const names = [...groupBy(longer, ({ steps }) => steps[depth])].map(([name, own]): UsedName => {
    const { firstPeriod, lastPeriod, firstRun, lastRun } = combine(own);
    const isFolder = own.some(({ steps }) => steps.length > depth + 1);
    return { firstPeriod, lastPeriod, firstRun, lastRun, name, isFolder, paths: own };
  });
  const affixes = affixesOfNew(names, kind);
  const byShape = groupBy(names, ({ name }) => (hasAffixes(name, affixes) ? undefined : shapeOf(name, kind)));
  const children = [...byShape].flatMap(([shape, alike]): [Step, UsedName[]][] => {
    if (shape === undefined) return [[affixes as Step, alike]];
    const isPattern = shape !== alike[0].name && varies(alike, kind);
    return isPattern ? [[{ shape }, alike]] : alike.map((used) => [{ name: used.name }, [used]]);
  });
  return {
    step,
    isEnd: longer.length < paths.length,
    children: children.map(([own, used]) =>
      growTree(
        used.flatMap(({ paths }) => paths),
        kind,
        own,
        depth + 1,
      ),
    ),
  };
}

/** Where a path leads in a tree. */
export interface Match {
  /** The last node that it reached, and how many of its steps that took. */
  node: PathNode;
  depth: number;
  /** The node before that one. */
  folder: PathNode;
  isKnown: boolean;
}

interface Branches {
  names: Map<string, PathNode>;
  shapes: Map<string, PathNode>;
  affixed?: PathNode;
}

const branchesOfNodes = new WeakMap<PathNode, Branches>();

function branchesOf(node: PathNode): Branches {
  let branches = branchesOfNodes.get(node);
  if (branches !== undefined) return branches;
  branches = { names: new Map(), shapes: new Map() };
  for (const child of node.children) {
    if ('name' in child.step) branches.names.set(child.step.name, child);
    else if ('shape' in child.step) branches.shapes.set(child.step.shape, child);
    else branches.affixed = child;
  }
  branchesOfNodes.set(node, branches);
  return branches;
}

function childOf(node: PathNode, name: string, kind: TargetKind): PathNode | undefined {
  const { names, shapes, affixed } = branchesOf(node);
  if (hasAffixes(name, affixed?.step)) return affixed;
  return names.get(name) ?? (shapes.size > 0 ? shapes.get(shapeOf(name, kind)) : undefined);
}

export function follow(root: PathNode, steps: readonly string[], kind: TargetKind): Match {
  let [folder, node, depth] = [root, root, 0];
  for (; depth < steps.length; depth++) {
    const child = childOf(node, steps[depth], kind);
    if (child === undefined) break;
    folder = node;
    node = child;
  }
  return { node, depth, folder, isKnown: depth === steps.length && node.isEnd };
}

export function stepText(step: Step): string {
  return 'prefix' in step ? `${step.prefix}*${step.suffix}` : 'shape' in step ? step.shape : step.name;
}
