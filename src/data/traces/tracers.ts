/** The kernel's tracers that print one event a line. Any other line is a banner, a summary or the program's output. */
import { eventSink } from './kernel-events.js';
import { type CallSink, type LineParser, UNNAMED, withoutColour } from './sink.js';

interface TracerEvent {
  /** Missing on a line of the tracer's that is no call. */
  name?: string;
  id?: string;
  direction?: string;
  time?: string;
}

interface Tracer {
  eventIn(line: string): TracerEvent | undefined;
  areThreads: boolean;
}

/**
 * `0.038 ( 0.006 ms): true/283 brk() = 0`. A command's name is any 15 characters, and is left out when one thread is
 * traced. A call counts where it starts, so `... [continued]: brk()` is none.
 */
const PERF =
  /^ *(?<time>[\d.]{1,30}|\?) \( *(?:[\d.]{1,30} ms)? *\): (?:(?!\w+\(\w+: ).{0,16}?\/(?<id>\d{1,9}) )?(?: ?\.\.\. \[continued\]|(?:syscalls:sys_enter_)?(?<name>[a-z_]\w{0,63})\()/;

/**
 * `cat-2794 [000] ..... 62693.100001: ` as the kernel and trace-cmd print it, also with the thread group in brackets, and
 * `cat 2794 [000] 62693.100001: ` as `perf script` does, also with `pid/tid` or without the CPU.
 */
const FTRACE =
  /^.{0,40}?[- /](?<id>\d{1,9}) +(?:\( *[\d-]+\) +)?(?:\[\d+\] +(?:[\w.]{4,7} +)?|(?=\d+\.\d{6}))(?<time>\d[\d.]*): +(?:\d+ +)?(?:(?:raw_)?syscalls:)?sys_(?<event>.{1,80})/;
/** `sys_enter: NR 257 (`, `sys_enter_openat: `, `sys_openat(` and `sys_openat -> 0x3`, each after its `sys_`. */
const FTRACE_EVENT = /^(?:(enter|exit)(?:: +NR (\d+)|_(\w+):)|(\w+)(?:\(| (->)))/;

function ftraceEvent(line: string): TracerEvent | undefined {
  const { id, time, event = '' } = FTRACE.exec(line)?.groups ?? {};
  const match = FTRACE_EVENT.exec(event);
  if (match === null) return undefined;
  const [, edge, number, probe, call, arrow] = match;
  return { id, time, name: number ?? probe ?? call, direction: edge === 'exit' || arrow ? '<' : '>' };
}

/** A probe's name. `sys_exit_group` is the kernel's name of a call, and no probe. */
const PROBE = /\b(?:sys_(?<edge>enter|exit)_(?!group\b)|k(?<returns>ret)?probe:__[a-z\d]+_sys_)(?<name>\w{1,64})/;
const WHOLE_NUMBER = /(?<=^|[\s=/(:,-])(?<!\d:)\d{1,9}(?=[\s),]|:\s|$)/g;
const LEADING_TIME = /\d\d:\d\d:\d\d[\d.]*|\d+\.\d{6,}|\d{10,}/;

/** The user's own `printf` lays the line out, so the process is the nearest whole number before the probe, or else after. */
function probeEvent(line: string): TracerEvent | undefined {
  const probe = PROBE.exec(line);
  if (!probe?.groups) return undefined;
  const { edge, returns, name } = probe.groups;
  const [before, after] = [line.slice(0, probe.index), line.slice(probe.index + probe[0].length)];
  // A map of counts, printed at the end, has no order.
  if (line.startsWith('@')) return {};
  return {
    name,
    direction: edge === 'exit' || returns ? '<' : '>',
    id: before.match(WHOLE_NUMBER)?.at(-1) ?? /^\s+(?:\S+\s+)??(?:[pt]id[=: ]+)?(\d{1,9})(?:\s|$)/.exec(after)?.[1],
    time: LEADING_TIME.exec(before)?.[0],
  };
}

const TRACERS = {
  perf: { eventIn: (line) => PERF.exec(line)?.groups, areThreads: true },
  ftrace: { eventIn: ftraceEvent, areThreads: true },
  bpftrace: { eventIn: probeEvent, areThreads: false },
} satisfies Record<string, Tracer>;

export type TracerName = keyof typeof TRACERS;

export function tracerOf(lines: readonly string[]): TracerName | undefined {
  const has = (name: TracerName): boolean => lines.some((line) => TRACERS[name].eventIn(line));
  if (has('perf')) return 'perf';
  // A probe's full name, or bpftrace's banner, tells its lines from other text that mentions a probe.
  const isProven = lines.some((line) =>
    /^Attach(?:ing|ed) \d+ probes?|tracepoint:syscalls:|k(?:ret)?probe:/.test(line),
  );
  const areProbes = isProven || lines.every((line) => line.startsWith('#') || line.trim() === '' || PROBE.test(line));
  if (!isProven && has('ftrace')) return 'ftrace';
  // Several probes on a line are a trace a line, whose calls have the probes' names.
  const hasSeveral = lines.some((line) => /sys_e(?:nter|xit)_.*\ssys_e(?:nter|xit)_/.test(line));
  return areProbes && !hasSeveral && has('bpftrace') ? 'bpftrace' : undefined;
}

export function tracerParser(format: TracerName, sink: CallSink): LineParser {
  const { eventIn, areThreads }: Tracer = TRACERS[format];
  const report = eventSink(sink, areThreads);
  let event: TracerEvent | undefined;
  return {
    read(line) {
      event = eventIn(withoutColour(line));
      if (event?.name) report(event.id === undefined ? UNNAMED : Number(event.id), event.name, event.direction);
    },
    describe: () => ({ time: event?.time }),
  };
}
