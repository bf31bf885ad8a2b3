/** Tables that train and test each other: across the versions of a project, or across projects. */
import { UserError } from '../../core/errors.js';
import type { Table } from '../../core/table.js';
import type { DatasetSpec, ProtocolSpec } from '../spec.js';
import type { PassOver } from '../task.js';
import { type Pairing, pairProjects, pairVersions, type Release } from './releases.js';
import { type DescribedTable, joinForTesting, loadTogether, type TaskView } from './sources.js';

interface PairedTables {
  name: string;
  specs: DatasetSpec[];
  join(): Promise<DescribedTable>;
}

export function pairTables(
  specs: readonly DatasetSpec[],
  across: ProtocolSpec['across'],
  view: TaskView,
  passOver: PassOver,
): PairedTables[] {
  if (specs.length < 2) throw new UserError(`Testing across ${across} needs at least two data sets.`);
  if (specs.some(({ foldsFile, test, loaded }) => foldsFile ?? test ?? loaded?.test))
    throw new UserError(`Testing across ${across} takes no folds file or test file.`);
  if (across === 'versions') {
    return pairVersions(specs, passOver).map((pairing) => {
      const { training, tested } = pairing;
      return paired(pairing, training[0].name, () => read([...training, tested], view, true));
    });
  }
  const pairings = pairProjects(specs);
  let all: Promise<Map<Release, Table>> | undefined;
  const readAll = () => {
    all ??= read(
      pairings.map(({ tested }) => tested),
      view,
    );
    return all;
  };
  return pairings.map((pairing) => paired(pairing, 'others', readAll));
}

async function read(releases: readonly Release[], view: TaskView, trainsOnFirst = false): Promise<Map<Release, Table>> {
  const tables = await loadTogether(
    releases.map(({ spec }) => spec),
    trainsOnFirst,
  );
  // The first table alone has the notes on the columns that they all share.
  const named = tables.map((table, at) => ({
    ...table,
    name: releases[at].name,
    notes: [...tables[0].notes, ...table.notes],
  }));
  return new Map(releases.map((release, at) => [release, view(named[at])]));
}

function paired(
  { training, tested, notes, cautions }: Pairing,
  trainer: string,
  readTables: () => Promise<Map<Release, Table>>,
): PairedTables {
  const name = `${trainer} → ${tested.name}`;
  return {
    name,
    specs: [...training, tested].map(({ spec }) => spec),
    async join() {
      const tables = await readTables();
      const tableOf = (release: Release) => tables.get(release) as Table;
      const joined = joinForTesting(training.map(tableOf), tableOf(tested), name);
      return { ...joined, notes: [...joined.notes, ...notes], cautions: [...(joined.cautions ?? []), ...cautions] };
    },
  };
}
