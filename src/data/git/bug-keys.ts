import { UserError } from '../../core/errors.js';
import { readLines } from '../input.js';
import { isBugKey } from './fixes.js';

/**
 * Reads a list of keys, or a tracker's export with a row for each bug. A line of nothing but keys gives them all.
 * Of a line with other text only the first key counts, since its summary may name other issues.
 */
export async function readBugKeys(path: string): Promise<string[]> {
  const rows: string[][] = [];
  for await (const lines of readLines(path)) {
    for (const line of lines) rows.push(line.split(/[,;\t]/).map((cell) => cell.replaceAll('"', '').trim()));
  }
  // Beside a tracker's own keys, a bare number is an internal id.
  const hasProjectKeys = rows.some((cells) => cells.some((cell) => isBugKey(cell) && cell.includes('-')));
  const keys = rows.flatMap((cells) => {
    const words = cells.flatMap((cell) => cell.split(/\s+/)).filter(Boolean);
    const isKey = (word: string) => isBugKey(word) && !(hasProjectKeys && /^\d+$/.test(word));
    return words.every(isBugKey) ? words.filter(isKey) : (cells.find(isKey) ?? words.slice(0, 1).filter(isKey));
  });
  if (keys.length > 0) return keys;
  throw new UserError(`${path} lists no bug key such as PROJ-12, #12 or 12. For other forms, give --fix-pattern.`);
}
