import { describe, expect, test } from 'vitest';
import { findSizeColumn } from '../../src/core/table.js';
import { forDetection } from '../../src/data/tables/detection.js';
import { describeTable, loadAlignedTables, loadFeatures, readBatches } from '../../src/data/tables/load.js';
import { scratchFile } from '../support/cli.js';
import { command } from '../support/command.js';
import { cycle, featuresOf, loadColumns as load, loadText, rowsOf, textOf } from '../support/tables.js';

const noise = (i, salt = 1) => ((i + 3) * (i + salt * 7) * 37) % 101;
const bugsOf = (i) => (i % 3 === 0 ? 1 + (i % 4) : 0);
const ATTACKS = cycle(['BENIGN', 'BENIGN', 'BENIGN', 'DoS', 'Bot', 'Scan']);

describe('a table of defects without a profile', () => {
  const loc = noise;
  const isBuggy = (i) => bugsOf(i) > 0;
  const some = (i) => Number(i % 6 === 0);
  const unrelated = (i) => noise(i, 2) % 3;
  test.each([
    ['AEEEM', { loc, 'numberOfBugsFoundUntil:': some, bugs: bugsOf, nonTrivialBugs: some }, 'bugs', 2],
    [
      'JIRA',
      { loc, HeuBug: (i) => i % 6 === 0, HeuBugCount: some, RealBug: isBuggy, RealBugCount: bugsOf },
      'RealBug',
      1,
    ],
    ['lower-case', { loc, numberofbugsuntil: unrelated, REALBUGCOUNT: bugsOf, realbug: isBuggy }, 'realbug', 2],
    ['rare severities', { loc, bugs: bugsOf, majorBugs: some, criticalBugs: (i) => Number(i === 3) }, 'bugs', 1],
    ['Eclipse', { TLOC: loc, pre: unrelated, post: bugsOf }, 'post', 2],
    [
      'raw NASA',
      { loc, HALSTEAD_ERROR_EST: (i) => noise(i, 3) / 50, ERROR_COUNT: bugsOf, ERROR_DENSITY: (i) => bugsOf(i) / 7 },
      'ERROR_COUNT',
      2,
    ],
    ['NASA by class', { loc, NUMDEFECTS: bugsOf, DL: isBuggy }, 'NUMDEFECTS', 1],
    ['GitHub', { loc, 'Number of previous fixes': unrelated, 'Number of bugs': bugsOf }, 'Number of bugs', 2],
    [
      'just-in-time',
      {
        transactionid: (i) => 3 * i,
        author_date: (i) => 1.4e9 + noise(i) * 9e4,
        la: loc,
        fix: some,
        bugcount: bugsOf,
        contains_bug: isBuggy,
      },
      'contains_bug',
      2,
    ],
    [
      'ReLink',
      { CountLineCode: loc, debugCalls: some, n: bugsOf, class: (i) => (isBuggy(i) ? 'buggy' : 'clean') },
      'class',
      2,
    ],
    ['several releases', { Name: () => 'p', 'Name ': (i) => `C${i % 30}`, loc, bug: bugsOf }, 'bug', 1],
    ['by severity', { loc, MAJOR_COMMIT: unrelated, critical: some, bugs: bugsOf }, 'bugs', 2],
    [
      'a part of the count',
      { loc, crashes: (i) => Math.floor(bugsOf(i) / 2), forks: (i) => 9 * (i % 9 === 0), bugs: bugsOf },
      'bugs',
      2,
    ],
    ['two periods', { loc, bugs_next_release: bugsOf, bugs_last_release: unrelated }, 'bugs_next_release', 2],
    ['code churn', { loc, churn: unrelated, problems: isBuggy }, 'problems', 2],
    ['Halstead', { loc, bugs: (i) => noise(i, 3) / 70, defective: isBuggy }, 'defective', 2],
  ])('%s has its label and only its honest features', async (_, columns, target, features) => {
    const table = await load(columns);
    expect([table.target.name, table.columns.length]).toEqual([target, features]);
    expect([...table.target.labels].map((label) => label === table.target.positive)).toEqual(
      Array.from({ length: 90 }, (_, i) => isBuggy(i)),
    );
  });

  test('a count with blanks and no zeros has its blanks clean', async () => {
    const table = await load({ loc, bugcount: (i) => bugsOf(i) || '' });
    expect([table.rows, table.target.classes]).toEqual([90, ['clean', 'defective']]);
  });

  test('the size is found by its usual names, or named', async () => {
    const sizeOf = async (name, options) =>
      findSizeColumn((await load({ x: some, [name]: loc, bug: bugsOf }, options)).columns);
    expect([await sizeOf('TLOC'), await sizeOf('ck_oo_numberOfLinesOfCode'), await sizeOf('la')]).toEqual([1, 1, -1]);
    expect(await sizeOf('loc', { effort: 'x' })).toBe(0);
    const apart = await load({ x: some, loc, bug: bugsOf }, { effort: 'x', ignore: ['x'] });
    expect([featuresOf(apart), [...apart.effort.slice(0, 2)]]).toEqual([['loc'], [1, 0]]);
  });
});

