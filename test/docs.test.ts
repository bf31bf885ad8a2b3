import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { generatedFiles } from '../scripts/generate.mjs';
import { scratchFile, scratchFolder } from './support/cli.js';
import { command } from './support/command.js';

const pages = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, code]) => code,
  );

/** A folder where `aisbench` is installed, as in a user's project. */
function project() {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('.'), join(folder, 'node_modules/aisbench'));
  symlinkSync(resolve('node_modules/ml-cross-validation'), join(folder, 'node_modules/ml-cross-validation'));
  for (const bundled of ['datasets', 'experiments']) symlinkSync(resolve(bundled), join(folder, bundled));
  return folder;
}

const examples = pages.flatMap((page) =>
  [...blocksOf(page, 'js'), ...blocksOf(page, 'ts')]
    .filter((code) => code.includes('// →'))
    .map((code, index) => [page, index + 1, code]),
);

test.each(examples)('%s: example %i gives the values after its arrows', (_page, _number, code) => {
  const folder = project();
  const checked = code.replace(/^(.*); \/\/ → (.*)$/gm, 'assert.deepEqual($1, $2);');
  writeFileSync(join(folder, 'example.mjs'), `import assert from 'node:assert/strict';\n${checked}`);
  expect(spawnSync(process.execPath, ['example.mjs'], { cwd: folder, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test.each(['README.md', 'docs/evaluation.md', 'docs/preprocessing.md', 'docs/explanations.md', 'docs/predicting.md'])(
  'the commands in %s run',
  async (page) => {
    const cwd = project();
    const commands = blocksOf(page, 'sh').flatMap((block) => block.match(/^(npx )?aisbench [^#\n]*/gm) ?? []);
    expect(commands.length).toBeGreaterThan(0);
    for (const line of commands) {
      const { status, stderr } = await command(line.trim().replace(/^npx /, '').split(/ +/).slice(1), { cwd });
      expect(status, `${line}\n${stderr}`).toBe(0);
    }
  },
);

test('the experiment in the manual runs', async () => {
  expect((await command(['run', scratchFile('study.yaml', blocksOf('docs/experiments.md', 'yaml')[0])])).status).toBe(
    0,
  );
});

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links in %s lead to files and their headings', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)]+)/g)].map(([, link]) => link);
  const isDead = (link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  };
  expect(links.filter(isDead)).toEqual([]);
});

test('the JSON Schema and the parameter reference are up to date (npm run generate)', () => {
  for (const [path, content] of Object.entries(generatedFiles()))
    expect(readFileSync(path, 'utf8'), path).toBe(content);
});
