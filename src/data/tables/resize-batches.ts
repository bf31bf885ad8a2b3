import { concatenate } from '../../core/arrays.js';
import type { Batch } from './batches.js';

/** Some consecutive rows of a batch. */
interface Part {
  batch: Batch;
  start: number;
  end: number;
}

/** The same rows, in batches of `fewest` to `most`. The last may be shorter, as may one before a row that cannot be read. */
export async function* resizeBatches(
  batches: AsyncIterable<Batch>,
  fewest: number,
  most: number,
): AsyncGenerator<Batch> {
  const parts: Part[] = [];
  let held = 0;
  const take = () => {
    held = 0;
    return join(parts.splice(0));
  };
  try {
    for await (const batch of batches) {
      for (let start = 0, end = 0; start < batch.features.rows; start = end) {
        end = Math.min(batch.features.rows, start + most - held);
        parts.push({ batch, start, end });
        held += end - start;
        if (held >= fewest) yield take();
      }
    }
  } catch (error) {
    if (held > 0) yield take();
    throw error;
  }
  if (held > 0) yield take();
}

function join(parts: Part[]): Batch {
  const { features, identifiers } = parts[0].batch;
  const { columns } = features;
  const rows = parts.flatMap(({ batch, start, end }) => batch.identifiers.rows.slice(start, end));
  const values = parts.map(({ batch, start, end }) =>
    batch.features.values.subarray(start * columns.length, end * columns.length),
  );
  return {
    features: { columns, rows: rows.length, values: concatenate(values) },
    textOf(row, column) {
      let [part, place] = [0, row];
      for (; place >= parts[part].end - parts[part].start; part++) place -= parts[part].end - parts[part].start;
      return parts[part].batch.textOf(parts[part].start + place, column);
    },
    identifiers: { names: identifiers.names, rows },
    notes: parts.flatMap(({ batch, start }) => (start === 0 ? batch.notes : [])),
  };
}
