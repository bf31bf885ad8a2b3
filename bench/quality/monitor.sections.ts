/** The monitor on recorded daemons and on tar. The daemons need Linux, strace and the programs of record-daemons.ts. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { NOVELTIES } from '../../scripts/datasets/daemons/daemon.js';
import { PROGRAMS, recordProgram } from '../../scripts/datasets/daemons.js';
import { sum } from '../../src/core/arrays.js';
import { numberText } from '../../src/core/phrases.js';
import type { Alert } from '../../src/estimators/traces/incident.js';
import { Monitor } from '../../src/estimators/traces/monitor.js';
import { ngram, stide, traceRepertoire } from '../../src/models/index.js';
import { scratchPath } from '../run/scratch.js';
import { TRACE_SETS } from '../trace-suite.js';
import { printTable, type Section } from './section.js';

const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const REQUESTS = 1_000;
const SEED = 5;

/** The alerts that `aisbench monitor` raises on a folder of recordings, and how many calls it read. */
function alertsIn(model: string, folder: string): { alerts: Alert[]; calls: number } {
  const { stdout, stderr } = aisbench('monitor', model, folder, '--format', 'jsonl');
  return {
    alerts: stdout.split('\n').flatMap((line) => (line === '' ? [] : [JSON.parse(line)])),
    calls: Number(/Calls: (\d+)/.exec(stderr)?.[1]),
  };
}

function aisbench(...words: string[]): { stdout: string; stderr: string } {
  const result = spawnSync(process.execPath, [CLI, ...words], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  if (result.status !== 0) throw new Error(result.stderr);
  return result;
}

async function daemons(): Promise<void> {
  const folder = scratchPath('daemons');
  const rows: string[][] = [];
  for (const program of PROGRAMS) {
    const { train, normal, staged } = await recordProgram(program, folder, REQUESTS, SEED);
    for (const detector of ['repertoire', 'repertoire:arguments=none']) {
      const model = join(folder, `${program.name}.json`);
      aisbench('train', train, '-m', detector, '-o', model);
      const runs = normal.map((recording) => alertsIn(model, recording));
      const incidents = runs.flatMap(({ alerts }) => alerts.filter(({ continued }) => !continued));
      const named = staged.map(({ folder, sign }) =>
        alertsIn(model, folder).alerts.some(({ foreign }) => foreign.some(({ text = '' }) => RegExp(sign).test(text))),
      );
      rows.push([
        `${program.name}, \`${detector}\``,
        numberText(sum(runs.map(({ calls }) => calls))),
        String(incidents.length),
        ...named.map((isNamed) => (isNamed ? 'named' : 'missed')),
      ]);
    }
  }
  printTable([`Trained on ${REQUESTS} requests`, 'Normal calls', 'False alerts', ...NOVELTIES], rows);
}

async function tar(): Promise<void> {
  const { self, normal, anomalous } = await TRACE_SETS['tar-traces']();
  const rows = [1, 100].flatMap((alertBudget) =>
    [traceRepertoire, stide, ngram].map((factory) => {
      const model = factory({ alertBudget }).fit(self);
      const alerted = [normal, anomalous].map((runs) => {
        const monitor = new Monitor(model, () => {});
        for (const [run, calls] of runs.entries()) for (const call of calls) monitor.call(run, call);
        return `${monitor.counts.alertedProcesses} of ${runs.length}`;
      });
      return [`\`${factory.definition.name}:alertBudget=${alertBudget}\``, ...alerted];
    }),
  );
  printTable(['Runs of tar with an alert', 'Normal', 'Staged'], rows);
}

export const sections: Section[] = [
  { name: 'monitor/tar', page: 'docs/monitor.md', measure: tar },
  { name: 'monitor/daemons', page: 'docs/monitor.md', measure: daemons },
];
