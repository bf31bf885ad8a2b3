import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scratchFolder } from './cli.js';

const ENV = { ...process.env, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

export const git = (folder, args, input = undefined) =>
  execFileSync('git', ['-C', folder, ...args], { env: ENV, input, encoding: 'utf8', stdio: 'pipe' });

/** Days count from noon on the first day of 2020. */
export const timeOf = (day) => Date.UTC(2020, 0, 1, 12) + day * 86_400_000;

/** A text of `count` different lines. */
export const linesOf = (count, word = 'line') => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('');

/**
 * A repository of the given commits, each `{ day, message, files, name, parents, branch }`. A file is its text, null
 * to delete it, or `{ linkTo }`. A commit follows the last one on its branch, unless `parents` names others.
 */
export function repositoryOf(commits, initOptions = ['--bare'], encoding: BufferEncoding = 'utf8') {
  const folder = join(scratchFolder(), 'project');
  git('.', ['init', '--template=', '--initial-branch=trunk', ...initOptions, folder]);
  const data = (text) => `data ${Buffer.byteLength(text, encoding)}\n${text}\n`;
  const quoted = (path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const markOf = (name) => `:${commits.findIndex((commit) => commit.name === name) + 1}`;
  const change = ([path, content]) =>
    content === null
      ? `D ${quoted(path)}\n`
      : `M ${content.linkTo ? 120000 : 100644} inline ${quoted(path)}\n${data(content.linkTo ?? content)}`;
  const stream = commits.map(({ day, message = 'Change', files = {}, parents = [], branch = 'trunk' }, place) =>
    [
      `commit refs/heads/${branch}\nmark :${place + 1}\n`,
      `committer Test <test@example.com> ${timeOf(day) / 1000} +0000\n${data(message)}`,
      ...parents.map((name, at) => `${at === 0 ? 'from' : 'merge'} ${markOf(name)}\n`),
      ...Object.entries(files).map(change),
    ].join(''),
  );
  git(folder, ['fast-import', '--quiet'], Buffer.from(stream.join(''), encoding));
  return folder;
}

/** Thirty files of like size over `days`. The four named hot are fixed again and again, and the rest grow at times. */
export function busyCommits(days = 1500, hot = ['core/hot0.c', 'core/hot1.c', 'core/hot2.c', 'core/hot3.c']) {
  const calm = Array.from({ length: 26 }, (_, at) => `util/calm${at}.c`);
  const commits = [
    { day: 0, message: 'Start', files: Object.fromEntries([...hot, ...calm].map((path) => [path, linesOf(40, path)])) },
  ];
  for (let step = 1; 10 * step <= days; step++) {
    const isFix = step % 2 === 0;
    const path = isFix ? hot[(step >> 1) % hot.length] : calm[(step >> 1) % calm.length];
    const text = `${linesOf(isFix ? 40 : 40 + (step % 30), path)}step ${step}\n`;
    commits.push({
      day: 10 * step,
      message: isFix ? `Fix crash <b>${step}</b>` : 'Add a feature',
      files: { [path]: text },
    });
  }
  return commits;
}
