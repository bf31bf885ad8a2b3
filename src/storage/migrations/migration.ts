/** Stored data in a past format. No current type describes it, so the fixtures in test/formats.test.ts check it. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Stored = any;

/** Rewrites a file's data in place, into the form of the next format version. */
export type Migration = (data: Stored) => void;

/** Runs the migration of a built-in model, keyed as in "classifier repertoire". A user's own model is left alone. */
export function migrateBuiltIn(migrations: Record<string, Migration>, model: Stored): void {
  // A classifier that was trained on one class has no state.
  if (model.module === undefined && model.state) migrations[`${model.kind} ${model.name}`]?.(model);
}

export function rename(object: Stored, names: Record<string, string>): void {
  for (const [from, to] of Object.entries(names)) {
    object[to] = object[from];
    delete object[from];
  }
}
