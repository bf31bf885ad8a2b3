/** Says in plain words what is new about an access, and what was usual. */
import type { Access, Action } from '../../../core/accesses.js';
import { counted, listed, numberText } from '../../../core/phrases.js';
import { type Match, type PathNode, type Route, stepText } from './path-tree.js';

const VERBS: Record<Action, string> = {
  run: 'run',
  read: 'read',
  write: 'write to',
  inspect: 'look up',
  enter: 'change folder to',
  create: 'create',
  link: 'link',
  rename: 'rename',
  delete: 'delete',
  change: 'change the attributes of',
  mount: 'mount or unmount',
  socket: 'open a socket of the kind',
  connect: 'connect to',
  bind: 'listen on',
  send: 'send to',
};

const attempt = ({ action, target, error }: Access): string =>
  `${error === undefined ? 'a call' : `a failed call (${error})`} to ${VERBS[action]} ${target}`;

const NAMES_SHOWN = 6;
const namesInFolders = new WeakMap<PathNode, string>();

function usualIn(node: PathNode, { kind }: Route): string {
  const nameOf = ({ step, isEnd }: PathNode) => `${stepText(step)}${isEnd || kind === 'address' ? '' : '/'}`;
  const names = namesInFolders.get(node) ?? listed(node.children.map(nameOf), NAMES_SHOWN);
  namesInFolders.set(node, names);
  return names;
}

/** `nearest` is how far the action's usual targets lead towards this one, and `others` what training did with it. */
export function targetReason(
  access: Access,
  route: Route,
  nearest: Match | undefined,
  others: readonly { action: Action }[],
): string {
  const { base, steps, kind } = route;
  const news = `New: ${attempt(access)}.`;
  if (others.some(({ action }) => action === access.action)) return `${news} In training that always failed.`;
  const uses = [...new Set(others.map(({ action }) => VERBS[action]))];
  if (uses.length > 0) return `${news} Training only had calls to ${listed(uses)} it.`;
  if (nearest === undefined) return `${news} Training had no call like it.`;
  const [node, depth] =
    nearest.node.children.length > 0 ? [nearest.node, nearest.depth] : [nearest.folder, nearest.depth - 1];
  const place = `${base}${steps.slice(0, Math.max(0, depth)).join('/')}`;
  const where = place === '' ? '' : kind === 'address' ? ` ports of ${place}` : ` in ${place}`;
  return node.children.length > 0 ? `${news} Usual${where}: ${usualIn(node, route)}.` : news;
}

export function errorReason(access: Access, usual: readonly string[]): string {
  const before = usual.length > 0 ? `only failed with ${listed(usual)}` : 'never failed';
  return `New error: ${attempt(access)}. In training such calls ${before}.`;
}

interface Frequency {
  count: number;
  calls: number;
}

export function burstReason(access: Access, burst: Frequency, usual: Frequency): string {
  const within = ({ count, calls }: Frequency) => `${numberText(count)} in ${counted(calls, 'call')}`;
  return `Burst: ${attempt(access)}, and others like it: ${within(burst)}. Training had ${within(usual)}.`;
}
