const KEYS_WITH_LIVE_VALUES = ['datasets', 'source', 'test', 'loaded', 'models', 'name', 'metrics'];

/** A live value is a table, model or measure that a program passes as an object, where a file would give a name. */
export function isLive(value: unknown): value is object {
  if (typeof value === 'function') return true;
  return (
    typeof value === 'object' &&
    value !== null &&
    ['rows', 'table', 'fit', 'definition', 'compute'].some((key) => key in value)
  );
}

/** A copy of an experiment with something else in place of each live value. */
export function replaceLive(value: unknown, replace: (live: object) => unknown, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => replaceLive(item, replace, key));
  if (KEYS_WITH_LIVE_VALUES.includes(key) && isLive(value)) return replace(value);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([inner, member]) => [inner, replaceLive(member, replace, inner)]),
  );
}

export function nameOfLive(live: object): string {
  const { definition, table, key, name } = live as {
    definition?: { name: string };
    table?: { name: string };
    key?: string;
    name?: unknown;
  };
  return definition?.name ?? table?.name ?? key ?? (typeof name === 'string' && name ? name : 'model');
}
