/** The backtest of `aisbench risk`, at its defaults, on the clones that AISBENCH_REPOSITORIES lists. */
import { mean } from '../../src/core/arrays.js';
import { risk } from '../../src/library/risk.js';
import { givenRepositories } from '../inputs/repositories.js';
import { printTable, type Section } from './section.js';

async function backtests(): Promise<void> {
  const rows: { name: string; date: string; figures: number[] }[] = [];
  for (const path of givenRepositories()) {
    const { repository, date, backtest } = await risk(path, { jobs: 1 });
    const meansOf = (key: string) => backtest?.results.map(({ metrics }) => metrics[key].mean ?? Number.NaN) ?? [];
    if (backtest) rows.push({ name: repository, date, figures: ['auc', 'recallAt20'].flatMap(meansOf) });
    else console.log(`${path} has too few fixes for a backtest.\n`);
  }
  if (rows.length === 0) return console.log('Set AISBENCH_REPOSITORIES to some clones, separated as in PATH.\n');
  const means = rows[0].figures.map((_, at) => mean(rows.map(({ figures }) => figures[at])));
  printTable(
    ['Repository', 'Last commit', 'AUC', 'AUC by size', 'Recall at 20%', 'Recall by size'],
    [...rows.map(({ name, date, figures }) => [name, date, ...figures]), ['Mean', '', ...means]],
  );
}

export const sections: Section[] = [
  { name: 'git/backtest', page: 'docs/git.md', standsAlone: true, measure: backtests },
];
