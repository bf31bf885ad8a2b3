/** Reads a call's arguments and error as strace prints them. */
import type { Access } from '../../core/accesses.js';
import { accessesOf, hostAndPort, rolesOf } from './arguments.js';

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;
/** What -y and -yy put behind a file descriptor. */
const ANNOTATION = /<.*?>(?=[,)]| <unfinished)/y;
const ESCAPE = /\\(?:x([\da-f]{2})|([0-7]{1,3})|(.))/g;
const LETTER_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', v: '\v', f: '\f' };
/** Anchored, so that text in a message's data is never taken for its address. */
const SOCKET_ADDRESS = /^\[?\{(?:msg_hdr=\{)?(?:msg_name=\{)?sa_family=AF_(?:UNIX|LOCAL|INET6?), ([^}]*)/;

/** Text that neither ends an argument nor starts a string, an annotation or a bracket. */
const PLAIN = /[^"<()[\]{},]*/y;

/** The first `count` arguments of the call whose opening bracket is at `start`. */
function splitArguments(line: string, start: number, count: number): string[] {
  const values: string[] = [];
  for (let from = start + 1, at = from, depth = 0; depth >= 0 && values.length < count; at++) {
    PLAIN.lastIndex = at;
    at = PLAIN.test(line) ? PLAIN.lastIndex : line.length;
    const sign = line[at];
    if (sign === undefined) return [...values, line.slice(from).trim()];
    if (sign === '"' || sign === '<') {
      const skipped = sign === '"' ? STRING : ANNOTATION;
      skipped.lastIndex = at;
      if (!skipped.test(line)) return [...values, line.slice(from, at).trim()];
      at = skipped.lastIndex - 1;
    } else if (sign === '(' || sign === '[' || sign === '{') depth++;
    else if (sign !== ',') depth--;
    if (depth < 0 || (sign === ',' && depth === 0)) {
      values.push(line.slice(from, at).trim());
      from = at + 1;
    }
  }
  return values;
}

/** The text of a quoted argument. strace writes each byte outside ASCII as an escape. */
function unquote(value: string | undefined): string | undefined {
  if (value?.[0] !== '"') return undefined;
  const text = value.slice(1, value.lastIndexOf('"'));
  if (!text.includes('\\')) return text;
  const bytes = text.replace(ESCAPE, (_, hex, octal, letter) =>
    letter ? (LETTER_ESCAPES[letter] ?? letter) : String.fromCharCode(Number.parseInt(hex ?? octal, hex ? 16 : 8)),
  );
  return Buffer.from(bytes, 'latin1').toString();
}

function addressIn(value = ''): string | undefined {
  const fields = SOCKET_ADDRESS.exec(value)?.[1];
  const text = unquote(fields?.slice(fields.indexOf('"')));
  if (fields === undefined || text === undefined) return undefined;
  const port = /^sin6?_port=htons\((\d+)\)/.exec(fields)?.[1];
  if (port !== undefined) return hostAndPort(text, port);
  return fields.startsWith('sun_path=@') ? `@${text}` : text;
}

/** No quote may follow, so that text in an argument is never taken for the result. */
const ERROR = /=\s-1\s(E[A-Z\d]+)\s\([^"]{0,200}$/;

/** `line` holds the call's start, and `resultLine` its result: the same line, unless the call was left unfinished. */
export function straceAccesses(call: string, line: string, resultLine: string): Access[] {
  const roles = rolesOf(call) ?? [];
  if (roles.includes('address') && !line.includes('sa_family=')) return [];
  const values = splitArguments(line, line.indexOf(`${call}(`) + call.length, roles.length).map((value, at) => {
    if (roles[at] === 'path') return unquote(value);
    return roles[at] === 'address' ? addressIn(value) : value;
  });
  return accessesOf(call, values, ERROR.exec(resultLine)?.[1]);
}