describe('a column that restates the target', () => {
  const flag = (i) => Number(ATTACKS(i) !== 'BENIGN');
  test.each([
    ['a finer spelling', { attack_cat: ATTACKS, label: flag }, {}],
    ['a finer spelling under any name', { remark: ATTACKS, label: flag }, {}],
    ['kinds of attack, blank for the rest', { z: (i) => ATTACKS(i).replace('BENIGN', ''), label: flag }, {}],
    ['a numbered renaming', { z: (i) => 5 + 2 * flag(i), label: flag }, {}],
    ['a coarser label', { label: flag, Attack: ATTACKS }, { target: 'Attack' }],
    ['the flag of one class', { DoS: (i) => Number(ATTACKS(i) === 'DoS'), label: ATTACKS }, {}],
    ['a label with a slip', { old_label: (i) => (i === 0 ? 1 : flag(i)), label: flag }, {}],
  ])('is left out with a note as %s, and --keep brings it back with a caution', async (_, columns, options) => {
    const [name] = Object.keys(columns);
    const table = await load({ x: noise, ...columns }, options);
    expect([featuresOf(table), table.notes.join()]).toEqual([['x'], expect.stringMatching(`"${name}". --keep`)]);
    const kept = await load({ x: noise, ...columns }, { ...options, keep: [name] });
    expect([featuresOf(kept), kept.cautions.join()]).toEqual([['x', name], expect.stringContaining(`"${name}"`)]);
  });

  test('needs enough rows to tell', async () => {
    expect(featuresOf(await load({ x: noise, remark: ATTACKS, label: flag }, {}, 12))).toEqual(['x', 'remark']);
  });

  test.each([
    ['a measurement', (i) => 200 * flag(i) + noise(i)],
    ['a measurement with anomalies on both sides', (i) => flag(i) * (i % 2 ? 500 : -500) + noise(i)],
    ['a category with one exception', (i) => (i === 0 ? 'DoS' : ATTACKS(i))],
    ['a column that is blank in one class', (i) => (flag(i) ? 'seen' : '')],
  ])('is not %s, which stays with a caution', async (_, y) => {
    const table = await load({ x: noise, y, label: flag });
    expect([featuresOf(table), table.cautions]).toEqual([['x', 'y'], [expect.stringMatching(/^"y" alone predicts/)]]);
  });

  test('is not a trait that some classes share', async () => {
    const table = await load({ x: noise, milk: (i) => i % 2, class: (i) => 'abcd'[i % 4] });
    expect([featuresOf(table), table.cautions]).toEqual([['x', 'milk'], []]);
  });
});

