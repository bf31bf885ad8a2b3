/** Which argument of which system call says what the call acts on. Nothing else of a call's arguments is ever kept. */
import { type Access, type Action, OPEN_FOLDER } from '../../core/accesses.js';

/** `dir` is the folder descriptor that the next `path` is relative to, and `-` an argument that is not read. */
export type Role = 'dir' | 'path' | 'flags' | 'address' | 'family' | 'type' | '-';

/** `open` is `read` or `write`, by its flags. The `security_` and `sched_` names are Tracee's. */
const TABLE: [action: Action | 'open', roles: string, calls: string][] = [
  ['run', 'path', 'execve sched_process_exec'],
  ['run', 'dir path', 'execveat'],
  ['open', 'path flags', 'open security_file_open'],
  ['open', 'dir path flags', 'openat openat2'],
  ['write', 'path', 'creat truncate truncate64'],
  ['inspect', 'path', 'stat lstat stat64 lstat64 statfs statfs64 access readlink getxattr lgetxattr'],
  ['inspect', 'dir path', 'newfstatat fstatat64 statx faccessat faccessat2 readlinkat'],
  ['enter', 'path', 'chdir chroot'],
  ['create', 'path', 'mkdir mknod'],
  ['create', 'dir path', 'mkdirat mknodat'],
  ['link', 'path path', 'link symlink'],
  ['link', 'dir path dir path', 'linkat'],
  ['link', 'path dir path', 'symlinkat'],
  ['rename', 'path path', 'rename'],
  ['rename', 'dir path dir path', 'renameat renameat2'],
  ['delete', 'path', 'unlink rmdir security_inode_unlink'],
  ['delete', 'dir path', 'unlinkat'],
  ['change', 'path', 'chmod chown lchown chown32 utime utimes setxattr lsetxattr removexattr lremovexattr'],
  ['change', 'dir path', 'fchmodat fchmodat2 fchownat utimensat futimesat'],
  ['mount', '- path', 'mount'],
  ['mount', 'path', 'umount umount2'],
  ['socket', 'family type', 'socket'],
  ['connect', '- address', 'connect security_socket_connect'],
  ['bind', '- address', 'bind security_socket_bind'],
  ['send', '- - - - address', 'sendto'],
  ['send', '- address', 'sendmsg sendmmsg'],
];

const CALLS = new Map(
  TABLE.flatMap(([action, roles, calls]) =>
    calls.split(' ').map((call) => [call, { action, roles: roles.split(' ') as Role[] }] as const),
  ),
);

/** The roles of a call's arguments in their order, if the call acts on anything. */
export const rolesOf = (call: string): readonly Role[] | undefined => CALLS.get(call)?.roles;

/** These only say that the call is to be made again, or finishes later. */
const NOT_FAILURES = /^E(?:AGAIN|INTR|INPROGRESS|ALREADY|RESTART\w*)$/;
const WORKING_FOLDER = /^(?:AT_FDCWD|-100|0x(?:ffffffff)?ffffff9c|4294967196)/;
/** O_WRONLY, O_RDWR, O_CREAT and O_TRUNC. */
const WRITING_BITS = 0o1103;
/** PATH_MAX. The kernel refuses a longer path. */
export const LONGEST_PATH = 4_096;

const writes = (flags = ''): boolean =>
  /O_(?:WRONLY|RDWR|CREAT|TRUNC)/.test(flags) || (Number(flags) & WRITING_BITS) !== 0;

/** Linux's numbers, for the recorders that print no names. */
const FAMILIES: Record<string, string> = { 1: 'UNIX', 2: 'INET', 10: 'INET6', 16: 'NETLINK', 17: 'PACKET' };
const TYPES: Record<string, string> = { 1: 'STREAM', 2: 'DGRAM', 3: 'RAW', 5: 'SEQPACKET' };

function socketKind(family: string, type = ''): string {
  const familyName = /[a-z]\w+/i.exec(family.replace(/^0x\w+|[AP]F_/, ''))?.[0] ?? FAMILIES[Number(family)] ?? family;
  const typeName = /STREAM|DGRAM|RAW|SEQPACKET/.exec(type)?.[0] ?? TYPES[Number(type) & 0xf] ?? 'other';
  return `${familyName.toUpperCase().replace('LOCAL', 'UNIX')} ${typeName}`;
}

/**
 * The accesses of one call. `values` are its arguments by position, undefined where the recorder gives none: a path as
 * plain text, an address as `host:port` or a socket's path, and the rest as names or numbers.
 */
export function accessesOf(call: string, values: readonly (string | undefined)[], error?: string): Access[] {
  const { action: listed, roles = [] } = CALLS.get(call) ?? {};
  if (listed === undefined) return [];
  const action = listed === 'open' ? (writes(values[roles.indexOf('flags')]) ? 'write' : 'read') : listed;
  const accesses: Access[] = [];
  for (let at = 0; at < roles.length; at++) {
    let target = values[at];
    if (!target) continue;
    if (roles[at] === 'family') target = socketKind(target, values[at + 1]);
    else if (roles[at] !== 'path' && roles[at] !== 'address') continue;
    const folder = roles[at - 1] === 'dir' && target[0] !== '/' ? values[at - 1] : undefined;
    if (folder !== undefined && !WORKING_FOLDER.test(folder)) target = `${OPEN_FOLDER}/${target}`;
    target = target.slice(0, LONGEST_PATH);
    accesses.push(error === undefined || NOT_FAILURES.test(error) ? { action, target } : { action, target, error });
  }
  return accesses;
}

export const hostAndPort = (host: string, port: string | number): string =>
  host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;

/** Linux's error numbers 1 to 40, and from 88 those of sockets. */
const FILE_ERRORS = `PERM NOENT SRCH INTR IO NXIO 2BIG NOEXEC BADF CHILD AGAIN NOMEM ACCES FAULT NOTBLK BUSY EXIST XDEV
  NODEV NOTDIR ISDIR INVAL NFILE MFILE NOTTY TXTBSY FBIG NOSPC SPIPE ROFS MLINK PIPE DOM RANGE DEADLK NAMETOOLONG NOLCK
  NOSYS NOTEMPTY LOOP`.split(/\s+/);
const SOCKET_ERRORS = `NOTSOCK DESTADDRREQ MSGSIZE PROTOTYPE NOPROTOOPT PROTONOSUPPORT SOCKTNOSUPPORT OPNOTSUPP
  PFNOSUPPORT AFNOSUPPORT ADDRINUSE ADDRNOTAVAIL NETDOWN NETUNREACH NETRESET CONNABORTED CONNRESET NOBUFS ISCONN NOTCONN
  SHUTDOWN TOOMANYREFS TIMEDOUT CONNREFUSED HOSTDOWN HOSTUNREACH ALREADY INPROGRESS`.split(/\s+/);

/** The error in a call's result as the kernel returns it, such as `-2`, or `-2(ENOENT)` with its name. */
export function errorIn(result: string | undefined): string | undefined {
  const number = -Number.parseInt(result ?? '', 10);
  const named = /^(?:-\d+\()?(E[A-Z\d]+)/.exec(result ?? '')?.[1];
  if (named !== undefined || !(number > 0)) return named;
  return `E${FILE_ERRORS[number - 1] ?? SOCKET_ERRORS[number - 88] ?? (number >= 512 ? 'RESTART' : number)}`;
}
