import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { javaDouble, javaLogCount } from '../../src/cli/negsel/numbers.js';
import { aisbench, CLI, scratchFile } from '../support/cli.js';

const SELF = 'abab\nbbaac\nd\n';

function negsel(flags, input, self = SELF) {
  return aisbench(['negsel', '-self', scratchFile('self', self), ...flags.split(' ')], { input });
}

// What negsel2.jar prints for the same calls.
test.each([
  ['', '1.0 \n3.0 \n'],
  ['-o -g', '1.0 \n3.0 \n'],
  ['-c', '0.0 \n20.0 \n'],
  ['-k -c -p 0', '0.0 \n2.0 \n'],
  ['-k -v -r 3', '3.0 \n1.0 \n'],
  ['-c -p 0', '192.0 111.0 0.0 0.0 0.0 \n192.0 120.0 20.0 2.0 0.0 \n'],
  ['-c -p 3', '0.0 \n2.0 \n'],
  ['-p 0 -l', '1.0 1.0 1.0 1.0 1.0 \n2.0 2.0 2.0 2.0 2.0 \n'],
  ['-c -d 12', '0.0 \n350.0 \n'],
])('with the flags "%s" it prints what negsel2 prints', (flags, stdout) => {
  expect(negsel(`-n 4 -r 2 ${flags}`.trim(), 'abab\naaaa\n')).toMatchObject({ status: 0, stdout });
});

test('each trimmed line gets one value a window, or NaN, whatever its line end', () => {
  expect(negsel('-n 4 -r 2 -k', '\ufeff ababa \r\n\nabc\raaaa').stdout).toBe('0.0 3.0 \nNaN\nNaN\n2.0 \n');
});

test('an alphabet is named or read from a file', () => {
  const repertoireSize = (alphabet) => negsel(`-n 1 -r 1 -c -p 0 -alphabet ${alphabet}`, 'a', '').stdout.split(' ')[0];
  const alphabets = ['binary', 'binaryletter', 'amino', 'damino', 'latin', `file://${scratchFile('abc', 'ab\nca\n')}`];
  expect(alphabets.map(repertoireSize)).toEqual(['2.0', '2.0', '20.0', '16.0', '27.0', '3.0']);
});

test('damino treats I, L and V as one letter', () => {
  expect(negsel('-n 1 -r 1 -k -alphabet damino', 'LVA', 'I').stdout).toBe('0.0 0.0 1.0 \n');
});

test('a character outside the alphabet spoils only the slots that hold it, and is reported', () => {
  const { stdout, stderr } = negsel('-n 4 -r 2 -k', 'aaax\nxxxx\n');
  expect(stdout).toBe('2.0 \n0.0 \n');
  expect(stderr).toMatch(/^"x" is not in the alphabet[^\n]*\n$/);
});

test('an empty repertoire matches nothing', () => {
  expect(negsel('-n 2 -r 1', 'ab\n', 'ab\nbb\n').stdout).toBe('0.0 \n');
});

test('a count beyond 64 bits does not overflow', () => {
  const { stdout } = negsel('-n 20 -r 1 -c -alphabet latin', 'b'.repeat(20), 'a'.repeat(20));
  expect(Number(stdout)).toBe(Number(26n ** 20n - 25n ** 20n));
});

test.each([
  ['-n 4', '-r is required'],
  ['-n 4 -r 5', '-r must be from 1 to n (4)'],
  ['-n 4 -r', '-r needs a value'],
  ['-n four -r 2', '-n must be a whole number'],
  ['-n 4 -r 2 -alfabet latin', 'Did you mean "-alphabet"?'],
  ['-n 4 -r 2 -alphabet latn', 'Did you mean "latin"?'],
  ['-n 4 -r 2 -alphabet file://absent.alpha', 'absent.alpha: no such file'],
])('"%s" is refused with status 1', (flags, message) => {
  expect(negsel(flags, '')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test('a line is answered while standard input stays open', async () => {
  const child = spawn(process.execPath, [CLI, 'negsel', '-self', scratchFile('self', SELF), '-n', '4', '-r', '2']);
  onTestFinished(() => child.kill());
  async function ask(line) {
    child.stdin.write(line);
    return String(await once(child.stdout, 'data'));
  }
  expect([await ask('aaaa\n'), await ask('abab\n')]).toEqual(['3.0 \n', '1.0 \n']);
});

test('numbers are written as Java writes doubles', () => {
  const written = [0, 1.5, 9_999_999, 1e7, 2_619_937_088, 1e22, Number.POSITIVE_INFINITY].map(javaDouble);
  expect(written).toEqual(['0.0', '1.5', '9999999.0', '1.0E7', '2.619937088E9', '1.0E22', 'Infinity']);
});

test('logarithms have the last bit that Java gives them', () => {
  const logarithms = [0, 2, 8, 10, 2_619_937_088n, 2n ** 1100n].map(javaLogCount);
  expect(logarithms).toEqual([0, 1.5849625007211563, 3.1699250014423126, 3.4594316186372978, 31.28688502358204, 1100]);
});