describe('the target', () => {
  const [two, three] = [cycle(['a', 'b']), (i) => 'pqr'[noise(i) % 3]];
  test.each([
    [{ type: two, x: noise, habitat: three }, /"type" or "habitat"/],
    [{ aces: noise, faults: bugsOf, won: two }, /"faults" or "won"/],
    [{ x: noise, attack: (i) => noise(i, 2) % 4, legendary: two }, /"attack" or "legendary"/],
    [{ survived: two, class: three, x: noise }, /"survived" or "class"/],
    [{ x: noise, 'Churn Label': two, reason: three }, /"Churn Label" or "reason"/],
    [{ event: ATTACKS, x: noise, level: (i) => noise(i) % 4 }, /"event" or "level"/],
  ])('is refused where the candidates conflict', async (columns, message) => {
    await expect(load(columns)).rejects.toThrow(message);
  });

  test('is called a guess when only its place speaks for it', async () => {
    expect((await load({ x: noise, habitat: three })).cautions).toEqual([
      expect.stringMatching(/"habitat" is a guess/),
    ]);
    expect((await load({ x: (i) => i % 7, habitat: three }, { target: 'habitat' })).cautions).toEqual([]);
  });

  test.each([
    [{ class: three, x: noise, passed: two }, 'class', 'passed'],
    [{ id: (i) => i, diagnosis: three, x: noise, readmitted: two }, 'diagnosis', 'readmitted'],
    [{ target: three, x: noise, passed: two }, 'target', 'passed'],
    [{ class: two, x: noise, label: three }, 'label', 'class'],
    [{ x: noise, num_faults: bugsOf, churn: two }, 'churn', 'num_faults'],
    [{ aces: noise, won: two, faults: bugsOf }, 'faults', 'won'],
    [{ x: noise, survived: two, class: three }, 'class', 'survived'],
    [{ passed: two, x: noise, class: three }, 'class', 'passed'],
    [{ x: noise, was_adopted: two, species: three }, 'species', 'was_adopted'],
    [{ late: cycle(['yes', 'no']), x: noise, class: cycle(['eco', 'biz', 'first']) }, 'class', 'late'],
  ])('is called a guess when another column could as well be it', async (columns, target, rival) => {
    expect((await load(columns)).cautions).toEqual([expect.stringMatching(`"${target}" is a guess.*"${rival}" could`)]);
  });

  test.each([
    [{ class: three, x: noise, z: (i) => noise(i, 2) / 7 }, "it has a label's name"],
    [{ sex: two, x: noise, class: three }, "it has a label's name and is the last column"],
    [{ sex: two, x: noise, label: three }, "it has a label's name and is the last column"],
    [{ label: two, x: noise, score: (i) => noise(i, 2) % 5 }, "it has a label's name"],
  ])('is stated with its reason when it has no rival', async (columns, reason) => {
    const table = await load(columns);
    expect([table.cautions, describeTable(table)]).toEqual([[], expect.stringContaining(`classes, as ${reason}`)]);
    expect((await load(columns, { target: table.target.name })).targetReason).toBeUndefined();
  });

  test('is the flag, and not a kind that is blank in the normal rows', async () => {
    const kind = (i) => ATTACKS(i).replace('BENIGN', '');
    const table = await load({ x: noise, attack: (i) => kind(i) !== '', attack_type: kind });
    expect([table.target.name, table.rows, featuresOf(table)]).toEqual(['attack', 90, ['x']]);
  });

  test('may have lost a dash to another encoding', async () => {
    const { target } = await load({ x: noise, label: cycle(['BENIGN', 'Web Attack \uFFFD XSS']) });
    expect(target.classes).toEqual(['BENIGN', 'Web Attack \uFFFD XSS']);
  });

  test('is refused without a header where other numbers follow a column with a normal class', async () => {
    const text = textOf({ x: noise, scan: ATTACKS, stage: (i) => noise(i) % 4 }).replace(/.*\n/, '');
    await expect(loadFeatures(scratchFile('a.txt', text))).rejects.toThrow(/"column2" or "column3"/);
  });

  test.each([
    ['038.9', '38.9'],
    ['12345678901234567890', '12345678901234567891'],
  ])('keeps the codes %s and %s apart', async (...codes) => {
    expect((await load({ x: noise, label: cycle(codes) })).target.classes).toEqual(codes);
  });

  test('keeps 1.1 and 1.10 apart, but not 0.5 and 0.50 in two files', async () => {
    expect((await load({ x: noise, label: cycle(['1.1', '1.10', '1.2']) })).target.classes).toEqual([
      '1.1',
      '1.10',
      '1.2',
    ]);
    const files = [
      ['0.5', '1'],
      ['0.50', '1.00'],
    ].map((labels) => scratchFile('a.csv', textOf({ x: noise, label: cycle(labels) })));
    expect((await loadAlignedTables(files))[1].target.classes).toEqual(['0.5', '1']);
  });

  test('keeps 007 and 7 apart, but not 7 and 7.0', async () => {
    const { target } = await load({ x: noise, label: cycle(['007', '7', '7.0', '8']) });
    expect(target.classes).toEqual(['007', '7', '8']);
  });

  test('keeps the class NA with the option that the note names', async () => {
    const columns = { x: noise, label: cycle(['NA', 'EU', 'AS']) };
    const lost = await load(columns);
    expect([lost.notes.join(), [...lost.sourceRows.slice(0, 3)]]).toEqual([
      expect.stringContaining('--not-missing NA'),
      [1, 2, 4],
    ]);
    expect((await load(columns, { notMissing: ['NA'] })).target.classes).toEqual(['AS', 'EU', 'NA']);
  });
});

