import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PALETTE } from '../../src/report/charts/chart.js';
import { FONT_SIZE } from '../../src/report/charts/vega.js';
import { simulationFiles, studyFiles } from '../../src/report/files.js';
import {
  AWKWARD_NAMES,
  around,
  awkwardStudy,
  byPath,
  dataset,
  drawable,
  explainedStudy,
  failed,
  orderedStudy,
  result,
  simulationOf,
  studyOf,
} from '../report/studies.js';
import { aisbench } from '../support/cli.js';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() });
});
afterAll(() => browser.close());

/** Opens a file offline, and records every error and every request for anything else. */
async function open(path, width = 1280, { unfolds = true, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, offline: true, ...options });
  const url = pathToFileURL(path).href;
  const problems = [];
  page.on('request', (request) => request.url() !== url && problems.push(request.url()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  await page.goto(url);
  if (unfolds) await page.$$eval('details', (folded) => folded.map((details) => details.toggleAttribute('open')));
  return { page, problems };
}

let folder: string;
beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'aisbench-'));
  return () => rmSync(folder, { recursive: true });
});

function pageOf(files) {
  writeFileSync(join(folder, 'report.html'), byPath(files)['report.html']);
  return join(folder, 'report.html');
}

const overflowOf = (page) => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);

test.each([1280, 390])('the report of a real run works offline and fits a screen %i pixels wide', async (width) => {
  const out = join(folder, 'run');
  const models = ['-m', 'airs2', '-m', 'knn', '-m', 'majority'];
  expect(aisbench(['compare', 'iris', 'sonar', ...models, '--folds', '3', '--out', out]).status).toBe(0);
  const { page, problems } = await open(join(out, 'report.html'), width);
  expect(await page.locator('figcaption b').allTextContents()).toEqual(
    expect.arrayContaining(['Critical-difference diagram of accuracy', 'ROC curves', 'Cells of airs2 over the data']),
  );
  const sizes = await page.$$eval('figure svg', (charts) => charts.map((svg) => svg.getBoundingClientRect().width));
  expect(Math.min(...sizes)).toBeGreaterThan(250);
  expect(await overflowOf(page)).toBe(0);
  expect(problems).toEqual([]);
});

test('a leaderboard sorts by number or name in either direction, with a failed model last', async () => {
  const results = [result('d', 'm9', [1]), result('d', 'm10', [0.09]), result('d', 'a', [0.8]), failed('d', 'b')];
  const { page } = await open(pageOf(await studyFiles(studyOf([dataset('d')], results))));
  const table = page.locator('#data-1 table').first();
  const sortBy = async (name) => {
    await table.getByRole('button', { name }).press('Enter');
    return table.locator('tbody th').allTextContents();
  };
  expect(await sortBy('Accuracy')).toEqual(['m9', 'a', 'm10', 'b (failed)']);
  expect(await sortBy('Accuracy')).toEqual(['m10', 'a', 'm9', 'b (failed)']);
  expect(await sortBy('Model')).toEqual(['a', 'b (failed)', 'm9', 'm10']);
});

test('all panels of a wide leaderboard sort together', async () => {
  const shown = Array.from({ length: 16 }, (_, at) => `measure${at}`);
  const results = ['b', 'c', 'a'].map((label, place) =>
    result('d', label, [0.5], {
      metrics: Object.fromEntries(shown.map((key) => [key, { mean: 0.9 - place / 10, sd: 0.1, n: 2 }])),
      details: { splits: Object.fromEntries(shown.map((key) => [key, [0.8, 1]])) },
    }),
  );
  const { page } = await open(pageOf(await studyFiles(studyOf([dataset('d', { shown, rankBy: shown[0] })], results))));
  const leaderboard = page.locator('#data-1 .table').first();
  await leaderboard.getByRole('button', { name: 'measure15' }).click({ clickCount: 2 });
  expect((await leaderboard.locator('tbody th').allTextContents()).join('')).toMatch(/^(acb){2,}$/);
});

