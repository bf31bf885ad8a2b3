/**
 * Gives each job a new instance of a user's module and of all that it imports, so that no state carries over from one
 * fold to the next. aisbench itself stays loaded, and so stays compiled. This runs only in the pool's processes.
 */
import nodeModule from 'node:module';
import { pathToFileURL } from 'node:url';
import { isModuleNamespaceObject } from 'node:util/types';
import { packageUrl } from '../core/package.js';
import { send } from './executors/pool/protocol.js';
import { initialize, isLibrary, JOB_QUERY, resolve } from './module-hooks.js';

/** Node never frees an ES module, so a process is replaced once it has grown by this much. */
const MOST_GROWTH_BYTES = 200e6;

const { cache } = nodeModule.createRequire(packageUrl('package.json'));
let jobs = 0;
let firstSize: number | undefined;

/** Calls `job` with the query that makes `import` load a module anew. */
export async function withFreshModules<Value>(job: (query: string) => Promise<Value>): Promise<Value> {
  if (jobs === 0) registerHooks();
  const [before, required] = [processState(), new Set(Object.keys(cache))];
  try {
    return await job(`${JOB_QUERY}${++jobs}`);
  } finally {
    const added = Object.keys(cache).filter((path) => !required.has(path) && !isLibrary(pathToFileURL(path).href));
    const isStuck = added.some((path) => !canLoadAgain(cache[path] as NodeJS.Module));
    for (const path of added) delete cache[path];
    firstSize ??= process.memoryUsage.rss();
    const hasGrown = process.memoryUsage.rss() > firstSize + MOST_GROWTH_BYTES;
    if (isStuck || hasGrown || processState() !== before) send({ type: 'retire' });
  }
}

/** The global state that a module could change, and so carry from one job to the next. */
function processState(): string {
  const timers = process.getActiveResourcesInfo().filter((type) => type === 'Timeout');
  return JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.env, process.cwd(), timers]);
}

/**
 * A native addon cannot, nor an ES module that `require` loaded. Nor can a file that requires one that `import` has
 * listed, which has no parent, as with `module.exports = require('x')`: the second time, Node mistakes that for a
 * circle and returns empty exports.
 */
const canLoadAgain = ({ id, exports, children }: NodeJS.Module): boolean =>
  !id.endsWith('.node') && !isModuleNamespaceObject(exports) && children.every(({ parent }) => parent);

/** Node 20 has only `register`, which Node 26 deprecates. */
function registerHooks(): void {
  const library = packageUrl('dist/').href;
  initialize(library);
  if ('registerHooks' in nodeModule) (nodeModule.registerHooks as (hooks: object) => void)({ resolve });
  else nodeModule.register(packageUrl('dist/bundle/module-hooks.js'), { data: library });
}