describe('positive and negative classes', () => {
  const sidesOf = ({ target: { classes, labels, positive } }) =>
    [1 - positive, positive].map((side) => `${classes[side]}: ${labels.filter((label) => label === side).length}`);
  const attacks = { x: noise, Label: ATTACKS };

  test.each([
    [{ positive: 'DoS,Bot' }, ['BENIGN or Scan: 60', 'Bot or DoS: 30']],
    [{ positive: ['dos', 'bot', 'scan'] }, ['BENIGN: 45', 'not BENIGN: 45']],
    [{ negative: 'benign' }, ['BENIGN: 45', 'not BENIGN: 45']],
    [{ negative: 'BENIGN', positive: 'DoS' }, ['BENIGN: 45', 'DoS: 15']],
  ])('%j gives %j', async (options, sides) => {
    expect(sidesOf(await load(attacks, options))).toEqual(sides);
  });

  test('divide any count at 0', async () => {
    const table = await load({ x: noise, claims: (i) => bugsOf(i) * i }, { negative: '0' });
    expect(sidesOf(table)).toEqual(['0: 61', 'not 0: 29']);
  });

  test('must exist, differ and leave two sides', async () => {
    await expect(load(attacks, { negative: 'BENING' })).rejects.toThrow(/negative class "BENING". Did you mean/);
    await expect(load(attacks, { negative: 'DoS', positive: 'DoS' })).rejects.toThrow(/both positive and negative/);
    await expect(load(attacks, { positive: 'BENIGN,DoS,Bot,Scan' })).rejects.toThrow(/Every class is positive/);
  });

  test.each([
    [attacks, {}, 'BENIGN: 45'],
    [attacks, { positive: 'DoS' }, 'BENIGN: 45'],
    [attacks, { positive: 'DoS,Bot' }, 'BENIGN: 45'],
    [attacks, { negative: 'BENIGN,Scan' }, 'BENIGN or Scan: 60'],
    [{ x: noise, label: cycle([1, 1, -1]) }, {}, '1: 60'],
    [{ x: noise, label: cycle([-1, -1, 1]) }, {}, '-1: 60'],
    [{ x: noise, label: cycle([1, 1, 0]) }, {}, '0: 30'],
    [{ x: noise, is_normal: cycle([1, 1, 0]) }, {}, '1: 60'],
  ])('a detector learns only the normal class', async (columns, options, normal) => {
    expect(sidesOf(forDetection(await load(columns, options)))[0]).toBe(normal);
  });

  test('a detector keeps what is constant in a file of normal rows, with or without a test file', async () => {
    const columns = { name: () => 'p', x: noise, root: () => 0, shell: () => 'sh' };
    const normal = scratchFile('a.csv', textOf({ ...columns, label: () => 'BENIGN' }));
    const [aligned] = await loadAlignedTables([normal, scratchFile('b.csv', textOf({ ...columns, label: ATTACKS }))]);
    expect([await loadFeatures(normal), aligned].map(featuresOf)).toEqual(Array(2).fill(['x', 'root', 'shell']));
    expect(featuresOf(await loadFeatures(normal, {}, 'clusters'))).toEqual(['x']);
  });

  test('a detector in training takes a last verdict for the labels, and asks about any other two values', async () => {
    const ending = (values) => loadFeatures(scratchFile('a.csv', textOf({ x: noise, state: cycle(values) })));
    expect(sidesOf(forDetection(await ending(['good', 'good', 'bad'])))).toEqual(['good: 60', 'bad: 30']);
    const { target, notes } = await ending(['yes', 'no']);
    expect([target, notes]).toEqual([undefined, [expect.stringMatching(/"state" marks anomalies.*--target/)]]);
  });

  test('a detector is not trained on a file of attacks alone', async () => {
    const table = await loadFeatures(scratchFile('a.csv', textOf({ x: noise, label: () => 'attack' })));
    expect(() => forDetection(table)).toThrow(/none is normal/);
  });

  test('reach detect, and cautions reach its output', async () => {
    const path = scratchFile('a.csv', textOf({ x: (i) => noise(i) + (i % 6 > 2 ? 500 : 0), Label: ATTACKS }));
    const { stdout, stderr } = await command([
      'detect',
      path,
      '-m',
      'knn',
      '--positive',
      'DoS',
      '--folds',
      '2',
      '--format',
      'json',
    ]);
    expect(JSON.parse(stdout).results[0].confusion.labels).toEqual(['BENIGN', 'not BENIGN']);
    expect(stderr).toContain('"BENIGN" is read as normal');
  });
});

