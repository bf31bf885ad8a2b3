/** The tables of a run, for the terminal and for docs/performance.md. */
import { readFileSync, writeFileSync } from 'node:fs';
import type { PrintedTable } from '../../dist/report/document.js';
import { renderDocument } from '../../dist/report/render.js';
import { keyOf } from '../case.js';
import { PEER_CASES } from '../cases/all.js';
import { projectPath } from '../run/scratch.js';
import { lossTable, OLDER_BUILD, PEERS, peerTables, summaryTable } from './peers.js';
import type { Results } from './results.js';
import { scalingTables } from './scaling.js';
import { judgeTargets, targetTable } from './targets.js';

const PAGE = projectPath('docs/performance.md');
const GENERATED = /(<!-- generated (\w+) -->\n).*?(<!-- end -->)/gs;

/** What the page shows, by the names in its markers. Targets and older builds concern developers, so it has neither. */
const pageParts = (results: Results): Record<string, PrintedTable[]> => ({
  summary: [summaryTable(results)],
  peers: peerTables(results, PEERS),
  losses: [lossTable(results)],
});

const filled = (tables: readonly PrintedTable[]): PrintedTable[] => tables.filter(({ rows }) => rows.length > 0);

export function terminalText(results: Results): Promise<string> {
  const verdicts = judgeTargets(results);
  const met = verdicts.filter(({ verdict }) => verdict === 'met');
  const missed = verdicts.filter(({ verdict }) => verdict === 'missed');
  const tables = [
    ...scalingTables(results),
    ...peerTables(results, OLDER_BUILD),
    ...Object.values(pageParts(results)).flat(),
    targetTable(`${met.length} of ${verdicts.length} targets met`, verdicts),
    targetTable('Missed targets', missed),
  ];
  return renderDocument(filled(tables), 'table');
}

/** The runs that the page's figures come from. */
function runList(results: Results): string {
  const runs = PEER_CASES.filter(({ section }) => section in PEERS).flatMap((one) => results[keyOf(one)]?.run ?? []);
  const lines = [...new Set(runs)].map((run) => `- ${run} (${runs.filter((other) => other === run).length} cases).\n`);
  return lines.join('');
}

export async function writePage(results: Results): Promise<void> {
  const texts: Record<string, string> = { runs: runList(results) };
  for (const [part, tables] of Object.entries(pageParts(results)))
    texts[part] = filled(tables).length > 0 ? await renderDocument(filled(tables), 'md') : 'None.\n';
  const page = readFileSync(PAGE, 'utf8');
  writeFileSync(
    PAGE,
    page.replace(GENERATED, (_, start, part, end) => `${start}\n${texts[part]}\n${end}`),
  );
}
