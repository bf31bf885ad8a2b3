/**
 * Read-only access to a repository through the installed `git`.
 *
 * A repository's configuration and attributes can name programs for git to run (external diff, textconv, fsmonitor,
 * gpg, a transport for lazy fetches), and can change what git prints. So the history is read from an empty temporary
 * repository that borrows the object directory: git sees no configuration, attributes, hooks or remotes. Only
 * `rev-parse` and `for-each-ref`, which read neither the index nor a diff, run in the repository itself.
 */
import { isUtf8 } from 'node:buffer';
import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '../../core/errors.js';
import { listed } from '../../core/phrases.js';
import { withTemporary } from '../../storage/temporary.js';

export interface Repository {
  /** As the user gave it. */
  path: string;
  name: string;
  /** The object name of the branch's latest commit. */
  tip: string;
  /** Where `path` is a folder inside the work tree, its path from the top with a final slash; otherwise empty. */
  folder: string;
  /** @internal The standard output of a git command, which is given `input` as lines. */
  read(args: readonly string[], input?: Iterable<string>): AsyncIterable<Buffer>;
}

export const PARTIAL_CLONE_REMEDY = 'Clone it again without --filter, as aisbench fetches nothing.';

const SETTINGS = [
  // By default git maps whole pack files, and compares files of up to 512 MB line by line.
  'core.packedGitLimit=96m',
  'core.packedGitWindowSize=8m',
  'core.bigFileThreshold=16m',
  // With no context to show, git skips the common end of two versions.
  'diff.context=0',
];

const SIGNAL_WAIT_MS = 250;

class GitFailure extends Error {}

export async function withRepository<T>(
  path: string,
  branch: string | undefined,
  use: (repository: Repository) => Promise<T>,
): Promise<T> {
  const { objects, ...located } = await locate(path, branch);
  return withTemporary(mkdtempSync(join(tmpdir(), 'aisbench-git-')), async (scratch) => {
    const env = {
      ...environmentWithout(/^GIT_/i),
      HOME: scratch,
      XDG_CONFIG_HOME: scratch,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_DIR: scratch,
    };
    const format = located.tip.length === 64 ? ['--object-format=sha256'] : [];
    await textOf(runGit(['-C', scratch, 'init', '--bare', '--template=', ...format], env));
    const options = ['-C', scratch, ...SETTINGS.flatMap((setting) => ['-c', setting])];
    const borrowing = { ...env, GIT_OBJECT_DIRECTORY: objects, GIT_FLUSH: '0' };
    return use({ path, ...located, read: (args, input) => runGit([...options, ...args], borrowing, input) });
  }).catch(async (error) => {
    if (!(error instanceof GitFailure)) throw error;
    const packs = await readdir(join(objects, 'pack')).catch(() => []);
    throw new UserError(
      packs.some((name) => name.endsWith('.promisor'))
        ? `${path} is a partial clone that lacks part of its history. ${PARTIAL_CLONE_REMEDY}`
        : `git cannot read the history of ${path} (${error.message}). Check it with "git fsck", or clone it again.`,
    );
  });
}

async function locate(path: string, branch: string | undefined) {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    throw new UserError(`${path} is not a folder. Give the folder of a git repository; clone a remote one first.`);
  }
  // A hook sets GIT_DIR and the like to its own repository. The user's configuration stays, for safe.directory.
  const env = {
    ...environmentWithout(/^GIT_(?!CONFIG|CEILING)/i),
    LC_ALL: 'C',
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
  const ask = (...args: string[]) => textOf(runGit(['-C', path, ...args], env));
  const objects = await ask('rev-parse', '--git-path', 'objects').catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new UserError(
      error.message.includes('not a git repository')
        ? `${path} is not a git repository. Give the folder that "git clone" made: a downloaded archive has no history.`
        : `git cannot open ${path}: ${error.message}`,
    );
  });
  if ((await ask('rev-parse', '--is-shallow-repository')) === 'true') {
    throw new UserError(
      `${path} is a shallow clone, which lacks the history. Run "git fetch --unshallow" in it; in GitHub Actions, check out with fetch-depth: 0.`,
    );
  }
  return {
    objects: resolve(await realpath(path), objects),
    name: basename(resolve(path).replace(/[/\\]?\.git$/, '')),
    tip: await findTip(path, branch, ask),
    folder: await ask('rev-parse', '--show-prefix'),
  };
}

async function findTip(path: string, branch: string | undefined, ask: (...args: string[]) => Promise<string>) {
  const lookUp = (name: string) =>
    ask('rev-parse', '--verify', '--quiet', name).catch((error) => {
      if (!(error instanceof GitFailure)) throw error;
    });
  // git would take a leading dash for an option, and ":path" for a file in the index.
  const tip = /^[-^]|[:\0]/.test(branch ?? '') ? undefined : await lookUp(branch ?? 'HEAD');
  if (tip) return tip;
  const branches = (await ask('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'))
    .split('\n')
    .filter(Boolean);
  if (branches.length === 0) throw new UserError(`${path} has no commits yet. Commit or fetch some history first.`);
  // A bare repository's HEAD may still name "master" when only "main" was pushed.
  const only = branch === undefined && branches.length === 1 && (await lookUp(`refs/heads/${branches[0]}`));
  if (only) return only;
  const problem = branch === undefined ? 'has no commits on its current branch' : `has no branch "${branch}"`;
  throw new UserError(`${path} ${problem}. Name one with --branch: it has ${listed(branches)}.`);
}

const environmentWithout = (names: RegExp): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !names.test(name)));

async function* runGit(args: readonly string[], env: NodeJS.ProcessEnv, input: Iterable<string> = []) {
  const git = spawn('git', args, { env });
  let complaint = '';
  git.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-1000);
  });
  const ended = new Promise<Error | number | null>((done) => git.on('error', done).on('close', done));
  // If git stops reading, its exit status says why.
  git.stdin.on('error', () => {}).end(Array.from(input, (line) => `${line}\n`).join(''));
  try {
    yield* git.stdout as AsyncIterable<Buffer>;
    const status = await ended;
    if (status instanceof Error) {
      throw new UserError(`git could not be started (${status.message}). Install git, and put it on the PATH.`);
    }
    if (git.signalCode) {
      // Ctrl-C reaches git and this process together, and git's end may be noticed first.
      await setTimeout(SIGNAL_WAIT_MS);
      throw new UserError(`git was stopped by ${git.signalCode} before it had finished. Run the command again.`);
    }
    if (status !== 0) throw new GitFailure(complaint.trim().replace(/\s+/g, ' '));
  } finally {
    git.kill();
  }
}

/** @internal */
export async function textOf(output: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of output) chunks.push(chunk);
  return Buffer.concat(chunks).toString().replace(/\n$/, '');
}

/**
 * Calls `take` with each field of output that git ends with a NUL (`-z`), the one byte that no name can hold.
 * @internal
 */
export async function forEachField(output: AsyncIterable<Buffer>, take: (field: string) => void): Promise<void> {
  let pending: Buffer[] = [];
  for await (const chunk of output) {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      const field =
        pending.length > 0 ? Buffer.concat([...pending, chunk.subarray(0, end)]) : chunk.subarray(start, end);
      // Latin-1 has a character for every byte, so names in an older encoding stay distinct.
      take(field.toString(isUtf8(field) ? 'utf8' : 'latin1'));
      [pending, start] = [[], end + 1];
    }
    if (start < chunk.length) pending.push(chunk.subarray(start));
  }
}
