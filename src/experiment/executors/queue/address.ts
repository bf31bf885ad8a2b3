import { isIP } from 'node:net';
import type { RedisOptions } from 'ioredis';
import { UserError } from '../../../core/errors.js';

const refuse = (fault: string): never => {
  throw new UserError(`--queue must look like redis://host:6379 or rediss://user:password@host:6379/0, but ${fault}.`);
};

const ENCODING = 'any special characters of a password must be percent-encoded';

/**
 * Parses a queue's address, since ioredis's own parser takes `REDISS://` for a plain connection. No message quotes the
 * address, since a mistyped one can have its password anywhere.
 */
export function parseQueueAddress(address: string): { server: string; options: RedisOptions } {
  const url = URL.canParse(address) ? new URL(address) : refuse(`this is not a valid address; ${ENCODING}`);
  if (!['redis:', 'rediss:'].includes(url.protocol)) refuse('this starts otherwise');
  if (!url.hostname) refuse('this names no host');
  if (url.hash || url.search || url.pathname.includes('@')) refuse(`this has extra text after the host; ${ENCODING}`);
  if (!/^(\/\d{0,9})?$/.test(url.pathname)) refuse('the part after the host is not a database number');
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const options: RedisOptions = {
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decoded(url.username) || undefined,
    password: decoded(url.password) || process.env.AISBENCH_QUEUE_PASSWORD,
    // Only a name may be sent as the server's name; a certificate is checked against an IP address too.
    ...(url.protocol === 'rediss:' && { tls: isIP(host) ? {} : { servername: host } }),
  };
  return { server: url.host, options };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return refuse('a % in its user name or password must be written as %25');
  }
}
