/** What system calls act on: files, programs and network addresses. */

export const ACTIONS = [
  'run',
  'read',
  'write',
  'inspect',
  'enter',
  'create',
  'link',
  'rename',
  'delete',
  'change',
  'mount',
  'socket',
  'connect',
  'bind',
  'send',
] as const;

export type Action = (typeof ACTIONS)[number];

export interface Access {
  action: Action;
  /** A path as the program gave it, `host:port`, or for `socket` its family and type. */
  target: string;
  /** Such as `ENOENT`, if the call failed. */
  error?: string;
}

/** Starts a path that is relative to a folder's file descriptor. Opening that folder was an access of its own. */
export const OPEN_FOLDER = '(open folder)';

/** Equal for equal accesses. Joining copies the path, so a key keeps no batch of input alive. */
export const keyOfAccess = ({ action, error, target }: Access): string => [action, error, target].join(' ');

/** Numbers different accesses in order of first appearance. */
export class AccessTable {
  readonly distinct: Access[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(access: Access): number {
    const key = keyOfAccess(access);
    let code = this.codes.get(key);
    if (code === undefined) {
      const { action, target, error } = access;
      // A path is a slice that keeps its whole batch of input alive, so the key's copy of it is stored.
      const copy = key.slice(key.length - target.length);
      code = this.distinct.push(error === undefined ? { action, target: copy } : { action, target: copy, error }) - 1;
      this.codes.set(key, code);
    }
    return code;
  }
}
