/** The package's declarations, as a user's strict TypeScript project meets them. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from './support/cli.js';

/** An unused `@ts-expect-error` is an error too. */
const PROMISES = `
import * as ais from 'aisbench';

const iris = await ais.loadTable('iris');
const cost = ais.defineMeasure({ key: 'cost', heading: '', explanation: '', compute: () => 0 });

const plain: ais.Result = await ais.crossValidate(ais.knn(), iris);
plain.metrics.accuracy.mean ?? plain.metrics.detectionAt5.mean ?? plain.pooled.mcc;
// @ts-expect-error
plain.metrics.acuracy;
const own = await ais.crossValidate(ais.knn(), iris, { metrics: [cost, 'auc'] });
own.metrics.cost.mean;
// @ts-expect-error
own.metrics.cots;
(await ais.crossValidate(ais.rnsa(), iris, { metrics: ['./missed.js'] })).metrics.missed;

const [result] = (await ais.runExperiment({ datasets: [iris], models: [ais.airs2()], metrics: [cost, 'mcc'] })).results;
result.metrics.cost.mean;
// @ts-expect-error
result.metrics.acuracy;
// @ts-expect-error
(await ais.runExperiment({ datasets: ['iris'] })).results[0].metrics.acuracy;
(await ais.runExperiment('study.yaml')).results[0].metrics.missed;

const model = ais.repertoire().fit(iris);
model.snapshot.state.stacking.ruleWeight satisfies number;
// @ts-expect-error
model.snapshot.state.consensus;
for (const { clonalg, csca, airs1, airs2, immunos1, immunos2, immunos99, ainet, nsa, repertoire } of [ais]) {
  for (const factory of [clonalg, csca, airs1, airs2, immunos1, immunos2, immunos99, ainet, nsa, repertoire]) {
    factory().fit(iris).cells.labels[0] satisfies number;
  }
}
ais.logistic().fit(iris).cells satisfies undefined;
ais.vDetector().fit(iris).cells.radii[0] satisfies number;
ais.vDetector().fit(iris).snapshot.state.radii satisfies Float64Array;
ais.traceRepertoire().fit(['open close']).snapshot.state.weights satisfies object;
await ais.save(model, 'model.json');
ais.asMljs(ais.airs2);

interface Module { lines: number | null; owner: string; note?: string }
declare const modules: Module[];
for (const factory of [ais.knn, ais.repertoire, ais.logistic]) {
  factory().fit(modules, [true]).predict([{ lines: 1, owner: 'a', seen: new Date() }]) satisfies boolean[];
}
for (const factory of [ais.rnsa, ais.isolationForest]) factory().fit(modules).predict(modules);
ais.airs2().fit(modules, [1]).cells.labels[0] satisfies number;
await ais.crossValidate(ais.knn(), { rows: modules, labels: [1] });
// @ts-expect-error
ais.knn().fit([{ seen: new Date() }], [1]);
// @ts-expect-error
ais.knn().fit(modules);
// @ts-expect-error
model.predict(['open close']);

ais.knn({ k: [1, 3] }).fit(iris).params.k satisfies number;
ais.stide().fit(['open close']).tolerate({ traces: ['open'] }).params.n satisfies number;
// @ts-expect-error
ais.rnsa().fit(iris).params.radiuss;

await ais.loadTable('data.csv', { target: 5, negative: 0, ignore: 'id', keep: ['a', 2] as const });
await ais.runExperiment({ task: 'detection', datasets: [{ self: 'normal/', anomalous: 'attacks/' }] });
declare const names: string[];
class Plain { fit() { return { predict: () => [] }; } }
await ais.runExperiment({ datasets: names, models: [...names, Plain, { name: ais.knn, grid: { k: [1] } }], metrics: names });
// @ts-expect-error
await ais.runExperiment({ datasets: names, metrics: ['acuracy'] });
// @ts-expect-error
await ais.crossValidate(ais.knn(), iris, { metrics: ['acuracy'] });
// @ts-expect-error
await ais.runExperiment({ datasets: names, models: [{ name: 'knn', param: { k: 1 } }] });
// @ts-expect-error
await ais.runExperiment({ datasets: names, models: [model] });
// @ts-expect-error
result.details.splits.acuracy;

export type EarlierNames = [ais.Shapes, ais.LabelledShapes];

// @ts-expect-error
iris.sharing;
// @ts-expect-error
ais.knn().fitRows;
// @ts-expect-error
model.classify;
// @ts-expect-error
model.matrixOf;
`;

test('every TypeScript example in the manual compiles under --strict, and mistakes do not', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/aisbench'));
  const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((page) =>
    page.endsWith('.md'),
  );
  const examples = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)].map(([, code], at) => [
      `${basename(page)}-${at + 1}.mts`,
      code,
    ]),
  );
  expect(examples.length).toBeGreaterThan(0);
  const files = [...examples, ['promises.mts', PROMISES]];
  for (const [name, code] of files) writeFileSync(join(folder, name), code);
  const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2023'];
  const types = ['--types', 'node', '--typeRoots', resolve('node_modules/@types')];
  const { status, stdout } = spawnSync(
    process.execPath,
    [resolve('node_modules/typescript/bin/tsc'), ...options, ...types, ...files.map(([name]) => name)],
    { cwd: folder, encoding: 'utf8' },
  );
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
});
