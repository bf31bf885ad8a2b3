/** Snapshots as an ordinary defect table. The profile `git-history` reads its CSV back in the same way. */
import type { Features, Table } from '../../core/table.js';
import type { History, Snapshot, SnapshotFile } from './history.js';
import { DAY, HORIZON_DAYS } from './horizon.js';
import { LABEL, METRICS } from './metrics.js';

export function historyRows(snapshots: readonly Snapshot[]): (string | number)[][] {
  return snapshots.flatMap(({ time, files }) => {
    const snapshot = new Date(time).toISOString().replace('.000', '');
    return files.map((file) => [snapshot, file.path, ...valuesOf(file), Number(file.isFixedLater)]);
  });
}

const valuesOf = ({ metrics }: SnapshotFile): number[] => METRICS.map((name) => metrics[name]);

export function featuresOf(files: readonly SnapshotFile[]): Features {
  return {
    columns: METRICS.map((name) => ({ name, type: 'numeric', ...(name === 'lines' && { isSize: true }) })),
    rows: files.length,
    values: Float64Array.from(files.flatMap(valuesOf)),
  };
}

export function historyTable({ name, snapshots, cautions }: History): Table & { times: Float64Array } {
  const files = snapshots.flatMap((snapshot) => snapshot.files);
  return {
    name,
    ...featuresOf(files),
    target: {
      name: LABEL,
      classes: ['0', '1'],
      labels: Int32Array.from(files, ({ isFixedLater }) => Number(isFixedLater)),
      positive: 1,
    },
    times: Float64Array.from(snapshots.flatMap(({ time, files }) => files.map(() => time))),
    timing: { gap: HORIZON_DAYS * DAY, description: `a gap of ${HORIZON_DAYS} days` },
    ids: files.map(({ path }) => path),
    ignored: [],
    notes: [],
    cautions,
  };
}
