import { rolesOf } from './arguments.js';
import {
  type CallOrigin,
  type CallSink,
  FORKS,
  forgetOldest,
  LIVE_PROCESSES,
  type LineParser,
  type ProcessId,
  type StartedCall,
  UNNAMED,
  withoutColour,
} from './sink.js';
import { straceAccesses } from './strace-arguments.js';
import { secondsOf } from './times.js';

/** `[pid 7] ` on a terminal and `7 ` in a file, with the command name of -Y. */
const PROCESS = String.raw`(?:\[pid\s+(\d{1,9})(?:<[^>]{0,64}>)?\]\s|(\d{1,9})(?:<[^>]{0,64}>)?\s)?`;
/** The times of -t, -tt, -ttt and -r, the call number of -n and the address of -i. */
const DECORATIONS = String.raw`\s*(?:\d[\d:.]{0,30}\s)?(?:\(\+ *[\d.]+\) )?(?:\[ *[\da-f?]+\] ){0,2}`;
/** ltrace writes a system call as `SYS_read` or `read@SYS`, and may name a library before or after a function. */
const EVENT = String.raw`(?:(?:[\w.+-]{1,64}->)?([A-Za-z_]\w{0,127}(?:@[\w.+-]{1,64})?)\(|<\.\.\. ([\w@.+-]+) resumed|(\+\+\+ )(?:exited|killed|superseded)|--- (?:SIG|stopped))`;
const LINE = new RegExp(`^${PROCESS}${DECORATIONS}${EVENT}`);
/** Of -t, -tt or -ttt. The short number of -r is no time of day. */
const TIME = new RegExp(String.raw`^${PROCESS}\s*(\d\d:\d\d:\d\d[\d.]*|\d{9,}[\d.]*)\s`);
const RESULT = /\)\s+=\s(?:[-\d?"']|<void>|nil)|<(?:unfinished|detached|no return|pid changed to \d+) \.\.\.>/;
const ATTACHED = /Process (\d{1,9}) attached/;
const CHILD = /\)\s+=\s(\d{1,9})/;
const ENDINGS = new Set(['exit_group', 'exit', 'SYS_exit_group', 'SYS_exit']);

const spelled = (name: string): string =>
  name.includes('@') ? name.replace(/^(\w+)@SYS$/, 'SYS_$1').split('@')[0] : name;

export const timeOf = (line: string): string | undefined => TIME.exec(line)?.[3];

export function namesProcess(line: string): boolean {
  const [, bracketedId, plainId] = LINE.exec(line) ?? [];
  return (bracketedId ?? plainId) !== undefined;
}

/** The ID that a fork returns on this line. */
export function childIn(line: string): number | undefined {
  const [, , , name, resumedName] = LINE.exec(line) ?? [];
  const child = FORKS.has(name ?? resumedName) ? CHILD.exec(line) : null;
  return child ? Number(child[1]) : undefined;
}

export function isStraceLine(text: string): boolean {
  const line = withoutColour(text);
  const match = LINE.exec(line);
  if (match === null) return /^\S{0,100}strace: Process \d+ attached/.test(line);
  return match[3] === undefined || RESULT.test(line);
}

/**
 * Reads strace's or ltrace's output, also with the traced program's own output mixed in. A call counts where it starts, so an
 * `unfinished` line is a call and its `resumed` line is none.
 *
 * On a terminal or pipe, strace -f prints `[pid N]` only while it traces more than one process. The lines without it
 * are joined here to the process that they belong to.
 */
export class StraceParser implements LineParser {
  /** In order of first call. */
  private readonly live = new Set<number>();
  /** Of the processes known to have been forked. */
  private readonly parents = new Map<ProcessId, number | undefined>();
  /** Processes in the middle of a fork. A child may make calls before the fork returns its ID. */
  private readonly forking = new Set<number>();
  private unnamedIsInCall = false;
  /**
   * A call whose line other output has cut in two. Without a `[pid N]` in front, it may be that output itself,
   * so it counts only once its result arrives.
   */
  private cut: (StartedCall & { process: number; counted: boolean }) | undefined;
  /** The calls with a path or an address whose results are still to come. */
  private readonly unfinished = new Map<number, StartedCall>();
  /** The call whose accesses are being reported. */
  private returned: StartedCall | undefined;

  constructor(private readonly sink: CallSink) {}

  read(text: string, lineNumber: number): void {
    const line = withoutColour(text);
    const match = LINE.exec(line);
    if (match === null) {
      this.readOtherOutput(line, lineNumber);
      return;
    }
    const [, bracketedId, plainId, written, resumedName, exit] = match;
    const name = written === undefined ? undefined : spelled(written);
    const id = bracketedId ?? plainId;
    const process = id === undefined ? this.soleProcess() : Number(id);
    const isCut = name !== undefined && !RESULT.test(line);
    if (isCut && bracketedId === undefined) {
      // Plain IDs come from -o, whose file holds no other output. So with one, this is a program's numbered listing.
      if (id === undefined) this.cut ??= { process, name, counted: false, line: lineNumber, text };
      this.readOtherOutput(line, lineNumber);
      return;
    }
    this.cut = isCut ? { process, name, counted: true, line: lineNumber, text } : undefined;
    if (exit !== undefined) this.end(process);
    if (name === undefined && resumedName === undefined) return;
    if (id !== undefined && this.live.has(UNNAMED)) this.identifyUnnamed(process, name === undefined);
    // The C library's `exit` stays unfinished, and makes more calls.
    if (name !== undefined) this.call(process, name, name === 'exit' && line.includes('<unfinished'));
    else if (resumedName === 'exit') this.end(process);
    if (name !== undefined && rolesOf(name)) {
      const started = { name, line: lineNumber, text };
      if (isCut || line.endsWith('...>')) this.awaitResult(process, started);
      else this.reportAccesses(process, started, line);
    }
    this.noteOutcome(process, name ?? resumedName, line);
  }

  finish(): void {
    this.countCut();
    for (const process of this.unfinished.keys()) this.finishCall(process);
  }

  describe(process: ProcessId, current: string): Partial<CallOrigin> {
    const { line, text = current } = this.returned ?? this.cut ?? {};
    const parent = this.parents.get(process);
    return { line, text, time: timeOf(withoutColour(text)), parent: parent === UNNAMED ? undefined : parent };
  }

  private readOtherOutput(line: string, lineNumber: number): void {
    // Output without a final newline runs into strace's next line.
    const start = line.lastIndexOf('[pid ');
    if (start > 0) {
      this.read(line.slice(start), lineNumber);
      return;
    }
    const { cut } = this;
    this.noteChild(ATTACHED, line, cut && FORKS.has(cut.name) ? cut.process : this.soleForking());
    if (cut === undefined || !RESULT.test(line)) return;
    this.countCut();
    this.noteOutcome(cut.process, cut.name, line);
  }

  private countCut(): void {
    const { cut } = this;
    if (cut?.counted === false) {
      this.call(cut.process, cut.name);
      if (rolesOf(cut.name)) this.awaitResult(cut.process, cut);
    }
    this.cut = undefined;
  }

  private awaitResult(process: number, started: StartedCall): void {
    if (this.unfinished.set(process, started).size > LIVE_PROCESSES) forgetOldest(this.unfinished);
  }

  /** Without a `resultLine`, the call never returned. */
  private finishCall(process: number, resultLine = ''): void {
    const started = this.unfinished.size > 0 ? this.unfinished.get(process) : undefined;
    if (started === undefined) return;
    this.unfinished.delete(process);
    this.reportAccesses(process, started, resultLine);
  }

  private reportAccesses(process: number, started: StartedCall, resultLine: string): void {
    const line = withoutColour(started.text);
    this.returned = started;
    for (const access of straceAccesses(started.name, line, resultLine)) {
      this.sink.access?.(process, access, secondsOf(timeOf(line)));
    }
    this.returned = undefined;
  }

  private soleProcess(): number {
    for (const process of this.live) return process;
    return UNNAMED;
  }

  /** The parent of a new process, unless several could be. */
  private soleForking(): number | undefined {
    return this.forking.size === 1 ? [...this.forking][0] : undefined;
  }

  /** A process in the middle of a call shows itself by resuming it. Otherwise it is the one that nobody forked. */
  private identifyUnnamed(process: number, resumes: boolean): void {
    if (this.live.has(process) || this.parents.has(process) || this.unnamedIsInCall !== resumes) return;
    const others = [...this.live].filter((other) => other !== UNNAMED);
    this.live.clear();
    for (const member of [process, ...others]) this.live.add(member);
    for (const [child, parent] of this.parents) if (parent === UNNAMED) this.parents.set(child, process);
    if (this.forking.delete(UNNAMED)) this.forking.add(process);
    const started = this.unfinished.get(UNNAMED);
    if (started) this.unfinished.set(process, started).delete(UNNAMED);
    this.sink.identify(process);
  }

  private noteOutcome(process: number, name: string, line: string): void {
    if (process === UNNAMED) this.unnamedIsInCall = line.trimEnd().endsWith('...>');
    if (this.unfinished.size > 0 && this.cut === undefined && !line.endsWith('...>')) this.finishCall(process, line);
    if (!FORKS.has(name)) return;
    if (CHILD.test(line) || /\)\s+=\s[-?]/.test(line)) this.forking.delete(process);
    else if (this.forking.add(process).size > LIVE_PROCESSES) forgetOldest(this.forking);
    this.noteChild(ATTACHED, line, process);
    this.noteChild(CHILD, line, process);
  }

  private noteChild(pattern: RegExp, line: string, parent: number | undefined): void {
    const child = pattern.exec(line);
    if (child !== null) this.adopt(Number(child[1]), parent);
  }

  private adopt(child: number, parent: number | undefined): void {
    if (this.parents.set(child, parent).size > LIVE_PROCESSES) forgetOldest(this.parents);
  }

  private call(process: number, name: string, goesOn = false): void {
    const isEarlyChild = this.forking.size > 0 && !this.live.has(process) && !this.parents.has(process);
    if (isEarlyChild) this.adopt(process, this.soleForking());
    this.finishCall(process);
    this.sink.call(process, name);
    // With -qq there is no exit line to wait for.
    if (ENDINGS.has(name) && !goesOn) this.end(process);
    else if (this.live.add(process).size > LIVE_PROCESSES) forgetOldest(this.live);
  }

  private end(process: number): void {
    this.finishCall(process);
    this.live.delete(process);
    this.parents.delete(process);
    this.forking.delete(process);
    this.sink.end(process);
  }
}
