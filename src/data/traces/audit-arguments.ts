/** auditd writes a call's paths and address as PATH and SOCKADDR records, beside the SYSCALL record of the same event. */
import type { Access } from '../../core/accesses.js';
import { accessesOf, errorIn, hostAndPort, rolesOf } from './arguments.js';

/** The records of one event that have been read. */
export interface AuditRecords {
  syscall?: string;
  paths: string[];
  address?: string;
  /** The flags of openat2, whose own argument is a pointer. */
  how?: string;
}

const field = (record: string, key: string): string | undefined => {
  const start = record.indexOf(` ${key}=`);
  return start < 0 ? undefined : /^(?:"[^"]*"|[^\s\p{Cc}]*)/u.exec(record.slice(start + key.length + 2))?.[0];
};

/** `ausearch -i` prints a date where the log has seconds, and writes out names and flags. */
const isInterpreted = (record: string): boolean => !/audit\([\d.]+:\d+\)/.test(record);

/** A raw log quotes text, or writes it in hexadecimal if it holds a space or an unusual character. */
function textIn(record: string, key: string): string | undefined {
  const value = field(record, key);
  if (value === undefined || value === '(null)') return undefined;
  if (value[0] === '"') return value.slice(1, -1);
  if (!isInterpreted(record)) return Buffer.from(value, 'hex').toString();
  return record.slice(record.indexOf(` ${key}=`) + key.length + 2).split(/ \w+=/, 1)[0];
}

const [AF_UNIX, AF_INET, AF_INET6] = [1, 2, 10];

function addressIn(record = ''): string | undefined {
  const hex = / saddr=((?:[\dA-F]{2})+)/.exec(record)?.[1];
  if (hex === undefined) {
    const [, host, port] = / laddr=(\S+) lport=(\d+)/.exec(record) ?? [];
    return host === undefined ? / path=(.*?) \}/.exec(record)?.[1] : hostAndPort(host, port);
  }
  // A struct sockaddr, whose family is little-endian on every architecture that has a table of calls here.
  const bytes = Buffer.from(hex, 'hex');
  if (bytes[0] === AF_UNIX)
    return bytes
      .toString('utf8', 2)
      .replace(/^\0(?!\0)/, '@')
      .split('\0', 1)[0];
  if (bytes[0] === AF_INET && bytes.length >= 8)
    return hostAndPort(bytes.subarray(4, 8).join('.'), bytes.readUInt16BE(2));
  if (bytes[0] !== AF_INET6 || bytes.length < 24) return undefined;
  const groups = bytes.toString('hex', 8, 24).replace(/.{4}(?!$)/g, '$&:');
  return `${new URL(`http://[${groups}]`).hostname}:${bytes.readUInt16BE(2)}`;
}

/** The paths that the call named. The kernel also lists their folders, a program's interpreters, and items without a name. */
function namedPaths({ paths }: AuditRecords): string[] {
  const inOrder = paths.toSorted((a, b) => Number(field(a, 'item')) - Number(field(b, 'item')));
  const named = inOrder.filter((record) => !/ (?:name|obj)type=PARENT/.test(record));
  return [...new Set(named.flatMap((record) => textIn(record, 'name') ?? []))];
}

/** Undefined while records of the event are still to come. */
export function auditAccesses(call: string, records: AuditRecords): Access[] | undefined {
  const { syscall, paths, address, how = '' } = records;
  const roles = rolesOf(call) ?? [];
  if (syscall === undefined) return undefined;
  if (roles.includes('address') ? address === undefined : paths.length < Number(field(syscall, 'items')))
    return undefined;
  const error = errorIn(field(syscall, 'exit'));
  // After an execve, `exe` is the new program.
  const names = paths.length === 0 && call === 'execve' && !error ? [textIn(syscall, 'exe')] : namedPaths(records);
  const values = roles.map((role, at) => {
    if (role === 'path') return names.shift();
    if (role === 'address') return addressIn(address);
    if (call === 'openat2' && role === 'flags') return field(how, 'oflag')?.replace(/^0/, '0o0');
    const value = field(syscall, `a${at}`);
    return value === undefined || isInterpreted(syscall) ? value : `0x${value}`;
  });
  return accessesOf(call, values, error);
}