describe('values', () => {
  const label = cycle(['a', 'b']);

  test('are dates as Unix times under a name of time, or in order under any name', async () => {
    const large = (i) => 1.6e9 + noise(i) * 1e5;
    const table = await load({
      Stime: large,
      seen_ms: (i) => large(i) * 1e3,
      a: (i) => 1.7e9 + (i ^ 1),
      b: (i) => 1.7e9 - i,
      last_login: large,
      revenue: large,
      cpu_time: large,
      time: noise,
      label,
    });
    expect(featuresOf(table)).toEqual(['revenue', 'cpu_time', 'time']);
  });

  test('are dates as Unix times of a few years in a file without a header, in any order', async () => {
    const text = textOf({ when: (i) => 1.6e9 + noise(i) * 1e5, bytes: (i) => 1e9 + noise(i) * 1e7, label });
    expect(featuresOf(await loadText(text.replace(/.*\n/, '')))).toEqual(['column2']);
  });

  test('say present or missing in a column of one value and blanks', async () => {
    const table = await load({ n: cycle([7, '', '']), w: cycle(['', 'x', '']), same: () => 7, label });
    expect(rowsOf(table).slice(0, 2)).toEqual([
      ['7', null, 'a'],
      [null, 'x', 'b'],
    ]);
  });

  test('name the same group in every file', async () => {
    const files = [
      ['a', 'b'],
      ['c', 'b'],
    ].map((hosts) => scratchFile('a.csv', textOf({ host: cycle(hosts), x: noise, label }, 2)));
    const tables = await loadAlignedTables(files, { group: 'host' });
    expect(tables.flatMap(({ groups }) => [...groups])).toEqual([0, 1, 2, 1]);
  });

  test('are one category as 2 and 2.0', async () => {
    const files = ['', '.0'].map((end) => scratchFile('a.csv', textOf({ code: (i) => (i % 3) + end, label })));
    expect((await loadAlignedTables(files, { nominal: ['code'] }))[0].columns[0].categories).toEqual(['0', '1', '2']);
  });

  test("stay missing for a model that was trained with the user's word for that", async () => {
    const { columns } = await load({ x: noise, label }, { missing: ['-999'] });
    const { value } = await readBatches(scratchFile('a.csv', 'x\n-999\n5\n'), columns).next();
    expect([...value.features.values]).toEqual([Number.NaN, 5]);
  });

  test('name the rows as they are written, however many there are', async () => {
    const numbered = await load({ version: () => 2, IDNumber: (i) => `00${7 * i}`, x: noise, label });
    expect([featuresOf(numbered), numbered.ids.slice(0, 2)]).toEqual([['x'], ['000', '007']]);
    const { ids } = await load({ file: (i) => `f${i}`, x: noise, label }, {}, 10_050);
    expect([ids[0], ids.at(-1)]).toEqual(['f0', 'f10049']);
  });
});
