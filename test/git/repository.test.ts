import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { readHistory } from '../../src/data/git/history.js';
import { CLI, scratchFolder } from '../support/cli.js';
import { busyCommits, git, linesOf, repositoryOf } from '../support/git.js';

afterEach(() => vi.unstubAllEnvs());

const stateOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => {
    const { size, mtimeMs } = statSync(join(folder, name));
    return [name, size, mtimeMs];
  });

/** A script that only leaves a file to show that it ran. */
function markerScript() {
  const folder = scratchFolder();
  const [script, marker] = [join(folder, 'mark.sh'), join(folder, 'ran')];
  writeFileSync(script, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
  return { script, marker };
}

function cloneOf(origin, ...options) {
  const clone = join(scratchFolder(), 'project');
  git(origin, ['config', 'uploadpack.allowFilter', 'true']);
  git('.', ['clone', '--template=', ...options, `file://${origin}`, clone]);
  return clone;
}

test('no program that the configuration names is run, nothing is written, and the result is the same', async () => {
  const work = repositoryOf(busyCommits(400), []);
  git(work, ['reset', '--hard']);
  const header = git(work, ['cat-file', 'commit', 'HEAD']);
  const signed = header.replace('\n\n', '\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n');
  git(work, ['update-ref', 'HEAD', git(work, ['hash-object', '-t', 'commit', '-w', '--stdin'], signed).trim()]);
  const plain = await readHistory(work);

  const { script, marker } = markerScript();
  const programs = `diff.external diff.own.textconv diff.own.command filter.own.clean filter.own.smudge core.fsmonitor
    core.pager pager.log pager.rev-parse gpg.program core.alternateRefsCommand`.split(/\s+/);
  for (const key of programs) git(work, ['config', key, script]);
  const settings = {
    'log.showSignature': 'true',
    'diff.own.cachetextconv': 'true',
    'log.showRoot': 'false',
    'color.ui': 'always',
  };
  for (const setting of Object.entries(settings)) git(work, ['config', ...setting]);
  writeFileSync(join(work, '.gitattributes'), '*.c diff=own filter=own\nhot*.c binary\n');
  const before = stateOf(work);

  expect(await readHistory(work)).toEqual(plain);
  await expect(readHistory(work, { branch: ':core/hot0.c' })).rejects.toThrow('has no branch');
  expect(existsSync(marker)).toBe(false);
  expect(stateOf(work)).toEqual(before);

  git(work, ['log', '-1']);
  expect(existsSync(marker), 'plain git does run it').toBe(true);
});

test.each(['blob:none', 'tree:0'])('a clone with the filter %s is refused, and nothing is fetched', async (filter) => {
  const clone = cloneOf(repositoryOf(busyCommits(400)), `--filter=${filter}`);
  const { script, marker } = markerScript();
  git(clone, ['config', 'remote.origin.uploadpack', script]);
  const before = stateOf(clone);
  await expect(readHistory(clone)).rejects.toThrow(/partial clone.*without --filter/);
  expect(existsSync(marker)).toBe(false);
  expect(stateOf(clone)).toEqual(before);
});

test('a clone that lacks only a huge file or two is read, and names the source that it left out', async () => {
  const huge = { 'logo.png': linesOf(2000), 'table.c': linesOf(3000), 'core/hot0.c': 'x\n' };
  const origin = repositoryOf([...busyCommits(400), { day: 401, files: huge }]);
  const partial = await readHistory(cloneOf(origin, '--bare', '--filter=blob:limit=10k'));
  expect(partial.latest).toEqual((await readHistory(origin, { exclude: ['table.c'] })).latest);
  expect(partial.cautions[1]).toMatch(/lacks versions of table\.c,/);
});

test('what has no history to read is refused with the remedy', async () => {
  const origin = repositoryOf(busyCommits(40));
  await expect(readHistory(cloneOf(origin, '--depth=1'))).rejects.toThrow('git fetch --unshallow');
  await expect(readHistory(repositoryOf([]))).rejects.toThrow('no commits yet');
  await expect(readHistory(scratchFolder())).rejects.toThrow('not a git repository');
  await expect(readHistory(join(origin, 'nowhere'))).rejects.toThrow('is not a folder');
  await expect(readHistory(origin, { at: '2019-01-01' })).rejects.toThrow('no commits up to 2019-01-01');
  await expect(readHistory(origin, { include: ['lib'] })).rejects.toThrow('no source files');
  rmSync(join(origin, 'objects'), { recursive: true });
  mkdirSync(join(origin, 'objects'));
  await expect(readHistory(origin)).rejects.toThrow('git fsck');
  vi.stubEnv('PATH', scratchFolder());
  await expect(readHistory(origin)).rejects.toThrow('Install git');
});

test('another branch is read where HEAD names none, or by name', async () => {
  const commit = (branch) => ({ day: 0, branch, files: { [`${branch}.c`]: 'x\n' } });
  const pathOf = async (...args) => (await readHistory(...args)).latest.files[0].path;
  expect(await pathOf(repositoryOf([commit('main')]))).toBe('main.c');
  const two = repositoryOf([commit('main'), commit('next')]);
  await expect(readHistory(two)).rejects.toThrow('--branch: it has main and next');
  expect(await pathOf(two, { branch: 'next' })).toBe('next.c');
});

test("a hook's GIT_DIR does not lead to another repository", async () => {
  const [asked, other] = ['asked.c', 'other.c'].map((path) => repositoryOf([{ day: 0, files: { [path]: 'x\n' } }]));
  vi.stubEnv('GIT_DIR', other);
  expect((await readHistory(asked)).latest.files[0].path).toBe('asked.c');
});

test('Ctrl-C leaves no temporary folder', async () => {
  // git waits for ever to open a named pipe, so the command is still at work when the signal comes.
  const [repository, temporary] = [repositoryOf(busyCommits(20)), scratchFolder()];
  const tip = git(repository, ['rev-parse', 'HEAD']).trim();
  const object = join(repository, 'objects', tip.slice(0, 2), tip.slice(2));
  rmSync(object);
  execFileSync('mkfifo', [object]);
  const env = { ...process.env, TMPDIR: temporary };
  const child = spawn(process.execPath, [CLI, 'mine', repository], { env, detached: true });
  const exited = once(child, 'exit');
  const folders = () => readdirSync(temporary).filter((name) => name.startsWith('aisbench-git-'));
  try {
    await vi.waitFor(() => expect(readdirSync(join(temporary, folders()[0], 'objects'))).toContain('info'), 30_000);
  } finally {
    // As a terminal does, to the command and its git.
    process.kill(-child.pid, 'SIGINT');
  }
  expect(await exited).toEqual([null, 'SIGINT']);
  expect(folders()).toEqual([]);
});

test.each(['rev-parse --verify', 'init --bare', 'diff.context'])(
  'a git that is killed at "%s" is not taken for a fault of the repository',
  async (step) => {
    const [repository, folder] = [repositoryOf(busyCommits(20)), scratchFolder()];
    const script = `#!/bin/sh\ncase "$*" in *'${step}'*) kill -KILL $$;; esac\nPATH=\${PATH#*:} exec git "$@"\n`;
    writeFileSync(join(folder, 'git'), script, { mode: 0o755 });
    vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
    await expect(readHistory(repository)).rejects.toThrow(/^git was stopped by SIGKILL/);
  },
);
