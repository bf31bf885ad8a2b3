import { UserError, unknownChoice } from '../../core/errors.js';
import { MEASURES } from './built-in.js';
import { introduceMeasure } from './descriptions.js';
import type { Measure, Need } from './measure.js';

const NEEDS: readonly Need[] = [
  'positive',
  'rankings',
  'actual',
  'predicted',
  'probabilities',
  'anomalyScores',
  'effort',
  'isCopy',
  'intrusions',
];
const FIELDS = ['key', 'heading', 'explanation', 'lowerIsBetter', 'percent', 'range', 'needs', 'compute'];

/**
 * Checks a measure of your own, which can then be given wherever a measure's key can.
 * @example
 * const cost = defineMeasure({
 *   key: 'cost',
 *   heading: 'Cost',
 *   explanation: 'A missed defect costs ten false alarms.',
 *   lowerIsBetter: true,
 *   needs: ['positive'],
 *   compute: ({ outcomes, positive }) => 10 * outcomes[positive].fn + outcomes[positive].fp,
 * });
 */
export function defineMeasure<Needed extends Need = never, Key extends string = string>(
  definition: Measure<Needed, Key>,
): Measure<Needed, Key> {
  const { key, heading, explanation, needs = [], compute } = definition;
  if (typeof key !== 'string' || !/^[a-z]\w*$/i.test(key) || key in Object.prototype) {
    throw new UserError('A measure needs a key of letters and digits, such as "missedCost".');
  }
  if (MEASURES.some((builtIn) => builtIn.key === key)) throw new UserError(`${key} is a built-in measure's key.`);
  if (typeof heading !== 'string' || typeof explanation !== 'string' || typeof compute !== 'function') {
    throw new UserError(`The measure ${key} needs a heading, an explanation and a compute function.`);
  }
  const field = Object.keys(definition).find((name) => !FIELDS.includes(name));
  if (field !== undefined) throw unknownChoice(`field of the measure ${key}`, field, FIELDS);
  const need = needs.find((name) => !NEEDS.includes(name));
  if (need !== undefined) throw unknownChoice(`need of the measure ${key}`, need, NEEDS);
  introduceMeasure(definition);
  return definition;
}
