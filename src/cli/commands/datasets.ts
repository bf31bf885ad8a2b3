import type { Command } from 'commander';
import { CATALOG } from '../../data/catalog/entries.js';
import { cacheFolder, isOnDisk } from '../../data/catalog/locate.js';
import { printListing } from '../listing.js';
import { type Format, formatOption } from '../options.js';
import { note } from '../terminal.js';

export function register(program: Command): void {
  const datasets = program
    .command('datasets')
    .description('list the data sets that can be used by name, or fetch some')
    .addOption(formatOption())
    .allowExcessArguments(false)
    .action(({ format }: { format: Format }) => list(format));
  datasets
    .command('fetch')
    .description('download data sets into the cache, checked against pinned SHA-256 sums')
    .argument('<name...>', 'data sets, groups of them, or all')
    .option('--from <dir|url>', 'a local folder or a mirror to take the files from')
    .action((names: string[], { from }: { from?: string }) => fetchAll(names, from));
}

function list(format: Format): Promise<void> {
  const datasets = CATALOG.map((entry) => {
    const { name, kind, group, summary, credit, terms } = entry;
    return { name, kind, group, ready: isOnDisk(entry), summary, credit, terms };
  });
  const table = {
    title: 'Data sets',
    columns: ['Name', 'Group', 'Ready', 'Contents'],
    rows: datasets.map(({ name, group, ready, summary }) => [name, group, ready ? 'yes' : 'no', summary]),
    notes: ['To get a data set or a group: aisbench datasets fetch NAME', `Cache: ${cacheFolder()}`],
  };
  return printListing({ json: { datasets }, tables: [table] }, format);
}

async function fetchAll(names: string[], from: string | undefined): Promise<void> {
  const { fetchEntry, selectEntries } = await import('../../data/catalog/fetch.js');
  const cache = cacheFolder();
  for (const entry of selectEntries(names)) {
    if (entry.group === 'bundled') {
      note(`${entry.name} is bundled.`);
      continue;
    }
    note(`${entry.name}: ${entry.summary}.\n  Credit: ${entry.credit}.\n  Terms: ${entry.terms}`);
    await fetchEntry(entry, { cache, from });
    note(`  Ready in ${cache}`);
  }
}
