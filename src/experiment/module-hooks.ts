/** Node's module hooks for fresh-modules.ts. Node keeps one instance for each URL, so each job's files get a query. */

export const JOB_QUERY = '?aisbench-job=';

/** aisbench's files, and the packages that they import. */
const shared = new Set<string | undefined>();
let library: string;
let query = '';

export function initialize(libraryUrl: string): void {
  library = libraryUrl;
}

/** A project may have an installation of its own, beside the one that runs. */
export const isLibrary = (url = ''): boolean => url.startsWith(library) || url.includes('/node_modules/aisbench/dist/');

type Resolved = { url: string };

export function resolve(
  specifier: string,
  context: { parentURL?: string; conditions: Iterable<string> },
  next: (specifier: string, context: object) => Resolved | Promise<Resolved>,
): Resolved | Promise<Resolved> {
  const { parentURL, conditions } = context;
  const mark = (resolved: Resolved): Resolved => {
    const { url } = resolved;
    if (url.includes(JOB_QUERY)) query = url.slice(url.indexOf(JOB_QUERY));
    else if (isLibrary(url) || isLibrary(parentURL) || shared.has(parentURL)) shared.add(url);
    else if (url.startsWith('file:') && ![...conditions].includes('require')) return { ...resolved, url: url + query };
    return resolved;
  };
  const resolved = next(specifier, context);
  return resolved instanceof Promise ? resolved.then(mark) : mark(resolved);
}
