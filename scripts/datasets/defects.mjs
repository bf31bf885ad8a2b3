// Writes datasets/mongoose-*.csv: metrics of each file in a minor release, and whether its patch releases changed it.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { measure, normalise, requiredPaths } from './code-metrics.mjs';

const LAST_PATCHES = { 5.9: '5.9.29', '5.10': '5.10.19' };

/** The source of each JavaScript file below lib/. The package is only unpacked: none of its code runs. */
function readRelease(version) {
  const folder = mkdtempSync(join(tmpdir(), 'aisbench-'));
  try {
    execFileSync('npm', ['pack', `mongoose@${version}`, '--ignore-scripts', '--silent'], { cwd: folder });
    execFileSync('tar', ['-xzf', `mongoose-${version}.tgz`], { cwd: folder });
    const lib = join(folder, 'package/lib');
    const files = readdirSync(lib, { recursive: true }).filter((file) => file.endsWith('.js'));
    return new Map(files.sort().map((file) => [`lib/${file}`, readFileSync(join(lib, file), 'utf8')]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The files of the release that `file` requires. */
function dependenciesOf(file, release) {
  return requiredPaths(release.get(file))
    .filter((path) => path.startsWith('.'))
    .map((path) => posix.join(posix.dirname(file), path))
    .flatMap((path) => [path, `${path}.js`, posix.join(path, 'index.js')].find((found) => release.has(found)) ?? []);
}

for (const [minor, lastPatch] of Object.entries(LAST_PATCHES)) {
  const [release, patched] = [readRelease(`${minor}.0`), readRelease(lastPatch)];
  const dependencies = new Map([...release.keys()].map((file) => [file, new Set(dependenciesOf(file, release))]));
  const rows = [...release].map(([file, source]) => ({
    file,
    ...measure(source),
    fan_out: dependencies.get(file).size,
    fan_in: [...dependencies.values()].filter((required) => required.has(file)).length,
    defective: patched.has(file) && normalise(patched.get(file)) === normalise(source) ? 'no' : 'yes',
  }));
  writeFileSync(new URL(`../../datasets/mongoose-${minor}.csv`, import.meta.url), stringify(rows, { header: true }));
}
