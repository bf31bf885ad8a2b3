/** The one zip reader, for tables, workbooks, NumPy archives and traces. yauzl checks sizes, but not CRC-32 sums. */
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { type Entry, fromBufferPromise, openPromise, type ZipFile } from 'yauzl';
import { messageOf, UserError } from '../core/errors.js';

export interface Member {
  /** Its path in the zip. */
  name: string;
  /** Unpacked, in bytes. Reading fails if there are more. */
  size: number;
  /** Fails after the last bytes if they do not match their checksum. */
  bytes(): AsyncGenerator<Uint8Array>;
}

const MOST_MEMBERS = 10_000;
/** Unpacking this much takes about half a second. */
const LARGEST_VERIFIED_FIRST = 200_000_000;
/** Folders, and what macOS and Windows add unasked. */
const CLUTTER = /\/$|(?:^|\/)(?:__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;
const DIRECTORY_ENTRY = 'PK\x01\x02';

/** Lists a zip's files without unpacking any. */
export async function openZip(content: string | Buffer, file: string): Promise<{ members: Member[]; close(): void }> {
  const refuse = (error: unknown): never => {
    throw new UserError(`${file} cannot be read as a zip or a workbook (${messageOf(error).split('\n')[0]}).`);
  };
  const opening = typeof content === 'string' ? openPromise(content, { autoClose: false }) : fromBufferPromise(content);
  const zip = await opening.catch(refuse);
  const entries = await readDirectory(zip, content).catch((error) => {
    zip.close();
    return refuse(error);
  });
  async function* bytesOf(entry: Entry): AsyncGenerator<Uint8Array> {
    try {
      if (entry.isEncrypted()) throw new Error('it has a password');
      let checksum = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error(`it is damaged: ${entry.fileName} fails its checksum`);
    } catch (error) {
      refuse(error);
    }
  }
  const members = entries
    .filter(({ fileName }) => !CLUTTER.test(fileName))
    .map((entry) => ({ name: entry.fileName, size: entry.uncompressedSize, bytes: () => bytesOf(entry) }));
  return { members, close: () => zip.close() };
}

/**
 * Checks a member's checksum before it is parsed, so that damage is not reported as a bad cell and no answer is printed
 * from it. A very large one is checked only as it is read, so that a limit can still refuse it early.
 */
export async function verifyFirst({ size, bytes }: Member): Promise<void> {
  if (size <= LARGEST_VERIFIED_FIRST) for await (const _ of bytes());
}

/** No checksum covers the directory, where damage could rename or hide a file. It must agree with the rest of the zip. */
async function readDirectory(zip: ZipFile, content: string | Buffer): Promise<Entry[]> {
  if (zip.entryCount > MOST_MEMBERS) throw new Error(`it holds over ${MOST_MEMBERS.toLocaleString('en')} files`);
  const entries: Entry[] = [];
  let storedBytes = 0;
  for await (const entry of zip.eachEntry()) {
    const { fileName } = await zip.readLocalFileHeaderPromise(entry);
    if (!fileName.equals(entry.fileNameRaw)) throw new Error(`it is damaged: ${entry.fileName} has two names`);
    storedBytes += entry.compressedSize;
    entries.push(entry);
  }
  if (storedBytes > zip.fileSize) throw new Error('it is damaged: its files overlap');
  const start = Number(zip.readEntryCursor);
  const next =
    typeof content === 'string'
      ? buffer(createReadStream(content, { start, end: start + 3 }))
      : content.subarray(start, start + 4);
  if ((await next).toString('latin1') === DIRECTORY_ENTRY) throw new Error('it is damaged: it miscounts its files');
  return entries;
}
