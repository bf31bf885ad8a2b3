/** The files of a commit, and their sizes. Lines are counted in the contents, since sums of diffs drift at merges. */
import { isFileMode } from './changes.js';
import { forEachField, type Repository } from './repository.js';
import { type Content, contentOf, OPENING_BYTES } from './source-files.js';

export interface TreeFile {
  path: string;
  blob: string;
}

export async function listFiles(
  repository: Repository,
  commit: string,
  isWanted: (path: string) => boolean,
): Promise<TreeFile[]> {
  const files: TreeFile[] = [];
  await forEachField(repository.read(['ls-tree', '-r', '-z', commit]), (entry) => {
    const tab = entry.indexOf('\t');
    const path = entry.slice(tab + 1);
    if (isFileMode(entry) && isWanted(path)) files.push({ path, blob: entry.slice(0, tab).split(' ')[2] });
  });
  return files;
}

export interface Measured {
  lines: number;
  content: Content;
}

const LINE_FEED = 10;

/** Streams `git cat-file --batch`: for each blob a line "name type size", that many bytes and a line feed. */
export async function measureBlobs(
  repository: Repository,
  blobs: ReadonlySet<string>,
  onBlob: () => void,
): Promise<Map<string, Measured>> {
  const measured = new Map<string, Measured>();
  let header = '';
  let body: { name: string; size: number; read: number; lines: number; isInLine: boolean } | undefined;
  const opening = Buffer.alloc(OPENING_BYTES);
  for await (const chunk of repository.read(['cat-file', '--batch', '--buffer'], blobs)) {
    for (let at = 0; at < chunk.length; ) {
      if (!body) {
        const end = chunk.indexOf(LINE_FEED, at);
        header += chunk.toString('latin1', at, end < 0 ? undefined : end);
        if (end < 0) break;
        const [name, , size] = header.split(' ');
        if (size !== undefined) body = { name, size: Number(size), read: 0, lines: 0, isInLine: false };
        [header, at] = ['', end + 1];
      } else if (body.read < body.size) {
        const part = chunk.subarray(at, at + body.size - body.read);
        if (body.read < OPENING_BYTES) part.copy(opening, body.read);
        for (let end = part.indexOf(LINE_FEED); end >= 0; end = part.indexOf(LINE_FEED, end + 1)) body.lines++;
        body.isInLine = part[part.length - 1] !== LINE_FEED;
        body.read += part.length;
        at += part.length;
      } else {
        const content = contentOf(opening.subarray(0, body.size));
        measured.set(body.name, { lines: body.lines + Number(body.isInLine), content });
        [body, at] = [undefined, at + 1];
        onBlob();
      }
    }
  }
  return measured;
}
