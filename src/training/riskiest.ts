/** `predict --top`: the rows most worth a look, out of a table of any length. */
import { UserError, unknownChoice } from '../core/errors.js';
import { effortNames } from '../data/tables/effort.js';
import type { Batch } from '../data/tables/load.js';
import { parseNumber } from '../data/tables/numbers.js';
import { matchNames, namesOf, quote } from '../data/tables/sheet.js';

interface Candidate {
  risk: number;
  values: number[];
  texts: string[];
  identifiers: string[];
}

/**
 * One batch of the `count` rows of highest risk, highest first, each with its number in the file. With `effort`, the
 * name of a column or a sum of them, risk is divided by that.
 */
export async function* riskiest<Scored extends Batch>(
  batches: AsyncIterable<Scored>,
  count: number,
  riskOf: (batch: Scored) => ArrayLike<number>,
  effort?: string | string[],
): AsyncGenerator<Batch> {
  const [kept, notes]: [Candidate[], string[]] = [[], []];
  const keepBest = () => kept.sort((a, b) => b.risk - a.risk).splice(count);
  let [last, rowsRead]: [Batch | undefined, number] = [undefined, 0];
  // The risk that a row must exceed to be among the best so far.
  let least = -Infinity;
  for await (const batch of batches) {
    const { features, textOf, identifiers } = batch;
    const [risks, costOf, { columns, values }] = [riskOf(batch), costReader(batch, effort), features];
    for (let row = 0; row < features.rows; row++) {
      const risk = risks[row] / costOf(row);
      if (risk <= least) continue;
      kept.push({
        risk,
        values: Array.from(values.subarray(row * columns.length, (row + 1) * columns.length)),
        texts: columns.map((_, column) => textOf(row, column)),
        identifiers: [String(rowsRead + row + 1), ...identifiers.rows[row]],
      });
    }
    if (kept.length >= 2 * count) {
      keepBest();
      least = kept[count - 1].risk;
    }
    notes.push(...batch.notes);
    [last, rowsRead] = [batch, rowsRead + features.rows];
  }
  if (!last) return;
  keepBest();
  yield {
    features: { ...last.features, rows: kept.length, values: Float64Array.from(kept.flatMap(({ values }) => values)) },
    textOf: (row, column) => kept[row].texts[column],
    identifiers: { names: ['row', ...last.identifiers.names], rows: kept.map(({ identifiers }) => identifiers) },
    notes,
  };
}

/** An empty or unmeasured module still has to be opened, and costs as much as a line. */
function costReader({ features, identifiers }: Batch, effort: string | string[] | undefined): (row: number) => number {
  if (effort === undefined) return () => 1;
  const { columns, values } = features;
  const names = [...namesOf(columns), ...identifiers.names];
  const parts = effortNames(effort, names).map((name) => {
    const [at] = matchNames([name], names);
    if (at < 0) throw unknownChoice('column', name, names);
    const refusal = () => new UserError(`The effort column ${quote(name)} must hold numbers.`);
    if (columns[at]?.type === 'nominal') throw refusal();
    return (row: number) => {
      const text = identifiers.rows[row][at - columns.length];
      const cost = at < columns.length ? values[row * columns.length + at] : parseNumber(text);
      if (text && Number.isNaN(cost)) throw refusal();
      return Math.max(cost, 0) || 0;
    };
  });
  return (row) => parts.reduce((total, costOf) => total + costOf(row), 0) || 1;
}
