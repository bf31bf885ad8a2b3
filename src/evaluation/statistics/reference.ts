import { UserError, unknownChoice } from '../../core/errors.js';
import { type ParamValues, parseNamedParams } from '../../core/params.js';
import { listed } from '../../core/phrases.js';

interface Candidate {
  model: string;
  label: string;
  labelAcross?: string;
  params: ParamValues;
}

/**
 * The one of a data set's models that `--reference` names: by its label, or else as `-m` does, since a label leaves
 * out the settings that all models share and shows those of the default line-up.
 */
export function findReference<Model extends Candidate>(
  models: readonly Model[],
  reference?: string,
): Model | undefined {
  if (reference === undefined) return undefined;
  const labelled =
    models.find(({ label, labelAcross = label }) => labelAcross === reference) ??
    models.find(({ label }) => label === reference);
  if (labelled || !models.some(({ model }) => reference === model || reference.startsWith(`${model}:`)))
    return labelled;
  const { name, params: settings } = parseNamedParams(reference);
  const hasSettings = ({ params }: Model) =>
    Object.entries(settings).every(([key, value]) => String(params[key]) === value || params[key] === Number(value));
  const named = models.filter((candidate) => candidate.model === name && hasSettings(candidate));
  if (named.length < 2) return named[0];
  throw new UserError(`The reference "${reference}" could be ${listed(named.map(({ label }) => label))}. Name one.`);
}

/** `models` has a list for each data set. The reference need not run on all of them. */
export function checkReference(models: readonly (readonly Candidate[])[], reference?: string): void {
  if (reference === undefined || models.map((own) => findReference(own, reference)).some(Boolean)) return;
  throw unknownChoice('reference model', reference, [...new Set(models.flat().map(({ label }) => label))]);
}
