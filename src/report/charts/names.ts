/** Names short enough for a chart, which still tell apart what they name. */
import { groupBy } from '../../core/group.js';
import { printable } from '../phrases.js';

const LONGEST = 32;
const HEAD = 10;

/** `cF` for `clonalFactor`. */
export function initialsOf(key: string): string {
  return key.replace(/(?<!^)[a-z]/g, '');
}

/** In a long name, parameters go by their initials. */
function abbreviated(name: string): string[] {
  const text = printable(name);
  if (text.length <= LONGEST) return [...text];
  return [...text.replace(/(?<=[:,])[a-z]\w*(?==)/g, initialsOf)];
}

/** Keeps the start, and as much as fits from `from` on, or else the end. */
function cut(characters: readonly string[], from = Infinity): string {
  if (characters.length <= LONGEST) return characters.join('');
  const room = LONGEST - HEAD - 1;
  const start = Math.max(HEAD, Math.min(from, characters.length - room));
  const end =
    start + room < characters.length ? [...characters.slice(start, start + room - 1), '…'] : characters.slice(start);
  return [...characters.slice(0, HEAD), ...(start > HEAD ? ['…'] : []), ...end].join('');
}

export function shortName(name: string): string {
  return cut(abbreviated(name));
}

/** Names that a cut would make alike keep the part where they differ, and failing that get a number. */
export function shortNames(names: readonly string[]): string[] {
  const entries = names.map(abbreviated).map((characters) => ({ characters, text: cut(characters) }));
  const clashes = () => [...groupBy(entries, ({ text }) => text).values()].filter(({ length }) => length > 1);
  for (const alike of clashes()) {
    const differing = alike[0].characters.findIndex((character, at) =>
      alike.some(({ characters }) => characters[at] !== character),
    );
    for (const entry of alike) entry.text = cut(entry.characters, differing < 0 ? Infinity : differing - 4);
  }
  for (const alike of clashes()) for (const [copy, entry] of alike.entries()) entry.text += ` (${copy + 1})`;
  return entries.map(({ text }) => text);
}
