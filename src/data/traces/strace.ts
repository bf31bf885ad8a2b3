import { type CallSink, forgetOldest, LIVE_PROCESSES, type LineParser, UNNAMED } from './sink.js';

/** `[pid 7] ` on a terminal and `7 ` in a file, with the command name of -Y. */
const PROCESS = String.raw`(?:\[pid\s+(\d{1,9})(?:<[^>]{0,64}>)?\]\s|(\d{1,9})(?:<[^>]{0,64}>)?\s)?`;
/** The times of -t, -tt, -ttt and -r, the call number of -n and the address of -i. */
const DECORATIONS = String.raw`\s*(?:\d[\d:.]{0,30}\s)?(?:\(\+ *[\d.]+\) )?(?:\[ *[\da-f?]+\] ){0,2}`;
const EVENT = String.raw`(?:([a-z_]\w{0,63})\(|<\.\.\. (\w+) resumed|(\+\+\+ )(?:exited|killed|superseded)|--- (?:SIG|stopped))`;
const LINE = new RegExp(`^${PROCESS}${DECORATIONS}${EVENT}`);
const RESULT = /\)\s+=\s[-\d?]|<(?:unfinished|detached|pid changed to \d+) \.\.\.>/;
const ATTACHED = /Process (\d{1,9}) attached/;
const CHILD = /\)\s+=\s(\d{1,9})/;
/** From the traced program, a terminal recording or a strace that colours its output. */
const COLOUR = /\p{Cc}\[[\d;]*[mK]/gu;
const FORKS = new Set(['clone', 'clone3', 'fork', 'vfork']);

const withoutColour = (text: string): string => (text.includes('\u001b') ? text.replace(COLOUR, '') : text);

export function isStraceLine(text: string): boolean {
  const line = withoutColour(text);
  const match = LINE.exec(line);
  if (match === null) return /^\S{0,100}strace: Process \d+ attached/.test(line);
  return match[3] === undefined || RESULT.test(line);
}

/**
 * Reads strace's output, also with the traced program's own output mixed in. A call counts where it starts, so an
 * `unfinished` line is a call and its `resumed` line is none.
 *
 * On a terminal or pipe, strace -f prints `[pid N]` only while it traces more than one process. The lines without it
 * are joined here to the process that they belong to.
 */
export class StraceParser implements LineParser {
  /** In order of first call. */
  private readonly live = new Set<number>();
  /** Processes known to have been forked, while the first process is still unnamed. */
  private readonly children = new Set<number>();
  private unnamedIsInCall = false;
  /**
   * A call whose line other output has cut in two. Without a `[pid N]` to vouch for it, it may be that output itself,
   * and counts only once its result arrives.
   */
  private cut: { process: number; name: string; counted: boolean } | undefined;

  constructor(private readonly sink: CallSink) {}

  read(text: string): void {
    const line = withoutColour(text);
    const match = LINE.exec(line);
    if (match === null) {
      this.readOtherOutput(line);
      return;
    }
    const [, bracketedId, plainId, name, resumedName, exit] = match;
    const id = bracketedId ?? plainId;
    const process = id === undefined ? this.soleProcess() : Number(id);
    const isCut = name !== undefined && !RESULT.test(line);
    if (isCut && bracketedId === undefined) {
      // Plain IDs come from -o, whose file holds no other output. So with one, this is a program's numbered listing.
      if (id === undefined) this.cut ??= { process, name, counted: false };
      this.readOtherOutput(line);
      return;
    }
    this.cut = isCut ? { process, name, counted: true } : undefined;
    if (exit !== undefined) this.end(process);
    if (name === undefined && resumedName === undefined) return;
    if (id !== undefined && this.live.has(UNNAMED)) this.identifyUnnamed(process, name === undefined);
    if (name !== undefined) this.call(process, name);
    this.noteOutcome(process, name ?? resumedName, line);
  }

  finish(): void {
    if (this.cut?.counted === false) this.call(this.cut.process, this.cut.name);
    this.cut = undefined;
  }

  private readOtherOutput(line: string): void {
    // Output without a final newline runs into strace's next line.
    const start = line.lastIndexOf('[pid ');
    if (start > 0) {
      this.read(line.slice(start));
      return;
    }
    this.noteChild(ATTACHED, line);
    const { cut } = this;
    if (cut === undefined || !RESULT.test(line)) return;
    this.finish();
    this.noteOutcome(cut.process, cut.name, line);
  }

  private soleProcess(): number {
    for (const process of this.live) return process;
    return UNNAMED;
  }

  /** A process in the middle of a call shows itself by resuming it. Otherwise it is the one that nobody forked. */
  private identifyUnnamed(process: number, resumes: boolean): void {
    if (this.live.has(process) || this.children.has(process) || this.unnamedIsInCall !== resumes) return;
    const others = [...this.live].filter((other) => other !== UNNAMED);
    this.live.clear();
    for (const member of [process, ...others]) this.live.add(member);
    this.children.clear();
    this.sink.identify(process);
  }

  private noteOutcome(process: number, name: string, line: string): void {
    if (process === UNNAMED) this.unnamedIsInCall = line.trimEnd().endsWith('...>');
    if (!FORKS.has(name)) return;
    this.noteChild(ATTACHED, line);
    this.noteChild(CHILD, line);
  }

  private noteChild(pattern: RegExp, line: string): void {
    const child = this.live.has(UNNAMED) ? pattern.exec(line) : null;
    if (child === null) return;
    if (this.children.add(Number(child[1])).size > LIVE_PROCESSES) forgetOldest(this.children);
  }

  private call(process: number, name: string): void {
    this.sink.call(process, name);
    // With -qq there is no exit line to wait for.
    if (name === 'exit_group' || name === 'exit') this.end(process);
    else if (this.live.add(process).size > LIVE_PROCESSES) forgetOldest(this.live);
  }

  private end(process: number): void {
    this.live.delete(process);
    this.sink.end(process);
  }
}
