/** Follows the step-by-step pages as a reader would, and checks the output that they quote. */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, scratchFolder } from './support/cli.js';
import { busyCommits, repositoryOf } from './support/git.js';

/** Leaves out what changes from run to run (times and incident IDs), and the padding that follows from it. */
const steady = (text) =>
  text
    .replace(/[\d.]+ m?s$/gm, 'TIME')
    .replace(/incident \w+-/g, 'incident ')
    .replace(/([ -])\1+/g, '$1');

/** Whether the quoted lines are in the output. `...` stands for any text in its line, or alone for any lines. */
function isQuoteOf(quote, output) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const lines = steady(quote)
    .trimEnd()
    .split('\n')
    .map((line) => (line === '...' ? '(.*\n)+' : `${line.split('...').map(literal).join('.*')}\n`));
  return new RegExp(`^${lines.join('')}`, 'm').test(steady(output));
}

/**
 * An `sh` block is run, unless the comment `not run` is above it. A `text` block quotes the output of the `sh` block
 * before it. Any other block whose first line is a comment with a file's name is saved as that file.
 */
function follow(page, folder) {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/aisbench'));
  const blocks = readFileSync(page, 'utf8').matchAll(/^(<!-- not run.*\n)?```(\w*)\n([\s\S]*?)^```/gm);
  const checked = { commands: 0, quotes: 0 };
  let output = null;
  for (const [, isNotRun, language, code] of blocks) {
    const file = code.match(/^(?:\/\/|#) ([\w-]+\.\w+)/)?.[1];
    if (isNotRun) output = null;
    else if (language === 'sh') {
      const script = `aisbench() { "$NODE" "$CLI" "$@" 2>&3; }; exec 3>&1\n${code}`;
      const env = { ...process.env, NODE: process.execPath, CLI };
      const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], { cwd: folder, env, encoding: 'utf8' });
      expect(status, `${code}${stdout}${stderr}`).toBe(0);
      output = stdout;
      checked.commands++;
    } else if (language === 'text' && output !== null) {
      expect(isQuoteOf(code, output), `${page} quotes\n${code}\nbut the output is\n${output}`).toBe(true);
      checked.quotes++;
    } else if (file) writeFileSync(join(folder, file), code);
  }
  return checked;
}

test('a quote may differ in times and skip text, but not change a figure or the order', () => {
  const output = 'Model  MCC   Time\nknn    0.50  12.5 ms\nsvm    0.40  1.0 s\nsize   0.30  0.1 ms\n';
  expect(isQuoteOf('knn 0.50 3.0 ms\n...\nsize 0.3...\n', output)).toBe(true);
  expect(isQuoteOf('knn 0.51 12.5 ms\n', output)).toBe(false);
  expect(isQuoteOf('knn ...\nsize ...\n', output)).toBe(false);
  expect(isQuoteOf('size ...\n...\nknn ...\n', output)).toBe(false);
});

test('the tutorial goes from a CSV file to predictions', () => {
  const folder = scratchFolder();
  expect(follow('docs/tutorial.md', folder)).toEqual({ commands: 8, quotes: 7 });
  expect(readFileSync(join(folder, 'results/report.html'), 'utf8')).toContain('Glossary');
});

test('a variant of your own is compared and tuned', () => {
  const folder = scratchFolder();
  expect(follow('docs/variant.md', folder)).toEqual({ commands: 3, quotes: 2 });
  expect(readFileSync(join(folder, 'study/tables/search.csv'), 'utf8')).toContain('spread');
});

test("the daemon's page raises an alert and then tolerates it", () => {
  expect(follow('docs/daemon.md', scratchFolder())).toEqual({ commands: 3, quotes: 3 });
});

test('a repository is ranked and mined', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'path/to'), { recursive: true });
  symlinkSync(repositoryOf(busyCommits()), join(folder, 'path/to/repository'));
  expect(follow('docs/git.md', folder).commands).toBe(2);
  expect(existsSync(join(folder, 'results/risk/report.html'))).toBe(true);
});
