/** Compares what a folder holds with what a new run gives. */
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { CsvError, parse } from 'csv-parse';
import { counted, numberText } from '../../core/phrases.js';
import type { Study } from '../../core/study.js';
import { isFile } from '../../data/input.js';
import { type OutputFile, piecesOf } from '../../storage/output-folder.js';
import { hashFile } from '../../storage/stored.js';
import type { Versions } from '../record/record.js';

export interface Difference {
  kind: 'data' | 'module' | 'file' | 'version' | 'prediction' | 'split' | 'figure' | 'run';
  /** The data, file or package. */
  name?: string;
  dataset?: string;
  /** The model's label. */
  model?: string;
  /** Where the first of a model's differences is. */
  repeat?: number;
  fold?: number;
  row?: number;
  message: string;
}

export function compareVersions(then: Versions, now: Versions): Difference[] {
  const [before, after] = [then, now].map(
    ({ packages, python, ...own }): Record<string, string> => ({ ...python, ...packages, ...own }),
  );
  return Object.keys(before)
    .filter((name) => name in after && before[name] !== after[name])
    .map((name) => ({ kind: 'version', name, message: `${name} was ${before[name]}, and is ${after[name]} here.` }));
}

/** git may change the ends of lines on its way to another machine. */
export function hasSameText(folder: string, file: OutputFile): boolean {
  const texts = [readFileSync(join(folder, file.path), 'utf8'), [...piecesOf(file)].join('')];
  return new Set(texts.map((text) => text.replaceAll('\r\n', '\n'))).size === 1;
}

/**
 * The first difference for each model in a file of predictions, or the first in a file of splits. `make` gives the
 * file as it should be, and is called again only if that differs.
 */
export async function compareRows(folder: string, dataset: string, make: () => OutputFile): Promise<Difference[]> {
  const file = make();
  const [name, path] = [file.path, join(folder, file.path)];
  if (!isFile(path)) return [{ kind: 'file', name, dataset, message: `${name} is missing.` }];
  const hash = createHash('sha256');
  for (const piece of piecesOf(file)) hash.update(piece);
  if (hash.digest('hex') === (await hashFile(path))) return [];
  try {
    const [then, now] = [await readRows(createReadStream(path)), await readRows(piecesOf(make()))];
    if (then.header.join() === now.header.join()) return differingRows(then, now, { name, dataset });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return [{ kind: 'file', name, dataset, message: `${name} no longer has the columns that it was written with.` }];
}

/** The cells of each line, by the cells up to its row number, and how often those came before. */
async function readRows(source: Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>) {
  const rows = { header: [] as string[], lines: new Map<string, string[]>() };
  const seen = new Map<string, number>();
  await pipeline(source, parse({ bom: true, skip_empty_lines: true }), async (records: AsyncIterable<string[]>) => {
    for await (const cells of records) {
      const key = cells.slice(0, rows.header.indexOf('row') + 1).join('\0');
      seen.set(key, (seen.get(key) ?? 0) + 1);
      if (rows.header.length === 0) rows.header = cells;
      else rows.lines.set(`${key}\0${seen.get(key)}`, cells);
    }
  });
  return rows;
}

type Rows = Awaited<ReturnType<typeof readRows>>;

function differingRows(then: Rows, now: Rows, { name, dataset }: { name: string; dataset: string }): Difference[] {
  const { header } = now;
  const byModel = new Map<string | undefined, { first: Difference; count: number }>();
  for (const key of new Set([...now.lines.keys(), ...then.lines.keys()])) {
    const [before, after] = [then.lines.get(key), now.lines.get(key)];
    const column = header.findIndex((_, at) => before?.[at] !== after?.[at]);
    if (column < 0) continue;
    const cell = (heading: string) => (before ?? after)?.[header.indexOf(heading)];
    const [model, [repeat, fold, row]] = [cell('model'), ['repeat', 'fold', 'row'].map((one) => Number(cell(one)))];
    const known = byModel.get(model);
    if (known) known.count++;
    if (known) continue;
    const how =
      before && after
        ? `${header[column]} is ${before[column]} in the folder, and ${after[column]} in this run`
        : `only ${before ? 'the folder' : 'this run'} has it`;
    const message = `row ${row} in fold ${fold} of repeat ${repeat}: ${how}.`;
    const kind = model === undefined ? 'split' : 'prediction';
    byModel.set(model, { count: 1, first: { kind, name, dataset, model, repeat, fold, row, message } });
  }
  return [...byModel].map(([model, { first, count }]) => ({
    ...first,
    message: `${model ?? 'The splits'} on ${dataset}: ${counted(count, 'line')} of ${name} ${count > 1 ? 'differ, first' : 'differs,'} ${first.message}`,
  }));
}

/** What depends on the machine or the moment. A picture of a model's cells is drawn only for an output folder. */
const UNCOMPARED = ['seconds', 'cellMap', 'versions', 'errors', 'checksum', 'notes'];

/**
 * The first difference in the figures of each model and data set. Another build may word things otherwise and add
 * figures, so then only the results are compared, and only by what both have.
 */
export function compareFigures(stored: Study, fresh: Study, isSameBuild: boolean): Difference[] {
  function firstDifference(then: unknown, now: unknown, keys: string[]): string | undefined {
    if (!isObject(then) || !isObject(now)) {
      const [before, after] = [then, now].map((value) => JSON.stringify(value)?.slice(0, 200) ?? 'absent');
      if (then === now || (before === after && typeof then !== 'string')) return undefined;
      return `${keys.join('.')} is ${before} in study.json, and ${after} in this run`;
    }
    const isCompared = (key: string) =>
      !UNCOMPARED.includes(key) && (isSameBuild || Array.isArray(now) || (key in then && key in now));
    for (const key of Object.keys({ ...now, ...then }).filter(isCompared)) {
      const found = firstDifference(then[key], now[key], [...keys, key]);
      if (found) return found;
    }
    return undefined;
  }
  function compare<Item>(lists: Item[][], placeOf: (item: Item) => Pick<Difference, 'dataset' | 'model'>) {
    const [then, now] = lists.map((list) => new Map(list.map((item) => [JSON.stringify(placeOf(item)), item])));
    return [...new Map([...then, ...now])].flatMap(([key, item]): Difference[] => {
      const place = placeOf(item);
      const [error] = (now.get(key) as { errors?: string[] } | undefined)?.errors ?? [];
      const found =
        then.has(key) && now.has(key)
          ? firstDifference(then.get(key), now.get(key), [])
          : `only ${then.has(key) ? 'study.json' : 'this run'} has it`;
      const subject = place.model === undefined ? place.dataset : `${place.model} on ${place.dataset}`;
      const message = `${subject}: ${found}.${error ? ` It failed in this run: ${error}` : ''}`;
      return found ? [{ kind: 'figure', ...place, message }] : [];
    });
  }
  const [before, after] = [stored, fresh].map(({ results }) => results.length);
  const differences = [
    ...compare([stored.results, fresh.results], ({ dataset, label }) => ({ dataset, model: label })),
    ...(isSameBuild ? compare([stored.datasets, fresh.datasets], ({ name }) => ({ dataset: name })) : []),
  ];
  if (differences.length > 0 || before === after) return differences;
  return [
    { kind: 'figure', message: `study.json has ${numberText(before)} results, and this run ${numberText(after)}.` },
  ];
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
