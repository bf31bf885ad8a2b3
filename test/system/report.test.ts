import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { simulationFiles, studyFiles } from '../../src/report/files.js';
import { AWKWARD_NAMES, awkwardStudy, dataset, failed, result, simulationOf, studyOf } from '../report/studies.js';
import { aisbench, scratchFile, scratchFolder } from '../support/cli.js';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() });
});
afterAll(() => browser.close());

/** Opens a file offline, and records every error and every request for anything else. */
async function open(path, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, offline: true });
  const url = pathToFileURL(path).href;
  const problems = [];
  page.on('request', (request) => request.url() !== url && problems.push(request.url()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(url);
  await page.$$eval('details', (folded) => folded.map((details) => details.toggleAttribute('open')));
  return { page, problems };
}

const pageOf = (files) => scratchFile('report.html', files.find(({ path }) => path === 'report.html').content);
const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

test.each([1280, 375])('the report of a real run works offline and fits a screen %i pixels wide', async (width) => {
  const folder = scratchFolder();
  const models = ['-m', 'airs2', '-m', 'knn', '-m', 'majority'];
  expect(aisbench(['compare', 'iris', 'sonar', ...models, '--folds', '3', '--out', folder]).status).toBe(0);
  const { page, problems } = await open(join(folder, 'report.html'), width);
  expect(await page.locator('figcaption b').allTextContents()).toEqual(
    expect.arrayContaining(['Critical-difference diagram', 'ROC curves', 'Cells of airs2 over the data']),
  );
  const sizes = await page.$$eval('figure svg', (charts) => charts.map((svg) => svg.getBoundingClientRect().width));
  expect(Math.min(...sizes)).toBeGreaterThan(250);
  expect(await overflowOf(page)).toBe(0);
  expect(problems).toEqual([]);
});

test('a leaderboard sorts by number or name in either direction, with a failed model last', async () => {
  const results = [result('d', 'm9', [1]), result('d', 'm10', [0.09]), result('d', 'a', [0.8]), failed('d', 'b')];
  const { page } = await open(pageOf(await studyFiles(studyOf([dataset('d')], results))));
  const table = page.locator('table').first();
  const sortBy = async (name) => {
    await table.getByRole('button', { name }).press('Enter');
    return table.locator('tbody th').allTextContents();
  };
  expect(await sortBy('Accuracy')).toEqual(['m9', 'a', 'm10', 'b (failed)']);
  expect(await sortBy('Accuracy')).toEqual(['m10', 'a', 'm9', 'b (failed)']);
  expect(await sortBy('Model')).toEqual(['a', 'b (failed)', 'm9', 'm10']);
});

test('awkward names stay text in the page, and every chart is well-formed XML', async () => {
  const files = await studyFiles(awkwardStudy());
  const { page, problems } = await open(pageOf(files), 375);
  const printable = AWKWARD_NAMES.filter((name) => !/\p{Cc}/u.test(name));
  expect(await page.locator('tbody th').allTextContents()).toEqual(expect.arrayContaining(printable));
  expect(await page.title()).toBe('</title><script>');
  expect(await page.locator('script, img').count()).toBe(1);
  expect(await overflowOf(page)).toBe(0);
  const faults = await page.evaluate(
    (charts) =>
      charts.map(
        (svg) =>
          new DOMParser().parseFromString(svg, 'image/svg+xml').querySelectorAll('parsererror, script, img').length,
      ),
    files.filter(({ path }) => path.endsWith('.svg')).map(({ content }) => content),
  );
  expect(new Set(faults)).toEqual(new Set([0]));
  expect(problems).toEqual([]);
});

test("a simulation's page shows its outcomes and time lines on a narrow screen", async () => {
  const { page, problems } = await open(pageOf(await simulationFiles(simulationOf(['quick', 'slow']))), 375);
  expect(await page.locator('tbody tr').first().innerText()).toMatch(/cleared\s+2 of 3\s+2 of 3/);
  expect(await page.locator('figure svg').isVisible()).toBe(true);
  expect(await overflowOf(page)).toBe(0);
  expect(problems).toEqual([]);
});
