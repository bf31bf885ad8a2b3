/** Release numbers as times: 1.10 follows 1.9. */
import { UserError } from '../../core/errors.js';
import type { RawColumn } from './cells.js';
import { isReleaseName } from './roles/names.js';
import { quote } from './sheet.js';
import { compareVersions } from './versions.js';

/** A project's name, the number with any stage before the release, and what does not bear on the order. */
const RELEASE =
  /^([a-z]+(?:[-_][a-z]+)*[-_/ ]?v?|[a-z][\w-]*[a-z][-_/ ]v?)?(\d+(?:[._]\d+)*(?:[-._]?(?:alpha|beta|rc|pre|preview|snapshot|[abm](?=\d))[-._]?\d*)?)(?:[-.](?:final|release|ga|x)|\+[\w.]+)?$/i;

/** Whether values rise or fall from first to last. */
export const isSorted = <Value>(values: readonly Value[], compare: (a: Value, b: Value) => number): boolean =>
  [1, -1].some((sign) => values.every((value, at) => at === 0 || sign * compare(values[at - 1], value) <= 0));

/**
 * Texts such as 1.9 and 1.10 are releases if they are no decimals as programs write those, or if the column's name or
 * the order of its rows says so. `texts` are the different ones of `byRow`.
 */
export function areReleases({ file, field }: RawColumn, texts: string[], byRow: string[]): boolean {
  const prefixOf = (text: string) => RELEASE.exec(text)?.[1]?.replace(/v$/i, '') ?? '';
  if (!texts.every((text) => RELEASE.test(text) && prefixOf(text) === prefixOf(texts[0]))) return false;
  if (texts.map(Number).includes(Number.NaN)) return true;
  const fractions = texts.flatMap((text) => text.split('.')[1] ?? []);
  // Fractions of one width have the same order either way.
  if (fractions.every(({ length }) => length === fractions[0].length)) return false;
  const known = new Set(texts);
  const padded = texts.filter((text) => /\.\d*[1-9]0+$/.test(text));
  if (padded.some((text) => known.has(text.replace(/0+$/, '')))) return true;
  if (fractions.some((fraction) => /^0\d/.test(fraction))) return false;
  if (padded.length > 0 || isReleaseName(field.name)) return true;
  const changes = byRow.filter((text, at) => text !== byRow[at - 1] && text !== '');
  if (isSorted(changes, (a, b) => +a - +b)) return false;
  if (isSorted(changes, compareVersions)) return true;

  // Releases are counted from 0, whereas hundredths spread up to .99, or are round as .25 and .75 are.
  const areCounted = fractions.every((part) => +part < 50) && fractions.some((part) => +part > 9 && +part % 5 > 0);
  const released = texts.toSorted(compareVersions);
  const at = areCounted ? released.findIndex((text, place) => +text < +released[place - 1]) : -1;
  if (at < 0) return false;
  const problem = `${quote(released[at])} in ${quote(field.name)} follows ${quote(released[at - 1])} as a release number, but comes before it as a decimal`;
  throw new UserError(`${file}: ${problem}. Sort the rows by time, or write releases as v1.9 and decimals as 1.90.`);
}

/** Gives each of the `texts` its rank, which is the same for two spellings of one release. */
export function releaseRanker(texts: string[]): (text: string) => number {
  const versionOf = (text: string): string => RELEASE.exec(text)?.[2] ?? '';
  const sorted = texts.map(versionOf).sort(compareVersions);
  const ranks = new Map<string, number>();
  for (const [at, version] of sorted.entries()) {
    ranks.set(version, compareVersions(sorted[at - 1], version) === 0 ? (ranks.get(sorted[at - 1]) ?? 0) : at);
  }
  return (text) => ranks.get(versionOf(text)) ?? Number.NaN;
}
