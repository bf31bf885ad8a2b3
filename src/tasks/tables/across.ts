/** Tables that train and test each other: across the versions of a project, or across projects. */
import { UserError } from '../../core/errors.js';
import type { Table } from '../../core/table.js';
import type { DatasetSpec, PassOver, ProtocolSpec } from '../spec.js';
import { type Pairing, pairProjects, pairVersions, type Release } from './releases.js';
import { loadTogether } from './sources.js';

export function pairTables(
  specs: readonly DatasetSpec[],
  across: ProtocolSpec['across'],
  passOver: PassOver,
): DatasetSpec[] {
  if (specs.length < 2) throw new UserError(`Testing across ${across} needs at least two data sets.`);
  if (specs.some(({ foldsFile, test, loaded }) => foldsFile ?? test ?? loaded?.test))
    throw new UserError(`Testing across ${across} takes no folds file or test file.`);
  if (across === 'versions') {
    return pairVersions(specs, passOver).map((pairing) => {
      const { training, tested } = pairing;
      return paired(pairing, training[0].name, () => readReleases([...training, tested], true));
    });
  }
  const pairings = pairProjects(specs);
  let all: Promise<Map<Release, Table>> | undefined;
  const readAll = () => {
    all ??= readReleases(pairings.map(({ tested }) => tested));
    return all;
  };
  return pairings.map((pairing) => paired(pairing, 'others', readAll));
}

async function readReleases(releases: readonly Release[], trainsOnFirst = false): Promise<Map<Release, Table>> {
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
  return new Map(releases.map((release, at) => [release, named[at]]));
}

function paired(
  { training, tested, notes, cautions }: Pairing,
  trainer: string,
  readTables: () => Promise<Map<Release, Table>>,
): DatasetSpec {
  async function read() {
    const tables = await readTables();
    const [last, ...others] = [tested, ...training].map((release) => tables.get(release) as Table);
    return [...others, { ...last, notes: [...last.notes, ...notes], cautions: [...last.cautions, ...cautions] }];
  }
  return {
    name: `${trainer} → ${tested.name}`,
    paired: { specs: [...training, tested].map(({ spec }) => spec), read },
  };
}