test('awkward names stay text in the page, and every chart is well-formed XML', async () => {
  const files = await studyFiles(awkwardStudy());
  const { page, problems } = await open(pageOf(files), 390);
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
  const { page, problems } = await open(pageOf(await simulationFiles(simulationOf(['quick', 'slow']))), 390);
  expect(await page.locator('tbody tr').first().innerText()).toMatch(/cleared\s+2 of 3\s+2 of 3/);
  expect(await page.locator('figure svg').isVisible()).toBe(true);
  expect(await overflowOf(page)).toBe(0);
  expect(problems).toEqual([]);
});

test('settings sort as decimals, and versions as whole numbers', async () => {
  const sorted = ['m:a=-1', 'm:a=1e-7', 'm:a=0.05', 'm:a=0.25', 'm:a=0.5', 'm:a=0.5,b=2', 'm:a=10', 'v-1.9', 'v-1.10'];
  const results = sorted.toReversed().map((label) => result('d', label, [0.5]));
  const { page } = await open(pageOf(await studyFiles(studyOf([dataset('d')], results))));
  const table = page.locator('#data-1 table').first();
  await table.getByRole('button', { name: 'Model' }).click();
  expect(await table.locator('tbody th').allTextContents()).toEqual(sorted);
});

const longName = (kind, at) => `${kind}_with_a_very_long_name_number_${at}_that_goes_on_and_on_for_a_while`;

/** Long names everywhere, 26 classes, more models than fit a page, and a ranking measure that is shown last. */
function crowdedStudy(models) {
  const classes = Array.from({ length: 26 }, (_, at) => longName('class', at));
  const results = ['x', 'y'].flatMap((name) =>
    Array.from({ length: models }, (_, at) =>
      result(name, longName('model', at), around(0.9 - at / 200, name + at), {
        ...(at < 9 && drawable()),
        ...(at === 0 && { classes }),
        cells: 10 + at,
      }),
    ),
  );
  return studyOf(
    ['x', 'y'].map((name) => dataset(name, { rankBy: 'auc' })),
    results,
  );
}

describe('on a screen 390 pixels wide', () => {
  let page: Page;
  beforeAll(async () => {
    ({ page } = await open(pageOf(await studyFiles(crowdedStudy(20))), 390));
  });

  test('the ranking measure shows without scrolling sideways, and no text sticks out of its chart', async () => {
    const ranking = page.locator('#data-1 table').first().locator('thead th').nth(1);
    expect(await ranking.innerText()).toBe('AUC');
    const { x, width } = await ranking.boundingBox();
    expect(x + width).toBeLessThan(390 - 16);
    const outside = await page.$$eval('figure text', (texts) =>
      texts.flatMap((text) => {
        const [own, chart] = [text, text.ownerSVGElement].map((element) => element.getBoundingClientRect());
        return own.left < chart.left - 1 || own.right > chart.right + 1 ? text.textContent : [];
      }),
    );
    expect(outside).toEqual([]);
    expect(await overflowOf(page)).toBe(0);
  });

  test("long names leave a chart's text at 9 pixels or more", async () => {
    const scales = await page.$$eval('figure svg', (charts) =>
      charts.map((svg) => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width),
    );
    expect(FONT_SIZE * Math.min(...scales)).toBeGreaterThanOrEqual(9);
  });

  test('a table or chart says so if, and only if, it goes on past the edge', async () => {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    const boxes = await page.$$eval('.scroll', (all) =>
      all.map((box) => ({
        isCut: box.scrollWidth > box.clientWidth + 1,
        hasSign: getComputedStyle(box.parentElement, '::before').content.includes('→'),
        title: box.closest('figure')?.querySelector('b').textContent,
      })),
    );
    expect(boxes.filter(({ isCut, hasSign }) => isCut !== hasSign)).toEqual([]);
    expect(new Set(boxes.map(({ isCut }) => isCut))).toEqual(new Set([true, false]));
    // Of the charts, only the matrix of 26 classes is too wide.
    expect(boxes.filter(({ isCut, title }) => isCut && title && !title.startsWith('Confusion'))).toEqual([]);
  });

  test('no two texts of a chart overprint', async () => {
    const clashes = await page.$$eval('figure svg', (charts) =>
      charts.flatMap((svg) => {
        const texts = [...svg.querySelectorAll('text:not([opacity="0"])')];
        const boxes = texts.map((text) => text.getBoundingClientRect());
        const overlap = (a, b, start, end) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]) > 1.5;
        const clash = (a, b) => overlap(a, b, 'left', 'right') && overlap(a, b, 'top', 'bottom');
        return texts
          .filter((_, at) => boxes.slice(0, at).some((box) => clash(box, boxes[at])))
          .map((text) => text.textContent);
      }),
    );
    expect(clashes).toEqual([]);
  });
});

