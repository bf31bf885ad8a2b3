import { rolesOf } from './arguments.js';
import { type AuditRecords, auditAccesses } from './audit-arguments.js';
import { type CallSink, forgetOldest, type LineParser, type ProcessId, processNamer } from './sink.js';
import { ARCHITECTURES } from './syscall-names.js';
import { secondsOf } from './times.js';

const RECORD = /^(?:node=\S+ )?type=\S+ msg=audit\(/;
/** 1300 is the record's number, which the kernel log prints in place of its name. */
const SYSCALL_RECORD = /(?:type=SYSCALL|type=1300|: SYSCALL) /;
const CALL = /(?: arch=(\w+))? syscall=([\w-]+(?:\(\w+\))?)/;
/** An enriched log repeats the call by name, after the raw fields. */
const CALL_BY_NAME = / SYSCALL=(\w+)/;
const PROCESS = / pid=(\d{1,9}) /;
const PARENT = / ppid=(\d{1,9}) /;
/** As auditd names it, or syslog after the time. */
const HOST = /^(?:node=|\w{3} +\d+ [\d:]+ |\d{4}-\d\d-\d\dT\S+ )(\S+) /;
/** Seconds since 1970, or a date from `ausearch -i`, before the serial number. */
const TIME = /audit\(([^)]{1,40}):\d+\)/;

const ARGUMENT_RECORD = /(?:type=|: )(?:(PATH|1302)|(SOCKADDR|1306)|OPENAT2|1337) /;
/** All records of an event share its time and serial number. */
const EVENT = /audit\([^)]{1,60}\)/;
/** The records of events at the same moment may be interleaved, but not of more than this many. */
const OPEN_EVENTS = 256;

interface AuditEvent extends AuditRecords {
  call?: { process: ProcessId; name: string; line: number };
}

export const isAuditLine = (line: string): boolean =>
  RECORD.test(line) || (SYSCALL_RECORD.test(line) && CALL.test(line));

/**
 * Reads the SYSCALL records of auditd, raw, enriched or from `ausearch -i`, with their PATH, SOCKADDR and OPENAT2 records.
 * Calls get their names, unless the model that will score them knows only numbers.
 */
export function auditParser(sink: CallSink, known: readonly string[]): LineParser {
  const isByNumber = known.length > 0 && known.every((call) => /^\d+$/.test(call));
  const tables = new Map<string, string[]>();
  for (const { name, code, calls } of ARCHITECTURES) {
    const names = calls.trim().split(/\s+/);
    tables.set(name, names).set(code, names);
  }
  const processOn = processNamer();
  const events = new Map<string, AuditEvent>();
  let reported: { line: number; text: string } | undefined;

  /** `ausearch -i` prints an event's records in reverse, so any of them may be the one that completes it. */
  function addRecord(line: string, add: (event: AuditEvent) => void): void {
    const key = `${HOST.exec(line)?.[1]} ${EVENT.exec(line)?.[0]}`;
    const event = events.get(key) ?? { paths: [] };
    add(event);
    const { call, syscall = '' } = event;
    const accesses = call && auditAccesses(call.name, event);
    if (!call || !accesses) {
      if (events.set(key, event).size > OPEN_EVENTS) forgetOldest(events);
      return;
    }
    events.delete(key);
    reported = { line: call.line, text: syscall };
    for (const access of accesses) sink.access?.(call.process, access, secondsOf(TIME.exec(syscall)?.[1]));
    reported = undefined;
  }

  return {
    read(line, lineNumber) {
      if (!SYSCALL_RECORD.test(line)) {
        const [record, isPath, isAddress] = ARGUMENT_RECORD.exec(line) ?? [];
        if (isPath) addRecord(line, ({ paths }) => paths.push(line));
        else if (record)
          addRecord(line, (event) => Object.assign(event, isAddress ? { address: line } : { how: line }));
        return;
      }
      const [call, pid] = [CALL.exec(line), PROCESS.exec(line)];
      if (call === null || pid === null) return;
      const [, architecture, written] = call;
      const names = tables.get(architecture) ?? [];
      const listed = CALL_BY_NAME.exec(line)?.[1] ?? names[Number(written)] ?? '-';
      const name = listed === '-' ? written : listed;
      const process = processOn(HOST.exec(line)?.[1], pid[1]);
      if (isByNumber) sink.call(process, names.includes(written) ? String(names.indexOf(written)) : written);
      else sink.call(process, name);
      if (rolesOf(name)) {
        addRecord(line, (event) => Object.assign(event, { syscall: line, call: { process, name, line: lineNumber } }));
      }
      // `pid` is the thread group, which outlives the `exit` of one thread.
      if (name === 'exit_group') sink.end(process);
    },
    describe(_, current) {
      const text = reported?.text ?? current;
      const parent = PARENT.exec(text)?.[1];
      return { ...reported, time: TIME.exec(text)?.[1], parent: parent && processOn(HOST.exec(text)?.[1], parent) };
    },
  };
}
