/** Writes alerts as text or JSON Lines, and reads the latter back. */
import { ACTIONS, type Access } from '../core/accesses.js';
import { UserError } from '../core/errors.js';
import { listed } from '../core/phrases.js';
import { inputName, readLines } from '../data/input.js';
import type { ProcessId } from '../data/traces/sink.js';
import type { Alert, ForeignCall } from '../estimators/traces/incident.js';

/** An alert with its place in the input. */
export type LocatedAlert = Omit<Alert, 'process'> & { pid: ProcessId | null; file: string };

/** Escapes the characters that would control a terminal or reorder its text, as JSON does. */
const escaped = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (sign) =>
    sign.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );

const LONGEST_LINE = 240;

function quotedLines({ call, name, unseen, reason, line, text }: ForeignCall): string {
  const quote = text === undefined ? `call ${call}` : text.replaceAll('\t', ' ');
  const shown = quote.length > LONGEST_LINE ? `${quote.slice(0, LONGEST_LINE)}...` : quote;
  const first = escaped(`  ${unseen || reason ? '!' : ' '} ${name}, line ${line}: ${shown}`);
  return reason ? `${first}\n      ${escaped(reason)}` : first;
}

function asText(alert: LocatedAlert): string {
  const { incident, continued, pid, parent, time, file, line, call, sequence, score, threshold, foreign } = alert;
  const place = `${pid === null ? '' : `pid ${pid}, `}call ${call} (${file}, line ${line})`;
  const unseen = [...new Set(foreign.filter(({ unseen }) => unseen).map(({ name }) => name))];
  const causes = [
    ...(score > threshold ? [`${score.toFixed(2)} > ${threshold.toFixed(2)}`] : []),
    ...(unseen.length > 0 ? [`never seen: ${unseen.join(' ')}`] : []),
  ];
  const facts = [`incident ${incident}`, time && `at ${time}`, parent !== undefined && `parent ${parent}`].filter(
    Boolean,
  );
  const head = `${continued ? 'MORE' : 'ALERT'} ${place}: ${sequence.join(' ')}`;
  const heading = escaped(`${head}${causes.length > 0 ? ` [${causes.join('; ')}]` : ''} ${facts.join(', ')}`);
  return [heading, ...foreign.map(quotedLines)].join('\n');
}

const asJson = ({ incident, continued, pid, parent, time, ...rest }: LocatedAlert): string =>
  escaped(JSON.stringify({ incident, continued, pid, parent: parent ?? null, time: time ?? null, ...rest }));

export const ALERT_WRITERS = { text: asText, table: asText, jsonl: asJson, json: asJson };

export type LoggedAlert = Pick<Alert, 'incident' | 'continued' | 'stretch' | 'accesses'>;

export async function readAlerts(path: string): Promise<LoggedAlert[]> {
  const alerts: LoggedAlert[] = [];
  let number = 0;
  for await (const lines of readLines(path)) {
    for (const line of lines) {
      number++;
      if (line.trim() !== '') alerts.push(parseAlert(line, `${inputName(path)}, line ${number}`));
    }
  }
  if (alerts.length === 0) throw new UserError(`${inputName(path)} holds no alerts.`);
  return alerts;
}

const isText = (value: unknown): boolean => typeof value === 'string';

function parseAlert(line: string, place: string): LoggedAlert {
  const refusal = new UserError(`${place} is not an alert from aisbench monitor --format jsonl.`);
  try {
    const { incident, continued, stretch, accesses = [] } = JSON.parse(line);
    const isWhole = stretch.length > 0 && stretch.every(isText) && accesses.every(isAccess);
    if (isWhole) return { incident: String(incident), continued, stretch, accesses };
  } catch {
    throw refusal;
  }
  throw refusal;
}

const isAccess = ({ action, target, error = '' }: Access): boolean =>
  ACTIONS.includes(action) && isText(target) && isText(error);

/** The alerts of one incident. Its number alone is enough, unless several monitors wrote to the log. */
export function alertsOfIncident(alerts: readonly LoggedAlert[], wanted: string): LoggedAlert[] {
  const own = alerts.filter(({ incident }) => incident === wanted || incident.endsWith(`-${wanted}`));
  if (own.length === 0) throw new UserError(`There is no incident ${wanted} in the file of --alerts.`);
  const ids = [...new Set(own.map(({ incident }) => incident))];
  const ambiguous = `Several runs of monitor in the file of --alerts have an incident ${wanted}`;
  if (ids.length > 1) throw new UserError(`${ambiguous}: ${listed(ids)}. Give the whole ID.`);
  // Earlier versions wrote only the number.
  if (/^\d+$/.test(ids[0]) && own.filter(({ continued }) => !continued).length > 1) {
    throw new UserError(`${ambiguous}. Give the alerts of one run.`);
  }
  return own;
}
