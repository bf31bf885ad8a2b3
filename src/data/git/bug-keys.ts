/** The file of `--bug-keys`: a plain list, or a tracker's export with a row for each bug. */
import { isUserError, UserError } from '../../core/errors.js';
import { readLines } from '../input.js';
import { readRawTable } from '../tables/raw-table.js';
import { isBugKey } from './fixes.js';

export async function readBugKeys(path: string): Promise<string[]> {
  const keys = (await readList(path)) ?? (await readExport(path));
  if (keys.length > 0) return keys;
  throw new UserError(
    `${path} is no list of bug keys such as PROJ-12, #12 or 12, and has no one column of them. For other forms, give --fix-pattern.`,
  );
}

/** Each line has nothing but keys, or a key and then words. The first may be a one-word heading. */
async function readList(path: string): Promise<string[] | undefined> {
  const lines: string[] = [];
  try {
    for await (const batch of readLines(path)) for (const line of batch) lines.push(line.replaceAll('"', '').trim());
  } catch (error) {
    // A workbook is not text. The table reader opens it, or else says what is wrong with the file.
    if (isUserError(error)) return undefined;
    throw error;
  }
  const filled = lines.filter((line) => line !== '' && !line.startsWith('# '));
  const keys = filled.map((line) => {
    const words = line.split(/[\s,;]+/).filter(Boolean);
    return words.every(isBugKey) ? words : [line.split(/:? /)[0]].filter(isBugKey);
  });
  const isList = keys.every(({ length }, at) => length > 0 || (at === 0 && !/[,;\t]/.test(filled[0])));
  return isList ? keys.flat() : undefined;
}

/**
 * Keys such as PROJ-12 come before bare numbers, which in the same export would be the tracker's internal ids. The
 * bugs' own keys all differ, unlike those of their parents.
 */
async function readExport(path: string): Promise<string[]> {
  const { columns } = await readRawTable(path, { profile: 'none' });
  const candidates = columns
    .map((cells) => ({ ...cells.field, keys: cells.textsOf().filter(Boolean) }))
    .filter(({ keys }) => keys.length > 0 && keys.every(isBugKey));
  const [chosen] = [
    candidates.filter(({ keys }) => !/^\d/.test(keys[0])).sort((a, b) => new Set(b.keys).size - new Set(a.keys).size),
    candidates.filter(({ name }) => /^#$|\b(number|key|iid)$/i.test(name)),
    candidates.length === 1 ? candidates : candidates.filter(({ name }) => /\bid$/i.test(name)),
  ].flat();
  // In an export with no header, the first row may have been taken for one.
  return chosen ? [...(!chosen.unnamed && isBugKey(chosen.name) ? [chosen.name] : []), ...chosen.keys] : [];
}
