/** Which field of an event holds what. */
import { plainName } from '../tables/spellings.js';
import type { TraceOptions } from './format-names.js';

export type Role = 'call' | 'process' | 'name' | 'host' | 'parent' | 'time' | 'direction';

const SURE_CALLS = 'eventname evttype syscalltype syscall syscallname systemcall call callname';
const LISTS = 'eventsequence sequence calls syscalls events';

/** Tracee's, Falco's, sysdig's and BETH's names among others, best first. A thread comes first, as with `strace -f`. */
const USUAL_NAMES: Record<Role, string> = {
  call: `${SURE_CALLS} apicall api event eventtype ${LISTS} syscallid syscallnr syscallnumber eventid`,
  process: `hostthreadid threadid threadtid tid hostprocessid processid procpid processpid pid thread process
    traceid trace blockid sessionid session`,
  /** Of a row that is a whole trace. */
  name: 'id name file',
  host: 'hostname evthostname host node',
  parent: 'hostparentprocessid parentprocessid procppid ppid',
  time: 'timestamp time evttime evtoutputtime evtrawtime evtdatetime datetime ts',
  direction: 'evtdir direction dir',
};

export interface Slot {
  role: Role;
  /** Of two fields for one role, the lower counts. */
  rank: number;
}

/** Falco keeps an event's fields under `output_fields`. */
const keyOf = (field: string): string => plainName(field.replace(/^output_fields\./, ''));

const USUAL_SLOTS = new Map(
  (Object.entries(USUAL_NAMES) as [Role, string][]).flatMap(([role, names]) =>
    names.split(/\s+/).map((name, rank): [string, Slot] => [name, { role, rank }]),
  ),
);

/** What a field is for, by its name. A name that the user gave replaces the usual ones. */
export function slotOf(field: string, given: TraceOptions = {}): Slot | undefined {
  const key = keyOf(field);
  const named = (['call', 'process'] as const).find((role) => given[role] !== undefined && keyOf(given[role]) === key);
  if (named) return { role: named, rank: 0 };
  const usual = USUAL_SLOTS.get(key);
  return (usual?.role === 'call' || usual?.role === 'process') && given[usual.role] !== undefined ? undefined : usual;
}

export const holdsSurelyCalls = (field: string): boolean => SURE_CALLS.split(' ').includes(keyOf(field));

export const holdsLists = (field: string): boolean => LISTS.split(' ').includes(keyOf(field));
