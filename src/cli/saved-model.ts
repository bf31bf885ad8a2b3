import { Option } from 'commander';
import { importDefault } from '../experiment/user-module.js';
import { type LoadedModel, load } from '../training/model-file.js';

export const allowModelOption = (): Option =>
  new Option('--allow-model <module>', 'your own module that the model was trained with; its code will run');

/** A model file runs no code, so a user's own model loads only with the module that the user names. */
export async function loadSaved(path: string, { allowModel }: { allowModel?: string }): Promise<LoadedModel> {
  return load(path, allowModel === undefined ? undefined : ((await importDefault(allowModel)) as object));
}
