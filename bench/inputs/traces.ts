/** Seeded runs of a made-up program, which chains routines of calls. An anomalous run now and then makes stray calls. */
import { Random } from '../../dist/core/random.js';
import type { TraceSet } from '../../dist/core/traces.js';

export interface TraceShape {
  traces: number;
  length: number;
}

export type TraceRole = 'self' | 'normal' | 'anomalous';

const CALLS =
  `read write openat close fstat lseek mmap munmap mprotect brk ioctl access pipe2 dup2 getpid socket connect
  sendto recvfrom bind listen accept4 wait4 uname fcntl fsync getdents64 getcwd chdir rename mkdir unlink readlink chmod
  umask getuid getgid futex poll statx`.split(/\s+/);
const ROUTINES = 120;
const STRAY_SHARE = 0.03;

export function tracesOf({ traces, length }: TraceShape, role: TraceRole): TraceSet {
  const program = new Random('bench program');
  const routines = Array.from({ length: ROUTINES }, () => ({
    calls: Array.from({ length: 3 + program.integer(8) }, () => Math.floor(CALLS.length * program.next() ** 2)),
    next: program.sample(ROUTINES, 4),
  }));
  const random = program.fork(role);
  function run(): Int32Array {
    const calls: number[] = [];
    for (let routine = routines[0]; calls.length < length; routine = routines[random.pick(routine.next)]) {
      calls.push(...routine.calls);
      if (role === 'anomalous' && random.chance(STRAY_SHARE)) calls.push(random.integer(CALLS.length));
    }
    return Int32Array.from(calls.slice(0, length));
  }
  const runs = Array.from({ length: traces }, run);
  return { symbols: CALLS, traces: runs, ids: runs.map((_, at) => `${role} ${at}`) };
}
