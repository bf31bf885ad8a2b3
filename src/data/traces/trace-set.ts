import { codesIn, recode } from '../../core/equal-traces.js';
import { UserError } from '../../core/errors.js';
import { checkLimit } from '../../core/limits.js';
import { ACCESS_FIELDS, type TraceSet } from '../../core/traces.js';
import { splitNames } from './plain.js';
import { areCharacters, plainReadings } from './plain-layout.js';

/** Each trace as a list of calls, or as text: names between spaces, or one character a call. */
export type Traces = TraceSet | readonly (readonly (string | number)[])[] | readonly string[];

/** Numbers call names in order of first appearance. */
export class SymbolTable {
  readonly symbols: string[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(name: string): number {
    let code = this.codes.get(name);
    if (code === undefined) {
      code = this.symbols.push(name) - 1;
      checkLimit('alphabet', this.symbols.length, 'different calls');
      this.codes.set(name, code);
    }
    return code;
  }
}

/** `known` are the calls of a fitted model, whose traces were text of the same kind. */
export function toTraceSet(given: Traces, known?: readonly string[]): TraceSet {
  if (isTraceSet(given)) return given;
  if (!Array.isArray(given)) throw new UserError('Traces must be an array, such as [["open", "read", "close"]].');
  const traces: readonly unknown[] = given;
  const texts = traces.filter((trace) => typeof trace === 'string').map((text) => text.trim());
  const byCharacter = known === undefined ? holdsCharacters(texts) : areCharacters(known);
  const table = new SymbolTable();
  const encode = (trace: unknown, index: number): Int32Array => {
    const calls = typeof trace === 'string' ? splitText(trace.trim(), byCharacter) : trace;
    if (!Array.isArray(calls) || !calls.every((call) => typeof call === 'string' || Number.isFinite(call))) {
      throw new UserError(`Trace ${index + 1} is neither text nor an array of call names.`);
    }
    return new Int32Array(calls.map((call) => table.codeOf(String(call))));
  };
  return { traces: traces.map(encode), symbols: table.symbols, ids: traces.map((_, index) => `trace ${index + 1}`) };
}

function isTraceSet(given: Traces): given is TraceSet {
  return typeof given === 'object' && given !== null && 'traces' in given;
}

function splitText(text: string, byCharacter: boolean): string[] {
  return byCharacter && !/\s/.test(text) ? [...text.normalize()] : splitNames(text);
}

function holdsCharacters(texts: readonly string[]): boolean {
  // Each text is a trace, so of two readings only that as characters is left.
  const format = plainReadings(texts).at(-1);
  if (format === 'call-lines' && !areCharacters(texts)) {
    throw new UserError('These look like the calls of one trace. Give an array of traces: [["open", "read"]].');
  }
  return format === 'characters';
}

/** The traces of both sets, those of `first` first. */
export function joinTraces(first: TraceSet, second: TraceSet): TraceSet {
  const symbols = [...new Set([...second.symbols, ...first.symbols])];
  const codes = codesIn(symbols, first.symbols);
  const [early, late] = [first, second].map(
    ({ traces, accesses }) => accesses ?? { distinct: [], ofTrace: traces.map(() => new Float64Array()) },
  );
  const shifted = (fields: Float64Array) =>
    fields.map((value, at) => (at % ACCESS_FIELDS === 0 ? value + early.distinct.length : value));
  return {
    symbols,
    traces: [...first.traces.map((trace) => recode(trace, codes)), ...second.traces],
    ids: [...first.ids, ...second.ids],
    files: [...(first.files ?? []), ...(second.files ?? [])],
    accesses: (first.accesses ?? second.accesses) && {
      distinct: [...early.distinct, ...late.distinct],
      ofTrace: [...early.ofTrace, ...late.ofTrace.map(shifted)],
    },
  };
}

/** The names of the calls that occur in a set's traces, sorted. */
export function callsMade({ symbols, traces }: TraceSet): string[] {
  const made = new Uint8Array(symbols.length);
  for (const trace of traces) for (let at = 0; at < trace.length; at++) made[trace[at]] = 1;
  return symbols.filter((_, code) => made[code]).sort();
}
