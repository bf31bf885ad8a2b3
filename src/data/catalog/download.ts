/** All downloads go through here. They follow the user's proxy, retry a busy server, and never print a password. */
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { isUserError, messageOf, UserError } from '../../core/errors.js';

const ATTEMPTS = 4;
const FIRST_PAUSE_SECONDS = 0.25;
const LONGEST_PAUSE_SECONDS = 60;
/** How long a server may stay silent. A whole download has no time limit, since it may be large. */
const IDLE_TIMEOUT_MS = 120_000;
const RETRIED = [429, 500, 502, 503, 504];
const OVERLOADED = [429, 503];

/** Every try failed. A server that is silent or overloaded would fail other downloads too. */
export class FailedDownload extends UserError {
  constructor(
    message: string,
    readonly server: 'silent' | 'overloaded' | 'answering',
  ) {
    super(message);
  }
}

/** `what` is the option or variable that gave it. A mistyped address is not quoted, since its password could be anywhere. */
export function parseAddress(address: string, what: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // A bare / ? or # in a password would make a host of the user, and a path of the password.
  const isMisspelt = /\/\/[^/]*:[^@]*[/?#].*@|%(?![\da-f]{2}).*@/i.test(address);
  if (url && /^https?:$/.test(url.protocol) && !isMisspelt) return url;
  const encoding = 'any special characters of a password must be percent-encoded';
  throw new UserError(`${what} must look like https://host/folder or https://user:password@host/folder; ${encoding}.`);
}

export function addressBelow(root: URL, path: string): URL {
  const url = new URL(root);
  url.pathname = `${root.pathname.replace(/\/$/, '')}/${encodeURI(path).replaceAll("'", '%27')}`;
  return url;
}

/** Without the user, the password and the query, which may hold a token. */
export const shown = ({ origin, pathname }: URL): string => origin + pathname;

/** Gives the server's answer to `read`, and tries again if the server is busy or the answer breaks off. */
export async function download<Result>(url: URL, read: (response: Response) => Promise<Result>): Promise<Result> {
  const dispatcher = proxyAgent();
  try {
    for (let attempt = 1; ; attempt++) {
      let pause = FIRST_PAUSE_SECONDS * 2 ** (attempt - 1);
      let server: FailedDownload['server'] = 'silent';
      try {
        const response = await fetch(shown(url) + url.search, { dispatcher, headers: credentialsOf(url) });
        server = OVERLOADED.includes(response.status) ? 'overloaded' : 'answering';
        if (!RETRIED.includes(response.status)) return await read(response);
        const asked = secondsToWait(response);
        pause = Math.max(pause, asked);
        throw new Error(`the server answered ${response.status}${asked > 0 ? `, and asks to wait ${asked} s` : ''}`);
      } catch (error) {
        if (isUserError(error)) throw error;
        if (attempt === ATTEMPTS || pause > LONGEST_PAUSE_SECONDS) {
          throw new FailedDownload(`Could not fetch ${shown(url)}: ${rootCause(error)}.`, server);
        }
      }
      await sleep(1000 * pause);
    }
  } finally {
    await dispatcher.destroy();
  }
}

function proxyAgent(): EnvHttpProxyAgent {
  const proxyIn = (name: string): string => {
    const value = process.env[name] || process.env[name.toUpperCase()];
    // As curl does, a proxy without a scheme is taken for a plain one.
    return value ? parseAddress(value.includes('://') ? value : `http://${value}`, name.toUpperCase()).href : '';
  };
  const [httpProxy, httpsProxy] = ['http_proxy', 'https_proxy'].map(proxyIn);
  return new EnvHttpProxyAgent({
    httpProxy,
    httpsProxy,
    headersTimeout: IDLE_TIMEOUT_MS,
    bodyTimeout: IDLE_TIMEOUT_MS,
  });
}

/** `fetch` refuses an address with a password, and drops this header when it is sent on to another host. */
function credentialsOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}` };
}

/** Retry-After holds seconds or a date. */
function secondsToWait({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return Number(value) || Math.ceil((Date.parse(value) - Date.now()) / 1000) || 0;
}

function rootCause(error: unknown): string {
  const cause = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause;
  return cause ? rootCause(cause) : messageOf(error);
}

/** The chunks as they come, until they pass `most` bytes. */
export async function* atMost(
  most: number,
  chunks: AsyncIterable<Uint8Array> | null,
  refusal: string,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks ?? []) {
    size += chunk.length;
    if (size > most) throw new UserError(refusal);
    yield chunk;
  }
}
