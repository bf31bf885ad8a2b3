/** OpenML's data sets and suites, by its version 1 API. The network is used only for what the cache lacks. */
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import * as v from 'valibot';
import { UserError } from '../../core/errors.js';
import { isFile } from '../input.js';
import { writeThroughDraft } from './draft.js';
import { cacheFolder } from './locate.js';

const SERVER = 'https://www.openml.org';
const LARGEST_ANSWER_BYTES = 20_000_000;
const LARGEST_FILE_BYTES = 4_000_000_000;
/** The API's own code for a database that is too busy. */
const BUSY = '107';

const scalar = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
/** The JSON is made from XML, so a list of one is that one item. */
const list = v.pipe(
  v.nullish(v.union([v.array(scalar), scalar]), []),
  v.transform((items) => [items].flat()),
);
const DATA = v.object({
  data_set_description: v.object({
    name: scalar,
    version: v.nullish(scalar, '1'),
    url: v.string(),
    md5_checksum: v.string(),
    format: v.nullish(v.string(), 'ARFF'),
    status: v.nullish(v.string(), 'active'),
    licence: v.nullish(v.string(), 'not stated'),
    default_target_attribute: list,
    row_id_attribute: list,
    ignore_attribute: list,
  }),
});
const SUITE = v.object({ study: v.object({ data: v.nullish(v.object({ data_id: list }), {}) }) });
const FAULT = v.object({ error: v.object({ code: scalar, message: v.string() }) });

const isSuiteName = (source: string): boolean => /^openml:suite\//i.test(source);

/** A data set is missing, cut, damaged or in a form that is not read. The rest of its suite can still run. */
class UnusableData extends UserError {}

interface Suite {
  sources: string[];
  passedOver: { name: string; reason: string }[];
}

/** Brings a data set or a suite into the cache. Returns what a suite stands for. */
export async function fetchOpenml(source: string, note?: (text: string) => void): Promise<Suite | undefined> {
  const fetchTable = (member: string) => openmlTable(member, (name) => note?.(`Downloading ${member}, ${name}.`));
  if (!isSuiteName(source)) return fetchTable(source).then(() => undefined);
  const group: Suite = { sources: [], passedOver: [] };
  for (const member of await openmlSuite(source)) {
    try {
      await fetchTable(member);
      group.sources.push(member);
    } catch (error) {
      if (!(error instanceof UnusableData)) throw error;
      group.passedOver.push({ name: member, reason: error.message });
    }
  }
  if (group.sources.length === 0) throw new UserError(group.passedOver[0].reason);
  return group;
}

/** The names of the data sets in `openml:suite/ID`, where ID is a number or an alias such as OpenML-CC18. */
async function openmlSuite(source: string): Promise<string[]> {
  const id = /^openml:suite\/([a-z\d][\w-]{0,99})$/i.exec(source)?.[1] ?? refuseName(source);
  const cached = await recall(`study/${id}`, SUITE);
  const answer = cached ?? (await ask(source, `study/${id}`, SUITE));
  const ids = [...new Set(answer.study.data.data_id)];
  if (ids.length === 0) throw new UserError(`${source} holds no data sets.`);
  if (!cached) await remember(`study/${id}`, answer);
  return ids.map((member) => `openml:${member}`);
}

/** The data set `openml:ID`. `onDownload` hears of it before the wait. */
export async function openmlTable(source: string, onDownload?: (name: string) => void) {
  if (isSuiteName(source)) throw new UserError(`${source} is a group of data sets, where one is needed.`);
  let { id, path, answer } = await lookInCache(source);
  if (!answer) {
    // Either of the two cached files may be the damaged one.
    answer = await ask(source, `data/${id}`, DATA);
    const { name, url, md5_checksum, format } = answer.data_set_description;
    if (!/arff/i.test(format))
      throw new UnusableData(`${source} is kept as ${format}, and only OpenML's ARFF is read.`);
    if (!(await hasChecksum(path, md5_checksum))) {
      onDownload?.(name);
      await downloadVerified(url, md5_checksum, path, source);
    }
    await remember(`data/${id}`, answer);
  }
  const { name, version, status, licence, ...columns } = answer.data_set_description;
  const doubt = `OpenML marks ${source} as ${status.replaceAll('_', ' ')}: it may have known faults.`;
  return {
    path,
    name,
    roles: {
      target: columns.default_target_attribute,
      aside: [...columns.row_id_attribute, ...columns.ignore_attribute],
    },
    notes: [`${source} is ${name}, version ${version}. Licence: ${licence}.`],
    cautions: status === 'active' ? [] : [doubt],
  };
}

