// Saves what this release stores, for test/formats.test.ts. Run it once for each new format version:
// npm run build && npx tsx scripts/format-fixtures.ts
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { airs2 } from '../src/models/built-in.js';
import { MODELS } from '../src/models/registry.js';
import { MODEL_FORMAT } from '../src/storage/formats.js';
import { save } from '../src/training/model-file.js';
import { mixedRows, someTraces } from '../test/support/samples.js';

const folder = `test/fixtures/formats/v${MODEL_FORMAT.version}`;
// Fails if the version exists: released fixtures never change.
mkdirSync(folder);
const scratch = mkdtempSync(join(tmpdir(), 'aisbench-'));

const { rows, labels } = mixedRows(30, 1);
const saved = [];
const variants = [
  ...MODELS.map((factory) => ({ factory, params: {} })),
  { factory: airs2, params: { distance: 'learned' } },
];
for (const { factory, params } of variants) {
  if (factory.kind === 'stream-learner') continue;
  const isTraces = factory.kind === 'trace-detector';
  const model =
    factory.kind === 'classifier'
      ? factory({ threshold: 'mcc', ...params }).fit(rows, labels)
      : factory().fit(isTraces ? someTraces(8, 1) : rows);
  const inputs = isTraces ? [...someTraces(2, 2), [...someTraces(1, 3)[0], 'execve', 'read']] : mixedRows(4, 2).rows;
  await save(model, join(scratch, 'model.json'));
  const file = readFileSync(join(scratch, 'model.json'), 'utf8');
  saved.push({
    name: [factory.kind, factory.definition.name, ...Object.values(params)].join(' '),
    file,
    inputs,
    scores: model.score(inputs),
    predicted: model.predict(inputs),
  });
}
writeFileSync(join(folder, 'models.json.gz'), gzipSync(JSON.stringify(saved)));

const out = join(scratch, 'out');
execFileSync(process.execPath, [
  'dist/cli/main.js',
  ...'compare iris -m csca -m majority --folds 2 --out'.split(' '),
  out,
]);
copyFileSync(join(out, 'study.json'), join(folder, 'study.json'));
copyFileSync(join(out, 'store/jobs', readdirSync(join(out, 'store/jobs'))[0]), join(folder, 'job.json'));
