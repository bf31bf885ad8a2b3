// Records a run to train on, normal runs under other loads, and five staged novelties, for each program that is named:
// redis, web, nginx, node, postgres, apache, lighttpd, script, git or sqlite. Needs Linux, strace and the program.
// Run with: npx tsx scripts/datasets/record-daemons.ts FOLDER [PROGRAM,...] [REQUESTS] [SEED]
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROGRAMS, recordProgram } from './daemons.js';

const [folder, names = 'redis,web,script', requests = 1000, seed = 1] = process.argv.slice(2);
if (folder === undefined) throw new Error('Name the folder to record into.');
for (const name of names.split(',')) {
  const program = PROGRAMS.find((known) => known.name === name);
  if (!program) throw new Error(`There is no program ${name}.`);
  const recordings = await recordProgram(program, folder, Number(requests), Number(seed));
  writeFileSync(join(folder, name, 'recordings.json'), JSON.stringify(recordings, null, 2));
}