/** `answer` is undefined unless the cache has a sound copy. */
async function lookInCache(source: string) {
  const id = /^openml:0*(\d{1,9})$/i.exec(source)?.[1] ?? refuseName(source);
  const [path, answer] = [join(openmlFolder(), `data/${id}.arff`), await recall(`data/${id}`, DATA)];
  const isSound = answer && (await hasChecksum(path, answer.data_set_description.md5_checksum));
  return { id, path, answer: isSound ? answer : undefined };
}

/** The file of `openml:ID`, for what must not download it. */
export async function cachedOpenml(source: string): Promise<string> {
  const { path, answer } = await lookInCache(source);
  if (answer) return path;
  throw new UserError(`${source} has not been fetched yet. Run: aisbench datasets fetch ${source}`);
}

function refuseName(source: string): never {
  throw new UserError(`${source}: OpenML's data goes by number, as in openml:31, and a suite as in openml:suite/99.`);
}

const serverAddress = (): string => process.env.AISBENCH_OPENML_URL || SERVER;

/** Servers number their data sets differently, so each has a folder of its own. */
function openmlFolder(): string {
  const host = URL.canParse(serverAddress()) ? new URL(serverAddress()).host : '';
  return join(cacheFolder(), 'openml', host.replace(/\W/g, '-'));
}

const answerFile = (question: string): string => join(openmlFolder(), `${question}.json`);

/** The cached answer, unless it is absent or damaged. */
function recall<Schema extends v.GenericSchema>(
  question: string,
  schema: Schema,
): Promise<v.InferOutput<Schema> | undefined> {
  return readFile(answerFile(question), 'utf8')
    .then((text) => v.parse(schema, JSON.parse(text)))
    .catch(() => undefined);
}

/** Call it only once what the answer describes has proved sound. */
const remember = (question: string, answer: unknown): Promise<void> =>
  writeThroughDraft(answerFile(question), (draft) => writeFile(draft, JSON.stringify(answer), { flush: true }));

async function ask<Schema extends v.GenericSchema>(
  source: string,
  question: string,
  schema: Schema,
): Promise<v.InferOutput<Schema>> {
  const { addressBelow, atMost, download, FailedDownload, parseAddress, shown } = await import('./download.js');
  const url = addressBelow(parseAddress(serverAddress(), 'AISBENCH_OPENML_URL'), `api/v1/json/${question}`);
  const unexpected = `${source}: ${shown(url)} did not answer as OpenML does`;
  return download(url, async ({ status, body }) => {
    const content = await json(atMost(LARGEST_ANSWER_BYTES, body, `${unexpected}.`)).catch((error) => {
      if (!(error instanceof SyntaxError)) throw error;
    });
    const answer = v.safeParse(schema, content);
    if (answer.success) return answer.output;
    const fault = v.safeParse(FAULT, content);
    if (!fault.success) throw new UnusableData(`${unexpected} (status ${status}).`);
    const { code, message } = fault.output.error;
    if (code === BUSY) throw new Error(message);
    throw new UnusableData(`${source}: OpenML answered ${JSON.stringify(message)} (code ${code}).`);
  }).catch((error) => {
    throw error instanceof FailedDownload && error.server === 'answering' ? new UnusableData(error.message) : error;
  });
}

async function hasChecksum(path: string, md5: string): Promise<boolean> {
  if (!isFile(path)) return false;
  const hash = createHash('md5');
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex') === md5.toLowerCase();
}

/** The API has just answered, so the network works: a failure here is this data set's, unless the server is overloaded. */
async function downloadVerified(address: string, md5: string, path: string, source: string): Promise<void> {
  const { atMost, download, FailedDownload, parseAddress } = await import('./download.js');
  await writeThroughDraft(path, async (draft) => {
    await download(parseAddress(address, `The address of ${source}`), async ({ ok, status, body }) => {
      if (!ok) throw new UserError(`Could not fetch ${source}: the server answered ${status}.`);
      const chunks = atMost(LARGEST_FILE_BYTES, body, `${source} is too large: the limit is 4 GB.`);
      // A pipeline could fail before its file is open, and so create the draft after it has been removed.
      await writeFile(draft, chunks, { flush: true });
    });
    if (await hasChecksum(draft, md5)) return;
    throw new UserError(`${source} does not match OpenML's checksum, ${md5}. It was not kept; try again.`);
  }).catch((error) => {
    const isOverloaded = error instanceof FailedDownload && error.server === 'overloaded';
    throw error instanceof UserError && !isOverloaded ? new UnusableData(error.message) : error;
  });
}
