/** What system calls act on: files, programs and network addresses. */

export type Action =
  | 'run'
  | 'read'
  | 'write'
  | 'inspect'
  | 'enter'
  | 'create'
  | 'link'
  | 'rename'
  | 'delete'
  | 'change'
  | 'mount'
  | 'socket'
  | 'connect'
  | 'bind'
  | 'send';

export interface Access {
  action: Action;
  /** A path as the program gave it, `host:port`, or for `socket` its family and type. */
  target: string;
  /** Such as `ENOENT`, if the call failed. */
  error?: string;
}

/** Starts a path that is relative to a folder's file descriptor. Opening that folder was an access of its own. */
export const OPEN_FOLDER = '(open folder)';

/** The accesses of a set of traces. */
export interface AccessLog {
  /** Each different access once. */
  distinct: readonly Access[];
  /** For each trace, `ACCESS_FIELDS` numbers for each of its accesses. */
  ofTrace: readonly Float64Array[];
}

/** The place in `distinct`, the call's place in its trace, the calls of the run so far, and the time in seconds or NaN. */
export const ACCESS_FIELDS = 4;

export interface LoggedAccess {
  /** Its place in `distinct`. */
  code: number;
  trace: number;
  /** The call's place in the trace, from 0. */
  call: number;
  /** How many calls all processes of the run had made. */
  clock: number;
  seconds: number;
}

/** The accesses of the traces of one run, in the order in which they were recorded. */
export function accessesOfRun({ ofTrace }: AccessLog, traces: Iterable<number>): LoggedAccess[] {
  const accesses: LoggedAccess[] = [];
  for (const trace of traces) {
    const fields = ofTrace[trace];
    for (let at = 0; at < fields.length; at += ACCESS_FIELDS) {
      accesses.push({ code: fields[at], trace, call: fields[at + 1], clock: fields[at + 2], seconds: fields[at + 3] });
    }
  }
  return accesses.sort((a, b) => a.clock - b.clock);
}

/** Numbers different accesses in order of first appearance. */
export class AccessTable {
  readonly distinct: Access[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(access: Access): number {
    const key = `${access.action} ${access.error ?? ''} ${access.target}`;
    let code = this.codes.get(key);
    if (code === undefined) {
      // A path is a slice that keeps its whole batch of input alive, so a copy is stored.
      code = this.distinct.push(structuredClone(access)) - 1;
      this.codes.set(key, code);
    }
    return code;
  }
}
