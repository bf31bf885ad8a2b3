import { numberText } from '../core/phrases.js';
import type { ColumnReason } from '../estimators/reasons.js';
import type { TraceExplanation } from '../estimators/traces/explanation.js';
import type { FiredCell, PredictionBatch } from '../training/trainer.js';

export const PREDICTION_FORMATS = ['csv', 'json', 'jsonl'] as const;
export type PredictionFormat = (typeof PREDICTION_FORMATS)[number];

/** Turns batches into text one at a time; `end` closes it. */
export async function predictionWriter(
  format: PredictionFormat,
): Promise<{ batch(batch: PredictionBatch): string; end: string }> {
  const { renderCsv } = await import('../report/text/csv.js');
  let batches = 0;
  return {
    end: format === 'json' ? '\n]\n' : '',
    batch(batch) {
      const isFirst = batches++ === 0;
      if (format === 'jsonl') return `${jsonRows(batch).join('\n')}\n`;
      if (format === 'json') return `${isFirst ? '[' : ','}\n${jsonRows(batch).join(',\n')}`;
      const rows = batch.rows.map(({ identifiers, prediction, scores, reasons, cells, explanation }) => [
        ...identifiers,
        prediction,
        ...scores,
        ...(cells ? [cells.map(describeCell).join('; ')] : []),
        ...(reasons ? [reasons.map(describeReason).join('; ')] : []),
        ...(explanation ? [describeTrace(explanation)] : []),
      ]);
      const [first, ...rest] = isFirst ? [csvHeader(batch), ...rows] : rows;
      return renderCsv(first as string[], rest);
    },
  };
}

/** Repeated names are numbered, so that no column hides another. */
function distinct(names: readonly string[]): string[] {
  const taken = new Set<string>();
  for (const name of names) {
    let free = name;
    for (let copy = 2; taken.has(free); copy++) free = `${name}_${copy}`;
    taken.add(free);
  }
  return [...taken];
}

function csvHeader({ identifierNames, classes, rows }: PredictionBatch): string[] {
  const scores = classes?.map((name) => `score_${name}`) ?? ['score'];
  const explanations = (['cells', 'reasons', 'explanation'] as const).filter((key) => rows[0]?.[key]);
  return distinct([...identifierNames, 'prediction', ...scores, ...explanations]);
}

function describeReason({ column, value, expected, rival }: ColumnReason): string {
  return `${column} = ${value ?? 'missing'} (${rival ?? 'expected'}: ${expected ?? 'missing'})`;
}

function describeCell({ cell, response, class: label }: FiredCell): string {
  return `cell ${cell}${label === undefined ? '' : ` (${label})`}: ${response}`;
}

function describeTrace({ reasons, passages, unseen, missing, signals = {} }: TraceExplanation): string {
  const terms = Object.entries(signals).filter(([, value]) => value > 0);
  return [
    ...reasons.map((reason) => reason.replace(/\.$/, '')),
    ...passages.map(({ from, to, after, calls }) => {
      const place = from === to ? `call ${from}` : `calls ${from}-${to}`;
      return `${place}: ${[...after, `[${calls.join(' ')}]`].join(' ')}`;
    }),
    ...(unseen.length > 0 ? [`never seen: ${unseen.join(' ')}`] : []),
    ...(missing.length > 0 ? [`missing: ${missing.join(' ')}`] : []),
    ...(terms.length > 0 ? [terms.map(([name, value]) => `${name} ${numberText(value)}`).join(' + ')] : []),
  ].join('; ');
}

function jsonRows({ identifierNames, classes, rows }: PredictionBatch): string[] {
  const names = distinct(identifierNames);
  const named = (keys: readonly string[], values: readonly unknown[]) =>
    Object.fromEntries(keys.map((key, at) => [key, values[at]]));
  return rows.map(({ identifiers, prediction, scores, reasons, cells, explanation }) =>
    JSON.stringify({
      identifiers: named(names, identifiers),
      prediction,
      ...(classes ? { scores: named(classes, scores) } : { score: scores[0] }),
      reasons,
      cells,
      explanation,
    }),
  );
}
