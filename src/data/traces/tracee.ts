/** Tracee's output: its tables (pkg/cmd/printer), and JSON in its first form and as the v1beta1 event. */
import { messageOf } from '../../core/errors.js';
import { errorAt } from '../tables/sheet.js';
import { accessesOf, errorIn, hostAndPort, rolesOf } from './arguments.js';
import { eventSink } from './kernel-events.js';
import { type CallSink, type LineParser, processNamer } from './sink.js';
import { secondsOf } from './times.js';

interface TraceeEvent {
  name: string;
  host?: string;
  thread?: string;
  parent?: string;
  time?: string;
  result?: string;
  /** In the order of the call's own. A socket address is written out as Go or JSON prints it. */
  values(): string[];
}

const HEADER = /^TIME(?:\(s\))? .*\bCOMM +(PID(?:\/host)? +TID\b.*?) +EVENT +ARGS/;
const DEFAULT_COLUMNS = 'PID TID RET';
/** Tracee alone puts a colon before the microseconds. */
const TABLE_TIME = /^\d\d:\d\d:\d\d:\d{6} /;
const FIRST_JSON = /^\{(?=.*"eventName":)(?=.*"(?:hostT|t)hreadId":)(?=.*"(?:args|returnValue)":)/;
const V1BETA1_JSON = /^\{.*"workload":\s*\{.*"process":\s*\{/;

const POINTER = /^(?:0x[\da-f]+|<unknown>)$/;

export const isTraceeTable = (line: string): boolean =>
  HEADER.test(line) || (TABLE_TIME.test(line) && rowPattern(DEFAULT_COLUMNS).test(line));

export const isTraceeJson = (line: string): boolean => FIRST_JSON.test(line) || V1BETA1_JSON.test(line);

/** A command's name may hold spaces, so a row is matched by the numbers between it and the event. */
function rowPattern(columns: string): RegExp {
  const numbers = columns.split(/ +/).map((column) => {
    const name = column.replace('/host', '');
    // Of `1   /5100`, the host's ID is the one that no other container shares.
    return name === 'RET' ? String.raw`(?<RET>-?\d+)` : String.raw`(?:\d{1,7} */)?(?<${name}>\d{1,7})`;
  });
  return new RegExp(String.raw`^(?<time>\d[\d:.]+) .{0,300}? ${numbers.join(' +')} +(?<name>[A-Za-z_][\w.]*)(?: +|$)`);
}

function tableEvent(line: string, row: RegExp): TraceeEvent | undefined {
  const match = row.exec(line);
  if (!match?.groups) return undefined;
  const { time, name, TID: thread, PPID: parent, RET: result } = match.groups;
  const listed = `, ${line.slice(match[0].length)}`;
  const values = () => listed.split(/, \w+: /).slice(1);
  // Newer versions have no column RET.
  return { name, thread, parent, time, result: result ?? /, returnValue: (-?\d+)$/.exec(listed)?.[1], values };
}

type Json = Record<string, unknown>;

const textOf = (value: unknown): string | undefined =>
  value === undefined || value === null ? undefined : typeof value === 'object' ? JSON.stringify(value) : String(value);

/** v1beta1 names an argument's value after its type: `{ "name": "pathname", "str": "/etc/hosts" }`. */
const argumentText = ({ name, type, ...value }: Json): string => textOf(Object.values(value)[0]) ?? '';

function jsonEvent(line: string): TraceeEvent | undefined {
  const event = JSON.parse(line);
  const process = event.workload?.process;
  const name = process ? event.name : event.eventName;
  if (typeof name !== 'string' || name === '') return undefined;
  const listed = event.args ?? event.data;
  const all: Json[] = Array.isArray(listed) ? listed.filter(Boolean) : [];
  const returned = all.find((argument) => argument.name === 'returnValue');
  const thread = process?.thread;
  return {
    name,
    host: textOf(event.hostName),
    thread: textOf(
      process
        ? (thread?.host_tid ?? thread?.hostTid ?? thread?.tid ?? process.host_pid ?? process.hostPid ?? process.pid)
        : (event.hostThreadId ?? event.threadId),
    ),
    parent: textOf(process?.ancestors?.[0]?.host_pid ?? event.hostParentProcessId ?? event.parentProcessId),
    // A count of nanoseconds has more digits than a number of JSON keeps.
    time: /"timestamp":\s*"?([^",{}]+)/.exec(line)?.[1],
    result: returned ? argumentText(returned) : textOf(event.returnValue),
    values: () => all.map(argumentText),
  };
}

/** In `map[sa_family:AF_INET sin_addr:10.0.0.1 sin_port:80]`, or the same as JSON or as Protocol Buffers' text. */
function addressIn(values: readonly string[]): string | undefined {
  const text = values.find((value) => /^(?:map\[|\{|sa_family:)/.test(value)) ?? '';
  const field = (key: string) => new RegExp(`${key}"?:"?([^\\s",\\]}]+)`, 'i').exec(text)?.[1];
  const host = field('sin6?_?addr');
  return host === undefined ? field('sun_?path') : hostAndPort(host, field('sin6?_?port') ?? 0);
}

export function traceeParser(file: string, sink: CallSink): LineParser {
  const [report, processOn] = [eventSink(sink, true), processNamer()];
  let row = rowPattern(DEFAULT_COLUMNS);
  let event: TraceeEvent | undefined;

  function eventIn(line: string, lineNumber: number): TraceeEvent | undefined {
    const header = line[0] === 'T' ? HEADER.exec(line) : null;
    if (header) row = rowPattern(header[1].replace(/[^\w/ ]/g, ''));
    if (!/^\{\s*"/.test(line)) return tableEvent(line, row);
    try {
      return jsonEvent(line);
    } catch (error) {
      throw errorAt(file, lineNumber, `JSON Lines needs one whole object on each line (${messageOf(error)}).`);
    }
  }

  return {
    read(line, lineNumber) {
      event = eventIn(line.trim(), lineNumber);
      if (event === undefined) return;
      const { name, host, thread, result, time } = event;
      const [process, roles] = [processOn(host, thread), rolesOf(name)];
      report(process, name);
      if (roles === undefined) return;
      const all = event.values();
      const values = roles.map((role, at) => {
        if (role === 'address') return addressIn(all);
        // openat2's flags, and a path that Tracee could not read, are printed as pointers.
        const isPointer = role === 'flags' ? name === 'openat2' : role === 'path' && POINTER.test(all[at]);
        return isPointer ? undefined : all[at];
      });
      for (const access of accessesOf(name, values, errorIn(result))) sink.access?.(process, access, secondsOf(time));
    },
    describe: () => ({ time: event?.time, parent: event?.parent && processOn(event.host, event.parent) }),
  };
}
