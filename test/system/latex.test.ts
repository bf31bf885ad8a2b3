import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { runExperiment } from '../../src/index.js';
import { simulationFiles, studyFiles } from '../../src/report/files.js';
import { formatStudy } from '../../src/report/study.js';
import { around, awkwardStudy, dataset, failed, result, simulationOf, studyOf } from '../report/studies.js';
import { aisbench, scratchFolder } from '../support/cli.js';

/** What pdflatex complains of in an article that inputs each text, on a page of its own. */
function faultsOf(texts, size = '10pt') {
  const folder = scratchFolder();
  const inputs = texts.map((text, at) => {
    writeFileSync(join(folder, `${at}.tex`), text);
    return `\\input{${at}}\\clearpage`;
  });
  const opening = `\\documentclass[${size}]{article}\\usepackage{booktabs}\\begin{document}`;
  writeFileSync(join(folder, 'paper.tex'), [opening, ...inputs, '\\end{document}'].join('\n'));
  // The second pass finds labels that are defined twice.
  const [, { status }] = [1, 2].map(() => spawnSync('pdflatex', ['-interaction=batchmode', 'paper'], { cwd: folder }));
  const log = readFileSync(join(folder, 'paper.log'), 'latin1');
  const faults = log.match(/^(!|Overfull|Missing character|.*(Float too large|multiply defined)).*/gm) ?? [];
  return status === 0 ? faults : [`exit ${status}`, ...faults];
}

function tablesIn(out) {
  const names = readdirSync(join(out, 'tables')).filter((name) => name.endsWith('.tex'));
  const texts = names.map((name) => readFileSync(join(out, 'tables', name), 'utf8'));
  expect(texts.map((text) => text.match(/(?<=\\label\{tab:)[^}]*/g).join())).toEqual(
    names.map((name) => name.slice(0, -4)),
  );
  return texts;
}

const latexAmong = (files) => files.filter(({ path }) => path.endsWith('.tex')).map(({ content }) => content);

test('npm start prints a screen or two, and each of its tables compiles and fits', () => {
  const out = scratchFolder();
  const { start } = JSON.parse(readFileSync('package.json', 'utf8')).scripts;
  const args = start.split('main.js ')[1].split(' ');
  const { status, stdout, stderr } = aisbench(args.with(args.indexOf('--out') + 1, out));
  // A slow machine also prints its progress.
  expect([status, stderr.replace(/^\S+ jobs in .*\n/gm, '')]).toEqual([0, `Report: ${join(out, 'report.html')}\n`]);
  expect(stdout.split('\n').length).toBeLessThan(50);
  const tables = tablesIn(out);
  expect(tables.length).toBeGreaterThan(100);
  expect(faultsOf(tables)).toEqual([]);
  expect(faultsOf([aisbench(['report', out, '--format', 'latex']).stdout])).toEqual([]);
}, 600_000);

test('each table of a study of three protocols and seven measures compiles and fits, in any size of type', async () => {
  const [folder, random] = [scratchFolder(), new Random(1)];
  for (const name of ['alpha-1.0', 'alpha-1.1', 'beta_lib-2', 'beta_lib-3']) {
    const rows = Array.from({ length: 120 }, () => {
      const [lines, churn] = [Math.ceil(Math.exp(4 + random.gaussian())), random.next()];
      return [lines, churn.toFixed(3), Math.log(lines) + 2 * churn + random.gaussian() > 6 ? 'bug' : 'clean'];
    });
    writeFileSync(join(folder, `${name}.csv`), [['loc', 'churn', 'class'], ...rows].join('\n'));
  }
  const comparisons = [{ folds: 5 }, { across: 'versions' }, { across: 'projects' }].map((protocol) => ({
    datasets: [join(folder, '*.csv')],
    models: ['clonalg:clonalFactor=0.25,remainderRatio=0.1', 'naive-bayes:threshold=mcc', 'knn', 'size', 'majority'],
    metrics: ['mcc', 'auc', 'precision', 'pf', 'popt', 'recallAt20', 'ifa'],
    protocol,
    importance: true,
  }));
  const out = join(folder, 'out');
  await runExperiment({ comparisons }, { out, jobs: 1 });
  const tables = tablesIn(out);
  const captions = tables.map((text) => /\\caption\{.*/.exec(text)[0].split('\\label')[0]);
  expect(captions.filter((caption) => caption.includes('Mean rank by MCC'))).toHaveLength(3);
  expect(new Set(captions).size).toBe(captions.length);
  for (const size of ['10pt', '11pt', '12pt']) expect(faultsOf(tables, size), size).toEqual([]);
}, 600_000);

test('tables of awkward, long and foreign names, many rows and many columns compile and fit', async () => {
  const names = [
    'W'.repeat(200),
    'x_'.repeat(100),
    'Ærøskøbing þåð Łódź ąę «ß»',
    '欠陥あり дефект αβγ 🐛',
    '"q" `a` ~^ --- !`',
  ];
  const everyLatin = String.fromCodePoint(...Array.from({ length: 0x180 - 32 }, (_, at) => 32 + at));
  const classes = Array.from({ length: 26 }, (_, at) => `class ${at}`);
  const results = names
    .slice(0, 2)
    .flatMap((name) => [
      ...names.map((label) => result(name, label, around(-0.5, label, 0.5), { classes: names })),
      ...Array.from({ length: 24 }, (_, k) =>
        result(name, `m:k=${k}`, around(0.5, name + k), k < 2 ? { classes } : {}),
      ),
      ...Array.from({ length: 60 }, (_, k) => failed(name, `${names[k % 5]}${k}`)),
    ]);
  const long = studyOf(
    names.slice(0, 2).map((name) => dataset(name, { cautions: [everyLatin] })),
    results,
  );
  const files = await Promise.all([studyFiles(long), studyFiles(awkwardStudy()), simulationFiles(simulationOf(names))]);
  for (const own of files) expect(faultsOf(latexAmong(own), '12pt')).toEqual([]);
  expect(faultsOf([await formatStudy(long, 'latex')])).toEqual([]);
}, 600_000);