test.each([1280, 390])('at %i pixels the navigation stays on the screen, and follows the reader', async (width) => {
  const names = Array.from({ length: 40 }, (_, at) => `set ${at}`);
  const { page } = await open(pageOf(await studyFiles(orderedStudy(names, { a: 0.9 }))), width);
  await page.locator('.answers').getByText('set 37').click();
  const current = page.locator('nav [aria-current]', { hasText: 'set 37' });
  const [link, heading] = [await current.boundingBox(), await page.locator('#data-38 h2').boundingBox()];
  expect(Math.min(link.x, link.y, width - link.x - link.width, 900 - link.y - link.height)).toBeGreaterThanOrEqual(0);
  expect(heading.y > link.y + link.height || heading.x > link.x + link.width).toBe(true);
});

test('the dark theme reaches the charts, and paper stays white', async () => {
  const { page } = await open(pageOf(await studyFiles(explainedStudy())), 1280, { colorScheme: 'dark' });
  const isLight = (selector, property) =>
    page.$eval(selector, (element, name) => getComputedStyle(element)[name].match(/\d+/)[0] > 128, property);
  const lightness = () =>
    Promise.all([isLight('body', 'backgroundColor'), isLight('svg > rect', 'fill'), isLight('svg text', 'fill')]);
  expect(await lightness()).toEqual([false, false, true]);
  await page.emulateMedia({ media: 'print' });
  expect(await lightness()).toEqual([true, true, false]);
});

test.each(['light', 'dark'])('in the %s theme no two colours of the palette look alike', async (colorScheme) => {
  const { page } = await open(pageOf(await studyFiles(explainedStudy())), 1280, { colorScheme });
  const colours = await page.evaluate((palette) => {
    const line = document.querySelector('figure svg path');
    return palette.map((colour) => {
      line.setAttribute('stroke', colour);
      document.body.style.color = `lab(from ${getComputedStyle(line).stroke} l a b)`;
      return getComputedStyle(document.body)
        .color.match(/-?[\d.]+(e-\d+)?/g)
        .map(Number);
    });
  }, PALETTE);
  const distances = colours.flatMap((own, at) =>
    colours.slice(0, at).map((other) => Math.hypot(...own.map((part, axis) => part - other[axis]))),
  );
  // The CIE76 colour difference. Thin lines about 10 apart cannot be told apart.
  expect(Math.min(...distances)).toBeGreaterThan(25);
});

describe('in print', () => {
  let page: Page;
  let sheets: string[];
  beforeAll(async () => {
    ({ page } = await open(pageOf(await studyFiles(crowdedStudy(45))), 700, { unfolds: false }));
    const input = await page.pdf({ format: 'A4', pageRanges: '1-24' });
    sheets = execFileSync('pdftotext', ['-layout', '-', '-'], { input, encoding: 'utf8' }).split('\f');
    await page.emulateMedia({ media: 'print' });
  });

  test('folded tables are there', () => {
    expect(sheets.join()).toMatch(/Pooled over all test predictions.*Confusion matrix of.*#26/s);
  });

  test('a table that goes on over the page repeats its headings', () => {
    expect(
      sheets.filter((sheet) => /^\s*Model +AUC +Accuracy %.*Cells +Time$/m.test(sheet.split('\n')[0])),
    ).not.toEqual([]);
  });

  test('every column fits across A4', async () => {
    const edges = await page.$$eval('table', (tables) => tables.map((table) => table.getBoundingClientRect().right));
    expect(Math.min(...edges)).toBeGreaterThan(0);
    expect(Math.max(...edges)).toBeLessThanOrEqual(700);
  });
});
