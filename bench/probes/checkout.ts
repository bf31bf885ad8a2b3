/** Work that any version's public library can do, so that two builds can be timed alike. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Finding, timed } from './timing.js';

interface Request {
  /** The folder of a built checkout. */
  checkout: string;
  model: string;
  dataFile: string;
}

/** Ten folds, with every default and no warm-up, as in a user's script. Reading the table is not timed. */
export async function crossValidated({ checkout, model, dataFile }: Request): Promise<Finding> {
  const library = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  const table = await library.loadTable(dataFile);
  const { seconds, value } = await timed(() => library.crossValidate(library[model](), table), 0);
  return { seconds, accuracy: value.metrics.accuracy.mean };
}

export async function loaded({ checkout, dataFile }: Omit<Request, 'model'>): Promise<Finding> {
  const { loadTable } = await import(pathToFileURL(join(checkout, 'dist/index.js')).href);
  return { seconds: (await timed(() => loadTable(dataFile), 0)).seconds };
}
