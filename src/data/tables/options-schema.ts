import * as v from 'valibot';
import type { TableOptions } from './options.js';
import { PROFILE_NAMES } from './profiles.js';

/** In YAML, `positive: 1` and `positive: true` arrive as a number and a boolean. */
const text = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const texts = v.pipe(
  v.union([v.array(text), text]),
  v.transform((value) => [value].flat()),
);

/** TableOptions in an experiment file. Spread its `entries` to add fields. */
export const tableOptionsSchema = v.strictObject({
  target: v.optional(text),
  profile: v.optional(v.picklist(PROFILE_NAMES)),
  positive: v.optional(v.union([text, v.array(text)])),
  negative: v.optional(v.union([text, v.array(text)])),
  ignore: v.optional(texts),
  keep: v.optional(texts),
  group: v.optional(text),
  time: v.optional(text),
  gap: v.optional(text),
  window: v.optional(text),
  effort: v.optional(v.union([text, v.array(text)])),
  nominal: v.optional(texts),
  missing: v.optional(texts),
  notMissing: v.optional(texts),
  delimiter: v.optional(v.string()),
  decimal: v.optional(v.picklist(['.', ','])),
  header: v.optional(v.union([v.boolean(), v.pipe(v.number(), v.integer(), v.minValue(1))])),
  sheet: v.optional(text),
  encoding: v.optional(v.string()),
  keepCase: v.optional(v.boolean()),
} satisfies Record<keyof TableOptions, unknown>) satisfies v.GenericSchema<unknown, TableOptions>;
