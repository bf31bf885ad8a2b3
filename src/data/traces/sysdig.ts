/** sysdig's text, and the LID-DS recordings that were made with it. */
import { accessesOf, errorIn, hostAndPort, LONGEST_PATH, rolesOf } from './arguments.js';
import { eventSink } from './kernel-events.js';
import {
  type CallSink,
  FORKS,
  forgetOldest,
  LIVE_PROCESSES,
  type LineParser,
  type ProcessId,
  type StartedCall,
  withoutColour,
} from './sink.js';
import { secondsOf } from './times.js';

const NAME = String.raw`(?<name>[\w<>]{1,64})`;
const TIME = String.raw`(?<time>(?:\d{4}-\d\d-\d\d )?\d[\d:.]{0,30})`;

/** `34 12:02:36.2 2 echo (7896) > close`, also as (pid.tid) or (tid:vtid), and LID-DS 2019's `... 2 33 echo 7896 > close`. */
const SYSDIG = new RegExp(
  String.raw`^\d+ ${TIME} \d+ .{0,200}?[ (](?:-?\d+\.)?(?<id>-?\d{1,9})(?::\S{1,12})?\)? (?<direction>[<>]) ${NAME}(?:\s|$)`,
);
/** Nanoseconds, user, process, command, thread, call and direction. */
const LID_DS_2021 = new RegExp(
  String.raw`^(?<time>\d{16,20}) -?\d+ -?\d+ .{0,64}? (?<id>-?\d{1,9}) ${NAME} (?<direction>[<>])(?:\s|$)`,
);

const matchEvent = (line: string) => SYSDIG.exec(line) ?? LID_DS_2021.exec(line);

export const isSysdigLine = (line: string): boolean => matchEvent(line) !== null;

/** In the event with which a fork returns in the child. */
const FORKED_BY = /^res=0 .* ptid=(\d{1,9})/;
const PATH_KEYS = /^(?:name|path|filename|pathname|oldpath|newpath|target|linkpath|dir)$/;
const ROLE_KEYS = { dir: /^(?:old|new|link)?dir(?:fd)?$/, flags: /^flags$/, family: /^domain$/, type: /^type$/ };

/**
 * Newer versions record no event as a call is entered. They repeat its program or address at the very end of the one that
 * leaves it, behind the free text.
 */
const REPEATED_AT_END = / (?:gid=\S+ (filename=\S+)|size=\d+ (tuple=\S+(?: \S+)?)) ?$/;

/** The `key=value` pairs of an event. A process's command line and a buffer, which are free text, end them. */
function parametersIn(text: string): [key: string, value: string][] {
  const parts = ` ${text}`.split(/ (?:exe|data)=/, 1)[0].split(/ (\w+)=/);
  return Array.from({ length: parts.length >> 1 }, (_, at) => [parts[2 * at + 1], parts[2 * at + 2].trim()]);
}

/** `10.0.0.1:5->10.0.0.2:80` or `10.0.0.2:80`, with -R `10.0.0.2:http`, or a Unix socket's `ffff01->ffff02 /run/socket`. */
function addressIn(value: string): string | undefined {
  const [, host, port] = /^(?:\S*->)?([\da-f.:]+):([\w-]+)$/.exec(value) ?? [];
  return host === undefined ? /(?:^| )([/@].*)$/.exec(value)?.[1] : hostAndPort(host, port);
}

/** sysdig names the arguments, and spreads them over the event that enters a call and the one that leaves it. */
function sysdigAccesses(call: string, entering: string, leaving: string) {
  const results = parametersIn(leaving);
  const parameters = new Map(
    [...parametersIn(entering), ...results].filter(([, value]) => !/^(?:NULL|<NA>)$/.test(value)),
  );
  const take = (keys: RegExp): string | undefined => {
    const [key = '', value] = [...parameters].find(([name]) => keys.test(name)) ?? [];
    parameters.delete(key);
    return value;
  };
  const values = rolesOf(call)?.map((role) => {
    if (role === '-') return undefined;
    if (role === 'address') return addressIn(take(/^addr$/) ?? take(/^tuple$/) ?? '');
    // A relative path is followed by the whole one in brackets.
    return role === 'path'
      ? take(PATH_KEYS)
          ?.slice(0, 2 * LONGEST_PATH + 2)
          .replace(/^([^/].*?)\((?:\/.*|\1)\)$/, '$1')
      : take(ROLE_KEYS[role]);
  });
  return accessesOf(call, values ?? [], errorIn(results[0]?.[1]));
}

export function sysdigParser(sink: CallSink): LineParser {
  const report = eventSink(sink, true);
  const entered = new Map<number, StartedCall & { parameters: string }>();
  let time: string | undefined;
  const parents = new Map<ProcessId, number>();
  let withPath: StartedCall | undefined;
  return {
    read(text, line) {
      const plain = withoutColour(text);
      const event = matchEvent(plain);
      if (!event?.groups) return;
      const { name, id, direction } = event.groups;
      time = event.groups.time;
      const thread = Number(id);
      const parent = FORKS.has(name) ? FORKED_BY.exec(plain.slice(event[0].length))?.[1] : undefined;
      if (parent && parents.set(thread, Number(parent)).size > LIVE_PROCESSES) forgetOldest(parents);
      report(thread, name, direction);
      if (rolesOf(name) === undefined) return;
      const parameters = plain.slice(event[0].length);
      if (direction === '>') {
        if (entered.set(thread, { name, line, text, parameters }).size > LIVE_PROCESSES) forgetOldest(entered);
        return;
      }
      const started = entered.get(thread);
      const entering =
        started?.name === name ? started.parameters : (REPEATED_AT_END.exec(parameters)?.slice(1).join('') ?? '');
      entered.delete(thread);
      for (const access of sysdigAccesses(name, entering, parameters)) {
        withPath = started?.parameters.includes(access.target) ? started : undefined;
        sink.access?.(thread, access, secondsOf(time));
      }
      withPath = undefined;
    },
    describe: (thread) => ({
      time,
      parent: parents.get(thread),
      ...(withPath && { line: withPath.line, text: withPath.text }),
    }),
  };
}
