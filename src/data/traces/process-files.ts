/**
 * `strace -ff -o NAME` writes a file NAME.PID for each thread. Taken for separate runs, they would hide a burst across
 * threads, and make a run's temporary names look fixed. So they are merged into what `strace -f` would have written.
 */
import { groupBy } from '../../core/group.js';
import { readLines } from '../input.js';
import { headOf, type ProcessFiles, type TraceInput } from './files.js';
import { childIn, isStraceLine, namesProcess, timeOf } from './strace.js';
import { Stopwatch, secondsOf } from './times.js';

const NAME_AND_PID = /^(.+)\.(\d{1,9})(?:\.gz)?$/;

interface ProcessFile {
  path: string;
  pid: number;
  /** The time of its first line, or NaN. */
  firstTime: number;
  /** If that line starts a program. */
  program?: string;
  /** For each child, how long this process had run when it forked it. */
  forks: Map<number, number>;
}

/** `start` is in seconds since the run began. */
type StartedFile = ProcessFile & { start: number };

/** The paths in their order, with the files of each run of `strace -ff` joined in the place of its first process. */
export async function joinProcessFiles(paths: readonly string[]): Promise<TraceInput[]> {
  const joined = new Map<string, ProcessFiles | undefined>();
  for (const [name, alike] of groupBy([...new Set(paths)], (path) => NAME_AND_PID.exec(path)?.[1])) {
    if (name === undefined || alike.length < 2) continue;
    for (const run of runsAmong(await survey(alike)).filter(({ length }) => length > 1)) {
      for (const { path } of run) joined.set(path, undefined);
      const files = new Map(run.map(({ pid, path }) => [pid, path]));
      joined.set(run[0].path, { path: run[0].path, files, lines: () => mergedLines(run) });
    }
  }
  return paths.flatMap((path) => (joined.has(path) ? (joined.get(path) ?? []) : path));
}

/** Gives the seconds from a file's first line to each one. Without times, all processes go at one pace. */
function lineClock(): (line: string) => number {
  const stopwatch = new Stopwatch();
  let lines = 0;
  return (line) => stopwatch.read(secondsOf(timeOf(line))) + 1e-9 * lines++;
}

/** None, unless they hold strace's lines without process IDs. */
async function survey(paths: readonly string[]): Promise<ProcessFile[]> {
  const files: ProcessFile[] = [];
  for (const path of paths) {
    const head = await headOf(path);
    if (head.length === 0) continue;
    if (!head.some(isStraceLine) || head.some(namesProcess)) return [];
    const [forks, elapsed] = [new Map<number, number>(), lineClock()];
    for await (const lines of readLines(path)) {
      for (const line of lines) {
        const [seconds, child] = [elapsed(line), childIn(line)];
        if (child !== undefined) forks.set(child, seconds);
      }
    }
    // A slice would keep its whole batch of input alive.
    const program = structuredClone(/execve\("[^"]*"/.exec(head[0])?.[0]);
    files.push({
      path,
      pid: Number(NAME_AND_PID.exec(path)?.[2]),
      firstTime: secondsOf(timeOf(head[0])),
      program,
      forks,
    });
  }
  return files;
}

/**
 * Separate runs may be numbered too, so files are joined only on evidence: one forks the other, or both begin in
 * mid-program at the same moment, as the threads do that `strace -p` attaches to.
 */
function runsAmong(files: readonly ProcessFile[]): StartedFile[][] {
  const unclaimed = new Map(files.map((file) => [file.pid, file]));
  const childrenOf = ({ forks, program }: ProcessFile): ProcessFile[] =>
    [...forks.keys()]
      .flatMap((pid) => unclaimed.get(pid) ?? [])
      // Another run of the same program may have a child's ID for its number.
      .filter((child) => program === undefined || child.program !== program);
  const children = new Set(files.flatMap(childrenOf));
  const runs: StartedFile[][] = [];
  for (const root of files.filter((file) => !children.has(file))) {
    const family = [{ ...root, start: 0 }];
    for (const parent of family) {
      for (const child of childrenOf(parent)) {
        unclaimed.delete(child.pid);
        family.push({ ...child, start: parent.start + (parent.forks.get(child.pid) ?? 0) });
      }
    }
    const [other] = runs.at(-1) ?? [];
    const isAttached = other && !other.program && !root.program && Math.abs(root.firstTime - other.firstTime) < 1;
    if (!isAttached) runs.push([]);
    for (const file of family) runs[runs.length - 1].push(file);
  }
  return runs.map((run) => run.sort((a, b) => a.start - b.start));
}

interface TimedLine {
  text: string;
  time: number;
}

async function* timedLines({ path, pid, start }: StartedFile): AsyncGenerator<TimedLine[]> {
  const elapsed = lineClock();
  for await (const lines of readLines(path)) {
    yield lines.map((line) => ({ text: `${pid} ${line}`, time: start + elapsed(line) }));
  }
}

/** A k-way merge by time, a batch of lines at once. Only the files of running processes are open. */
async function* mergedLines(files: readonly StartedFile[]): AsyncGenerator<string[]> {
  const open = new Map<AsyncGenerator<TimedLine[]>, TimedLine[]>();
  /** Returns the time up to which the file is now known. */
  async function refill(source: AsyncGenerator<TimedLine[]>): Promise<number> {
    const { done, value } = await source.next();
    if (done) open.delete(source);
    else open.set(source, value);
    return done ? Infinity : value[value.length - 1].time;
  }
  try {
    for (let opened = 0; opened < files.length || open.size > 0; ) {
      let horizon = Infinity;
      for (const [source, lines] of open) horizon = Math.min(horizon, lines.at(-1)?.time ?? (await refill(source)));
      while (opened < files.length && files[opened].start <= horizon) {
        horizon = Math.min(horizon, await refill(timedLines(files[opened++])));
      }
      const due = [...open.values()].flatMap((lines) => {
        const later = lines.findIndex(({ time }) => time > horizon);
        return lines.splice(0, later < 0 ? lines.length : later);
      });
      if (due.length > 0) yield due.sort((a, b) => a.time - b.time).map(({ text }) => text);
    }
  } finally {
    for (const source of open.keys()) await source.return(undefined);
  }
}
