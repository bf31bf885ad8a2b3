/** Checks an experiment as a file or a program gives it, and finds the files that it names. */
import * as v from 'valibot';
import { isUserError, UserError, unknownChoice } from '../core/errors.js';
import { type KeyPath, keyPathOf, underKey } from '../core/key-path.js';
import { isNumber } from '../data/tables/numbers.js';
import { replaceLive } from './live.js';
import type { Plan } from './plan.js';
import type { Experiment } from './spec.js';
import { locatePaths } from './spec-paths.js';
import { keysAt, multipleSchema, singleSchema } from './spec-schema.js';

/** Paths are looked for in `folder` first. A refusal names the key that it concerns, and `keyPathOf` gives it. */
export async function checkAndPlan(
  given: object,
  folder: string,
  plan: (experiment: Experiment) => Promise<Plan>,
): Promise<Plan> {
  if (typeof given !== 'object' || given === null)
    throw new UserError('An experiment is a path, or an object such as { datasets: ["iris"] }.');
  const isMultiple = 'comparisons' in given;
  const { comparisons, ...settings } = check(given, isMultiple);
  const origins: number[][] = [];
  try {
    for (const [index, comparison] of comparisons.entries())
      [comparisons[index], origins[index]] = await underKey(['comparisons', index], () =>
        locatePaths(comparison, folder),
      );
    return await plan({ ...settings, comparisons });
  } catch (error) {
    if (!isUserError(error)) throw error;
    const keys = keyPathOf(error);
    // A pattern has become several data sets.
    if (keys[2] === 'datasets' && keys.length > 3) keys[3] = origins[Number(keys[1])]?.[Number(keys[3])] ?? keys[3];
    throw refusal(keys.slice(isMultiple ? 0 : 2), error.message);
  }
}

function refusal(keyPath: KeyPath, message: string): UserError {
  return Object.assign(new UserError(keyPath.length > 0 ? `${spell(keyPath)}: ${message}` : message), { keyPath });
}

const spell = (keys: KeyPath): string =>
  keys.map((key, at) => (typeof key === 'number' ? `[${key}]` : at > 0 ? `.${key}` : key)).join('');

/** The schema knows only what a file can hold, so a name stands in for each table, model or measure meanwhile. */
function check(given: object, isMultiple: boolean): Experiment {
  const live = new Map<unknown, object>();
  const plain = replaceLive(given, (value) => {
    const name = `\0${live.size}.js`;
    live.set(name, value);
    return name;
  });
  const parsed = v.safeParse(isMultiple ? multipleSchema : singleSchema, plain);
  if (!parsed.success) throw refusal(...explain(parsed.issues, []));
  const { $schema: _, title, seed, timeLimit, reference, ...rest } = parsed.output;
  const checked = { title, seed, timeLimit, reference, comparisons: 'comparisons' in rest ? rest.comparisons : [rest] };
  return JSON.parse(JSON.stringify(checked), (_key, value) => live.get(value) ?? value);
}

/** The most useful validation issue: an unknown key before a missing one, and in a union the branch that got furthest. */
function explain(issues: readonly v.BaseIssue<unknown>[], above: KeyPath): [KeyPath, string] {
  const isUnknownKey = (issue: v.BaseIssue<unknown>) => issue.type === 'strict_object' && issue.expected === 'never';
  const issue = issues.find(isUnknownKey) ?? issues[0];
  const keys = [...above, ...(issue.path?.map(({ key }) => key as string | number) ?? [])];
  const deeper = issue.issues?.filter((inner) => inner.path);
  if (deeper?.length) return explain(deeper, keys);
  if (isUnknownKey(issue)) return [keys, unknownChoice('key', String(keys.at(-1)), keysAt(keys.slice(0, -1))).message];
  if (issue.input === undefined) return [keys, 'This key is needed.'];
  if (issue.type === 'picklist') {
    const choices = [...String(issue.expected).matchAll(/"(.*?)"/g)].map(([, choice]) => choice);
    return [keys, unknownChoice('value', String(issue.input), choices).message];
  }
  if (issue.type === 'number' && typeof issue.input === 'string' && isNumber(issue.input)) {
    return [keys, `It ${issue.message}, with no quotes and with a point for decimals.`];
  }
  return [keys, issue.message.startsWith('Invalid') ? `${issue.message}.` : `It ${issue.message}.`];
}
