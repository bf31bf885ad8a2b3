import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../core/errors.js';
import { MODEL_FORMAT } from '../storage/formats.js';
import { isStoredAs } from '../storage/stored.js';
import { checkReplaceable } from '../storage/write-whole.js';

export interface ModelOutput {
  output: string;
  force?: boolean;
}

export const addModelOutput = (command: Command): Command =>
  command
    .requiredOption('-o, --output <file>', 'the model file to write')
    .option('--force', 'replace a file that is not a model');

export function checkModelOutput(flags: ModelOutput): void {
  if (flags.output === '-')
    throw new UserError('A model is written to a file, not to standard output. Give -o a file name.');
  checkOutputFile(flags, 'a model file', () => isStoredAs(MODEL_FORMAT, flags.output));
}

/** A slip such as `-o data.csv` must not destroy the data, so only a file of the same `kind` is replaced. */
export function checkOutputFile({ output, force }: ModelOutput, kind: string, isOfKind: () => boolean): void {
  if (!existsSync(dirname(output)))
    throw new UserError(`Cannot write ${output}: there is no folder ${dirname(output)}.`);
  checkReplaceable(output);
  // An empty file, as from mktemp, holds nothing to lose.
  if (force || !existsSync(output) || statSync(output).size === 0 || isOfKind()) return;
  throw new UserError(`${output} exists and is not ${kind}. Choose another name, or pass --force.`);
}
