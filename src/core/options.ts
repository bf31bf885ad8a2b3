import { UserError, unknownChoice } from './errors.js';

/** Refuses the options of a library call that are not among `known`. */
export function checkOptions(call: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || 'length' in options) {
    throw new UserError(`The options of ${call} must be an object, with any of: ${known.join(', ')}.`);
  }
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw unknownChoice(`option of ${call}`, unknown, known);
}

/** Refuses an argument of a library call that should be a path. `what` completes the sentence "<call> needs ...". */
export function checkPath(call: string, path: unknown, what: string): void {
  if (typeof path !== 'string') throw new UserError(`${call} needs ${what}, as text.`);
}
