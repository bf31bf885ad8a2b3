import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { Random } from '../../dist/core/random.js';
import { prepared, textFile } from '../run/scratch.js';

/** The clones that AISBENCH_REPOSITORIES lists, separated as in PATH. */
export const givenRepositories = (): string[] =>
  process.env.AISBENCH_REPOSITORIES?.split(delimiter).filter(Boolean) ?? [];

const FILES = 200;
const LINES = 300;

/** A bare repository with three commits a day, each of which changes a line in two files. A quarter are fixes. */
export function repository(commits: number): Promise<string> {
  return prepared(`history-${commits}.git`, async (path) => {
    const stream = await textFile(`history-${commits}.txt`, () => fastImportLines(commits));
    execFileSync('git', ['init', '--quiet', '--bare', '--initial-branch=main', path]);
    execFileSync('git', ['-C', path, 'fast-import', '--quiet'], { input: await readFile(stream) });
  });
}

function* fastImportLines(commits: number): Generator<string> {
  const random = new Random('history');
  const files = Array.from({ length: FILES }, (_, file) =>
    Array.from({ length: LINES }, (_, line) => `f${file}(${line});`),
  );
  for (let commit = 0; commit < commits; commit++) {
    yield* ['commit refs/heads/main', `committer Bench <bench@example.com> ${1.2e9 + 28_800 * commit} +0000`];
    yield* ['data <<END', commit % 4 === 0 ? 'Fix a crash' : 'Add a feature', 'END'];
    for (const file of random.sample(FILES, 2)) {
      files[file][random.integer(LINES)] = `changed(${commit});`;
      yield* [`M 100644 inline src/${file % 10}/${file}.c`, 'data <<END', files[file].join('\n'), 'END'];
    }
  }
}
