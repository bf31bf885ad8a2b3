import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { rocAuc } from '../../src/evaluation/ranking.js';
import { ContiguousRepertoire } from '../../src/models/negative/strings/contiguous-repertoire.js';
import { rChunk } from '../../src/models/negative/strings/r-chunk.js';
import { rContiguous } from '../../src/models/negative/strings/r-contiguous.js';
import { randomDetectors } from '../../src/models/negative/strings/random-detectors.js';
import { aisbench, scratchFile } from '../support/cli.js';
import { overSeeds } from '../support/fits.js';
import { referencePath } from '../support/reference.js';
import { windowsOf } from '../support/strings.js';

const DETECTORS = { rchunk: rChunk, rcontiguous: rContiguous };
const FLAGS = { rchunk: '-k', rcontiguous: '-c' };

const linesOf = (path) => readFileSync(referencePath(path), 'utf8').trim().split(/\r?\n/);
const lettersOf = (path) => linesOf(`data/${path}`).map((line) => [...line]);
const column = (rows, name) => rows.map((row) => Number(row[name]));

function table(name) {
  const [header, ...rows] = linesOf(`reference/sequences/${name}.tsv`).map((line) => line.split('\t'));
  expect(rows.length).toBeGreaterThan(0);
  return rows.map((cells) => Object.fromEntries(header.map((key, at) => [key, cells[at]])));
}

function negselCounts(flags, strings) {
  const { stdout } = aisbench(['negsel', ...flags.map(String)], { input: strings.join('\n') });
  return stdout.trim().split('\n').map(Number);
}

test.each(Object.keys(FLAGS))('every %s count on English and Tagalog is exact', (rule) => {
  const rows = table(`english-tagalog-n10-${rule}-counts`);
  const strings = rows.map((row) => row.string);
  for (let r = 1; r <= 9; r++) {
    const flags = ['-self', referencePath('data/languages/english.train'), '-n', 10, '-r', r, FLAGS[rule]];
    expect(negselCounts(flags, strings)).toEqual(column(rows, `r${r}`));
  }
});

test('every AUC on English and Tagalog matches', () => {
  const self = lettersOf('languages/english.train');
  const english = lettersOf('languages/english.test');
  for (const { rule, anomalous_file, r, auc } of table('english-tagalog-n10-auc')) {
    const model = DETECTORS[rule]({ n: 10, r }).fit(self, { alphabet: self.flat() });
    const scores = model.score([...english, ...lettersOf(`languages/${anomalous_file}`)]);
    const labels = scores.map((_, at) => Number(at >= english.length));
    expect(rocAuc(scores, labels).toFixed(10), `${rule}, r = ${r}`).toBe(auc);
  }
});

test.each([7, 10])('every count on snd-cert windows of %i calls is exact', (n) => {
  const rows = table(`snd-cert-n${n}-window-counts`);
  const windows = linesOf('data/syscalls/snd-cert/snd-cert.train').flatMap((line) => windowsOf(line, n));
  const self = scratchFile('self', [...new Set(windows)].join('\n'));
  const alphabet = `file://${referencePath('data/syscalls/snd-cert/snd-cert.alpha')}`;
  const strings = rows.map((row) => row.window);
  for (const name of Object.keys(rows[0]).slice(1)) {
    const [rule, r] = name.split('_r');
    const flags = ['-self', self, '-alphabet', alphabet, '-n', n, '-r', r, FLAGS[rule]];
    expect(negselCounts(flags, strings), name).toEqual(column(rows, name));
  }
});

test('every snd-cert trace score and AUC matches', () => {
  const self = lettersOf('syscalls/snd-cert/snd-cert.train');
  const [alphabet] = lettersOf('syscalls/snd-cert/snd-cert.alpha');
  const traceScores = { 7: table('snd-cert-n7-trace-scores'), 10: table('snd-cert-n10-trace-scores') };
  const models = {};
  for (const { rule, n, r, test_file, auc } of table('snd-cert-auc')) {
    const setting = `${rule}, n = ${n}, r = ${r}`;
    models[setting] ??= DETECTORS[rule]({ n, r }).fit(self, { alphabet });
    const traces = lettersOf(`syscalls/snd-cert/snd-cert.${test_file}.test`);
    const scores = models[setting].score(traces).map((score) => Number(score.toFixed(9)));
    const rows = traceScores[n].filter((row) => row.test_file === test_file);
    expect(scores, setting).toEqual(column(rows, `${rule}_r${r}`));
    expect(rocAuc(scores, column(rows, 'label')).toFixed(10), setting).toBe(auc);
  }
});

test('every count over a large alphabet is exact', () => {
  const symbolsOf = (text) => Int32Array.from(text.split(' '), Number);
  for (const row of table('large-alphabet-counts')) {
    const self = row.self.split(';').map(symbolsOf);
    const repertoire = new ContiguousRepertoire(self, Number(row.n), Number(row.r), Number(row.alphabet_size));
    expect(String(repertoire.count(symbolsOf(row.test), 0))).toBe(row.exact_count);
  }
});

test('random detectors find more on snd-cert when they resemble self than when they are uniform', () => {
  const self = lettersOf('syscalls/snd-cert/snd-cert.train');
  const traces = lettersOf('syscalls/snd-cert/snd-cert.3.test');
  const labels = linesOf('data/syscalls/snd-cert/snd-cert.3.labels').map(Number);
  const auc = (params) => overSeeds((seed) => rocAuc(randomDetectors(params).fit(self, seed).score(traces), labels));
  expect(auc({})).toBeGreaterThan(0.85);
  expect(auc({ draw: 'uniform' })).toBeLessThan(0.65);
});
