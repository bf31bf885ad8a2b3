import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { cycle, featuresOf, loadColumns } from '../support/tables.js';

const ROWS = 400;

/** Columns of seeded draws, as functions of the row's number. */
function drawer(seed, rows = ROWS) {
  const random = seedrandom.alea(String(seed));
  const column = (draw) => cycle(Array.from({ length: rows }, (_, i) => draw(i)));
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const flag = (share) => column(() => Number(random() < share));
  return { random, column, normal, flag, measurement: () => column(() => Number(normal().toFixed(3))) };
}

const { random, column, flag, measurement } = drawer(1);
const honest = { x: measurement(), z: measurement(), member: flag(0.5), rare: flag(0.02) };
const [a, b, c] = [flag(0.1), flag(0.1), flag(0.05)];
const anyMode = (i) => a(i) | b(i) | c(i);
const kind = column(() => Math.floor(4 * random()));
const is = (value) => (i) => Number(kind(i) === value);
const spelt = (of, off, on) => (i) => (of(i) ? on : off);
const withSlips = (of) => (i) => (i % 67 === 5 ? 1 - of(i) : of(i));
const load = (columns, label, options = {}) => loadColumns({ ...honest, ...columns, label }, options, ROWS);

describe('a set of columns', () => {
  test.each([
    ['one-hot copies', { p: is(0), q: is(1), r: is(2), s: is(3) }, kind],
    ['one-hot copies without the first', { q: is(1), r: is(2), s: is(3) }, kind],
    ['one-hot copies as words', { q: spelt(is(1), 'False', 'True'), r: spelt(is(2), 'n', 'y'), s: is(3) }, kind],
    [
      'standardised one-hot copies',
      Object.fromEntries([1, 2, 3].map((k) => [`k${k}`, spelt(is(k), -0.57, 1.73)])),
      kind,
    ],
    ['a standardised copy', { copy: spelt(a, -0.33, 3.01) }, a],
    ['a copy with gaps', { copy: (i) => (i % 3 ? a(i) : '') }, a],
    ['a copy in words with gaps', { copy: (i) => (i % 3 ? 'uvwx'[kind(i)] : '') }, kind],
    ['an effect code', Object.fromEntries([1, 2, 3].map((k) => [`e${k}`, (i) => is(k)(i) - is(0)(i)])), kind],
    ['a binary code', { high: (i) => kind(i) >> 1, low: (i) => kind(i) & 1 }, kind],
    ['an ordinal code', { o1: (i) => +(kind(i) > 0), o2: (i) => +(kind(i) > 1), o3: (i) => +(kind(i) > 2) }, kind],
    ['one-hot copies of finer classes', { q: is(1), r: is(2) }, (i) => is(1)(i) | is(2)(i)],
    ['flags whose OR is the label', { a, b, c }, anyMode],
    ['such flags, and one that adds no row', { a, b, c, d: (i) => a(i) & (i % 2) }, anyMode],
    ['such flags, with a rare one', { a, b, d: (i) => +(i === 7) }, (i) => a(i) | b(i) | (i === 7)],
    ['checks whose AND is the label', { a: spelt(a, 'pass', 'fail'), b: spelt(b, 1, 0) }, (i) => +!(a(i) | b(i))],
    ['flags whose OR is any attack', { a, b, c }, (i) => (anyMode(i) ? ['dos', 'scan'][i % 2] : 'normal')],
    ['ticks and blanks', { a: spelt(a, '', 'x'), b: spelt(b, '', 'x'), c: spelt(c, '', 'x') }, anyMode],
    ['counts whose sum is above 0', { a: (i) => a(i) * (1 + (i % 3)), b: (i) => b(i) * (1 + (i % 5)), c }, anyMode],
    ['an amount that only the positive rows have', { refund: (i) => (a(i) * (i + 1)) / 8 }, a],
  ])('is left out as %s', async (_, columns, label) => {
    const table = await load(columns, label);
    expect([featuresOf(table), table.cautions]).toEqual([Object.keys(honest), []]);
  });

  test('is left out for classes that the user joins, and stays with a caution on request', async () => {
    const copies = { p: is(0), q: is(1), r: is(2), s: is(3) };
    expect(featuresOf(await load(copies, kind, { positive: '2,3' }))).toEqual(Object.keys(honest));
    const kept = await load({ a, b, c }, anyMode, { keep: ['a', 'b', 'c'] });
    expect([kept.ignored, kept.cautions]).toEqual([[], [expect.stringContaining('"a", "b", "c"')]]);
  });

  const [p, q, u, v, w] = [flag(0.5), flag(0.5), measurement(), measurement(), measurement()];
  test.each([
    ['flags whose OR is the label but for a few rows', { a, b, c }, withSlips(anyMode)],
    ['one-hot copies with a few slips', { q: is(1), r: is(2), s: is(3) }, (i) => (i % 67 === 5 ? 0 : kind(i))],
    ['all such copies', { p: is(0), q: is(1), r: is(2), s: is(3) }, (i) => (i % 67 === 5 ? 0 : kind(i))],
    ['three marks whose sum decides', { u, v, w }, (i) => +(u(i) + v(i) + w(i) > 0)],
    [
      'two marks whose sum gives a grade',
      { u, v },
      (i) => (u(i) + v(i) > 0.6 ? 'top' : u(i) + v(i) > -0.6 ? 'fair' : 'poor'),
    ],
    ['the halves of an XOR', { p, q }, withSlips((i) => p(i) ^ q(i))],
    [
      'two amounts whose difference decides',
      { due: (i) => 9 * u(i), paid: (i) => 9 * u(i) + v(i) },
      (i) => +(v(i) < 0),
    ],
  ])('stays, and is named, as %s', async (_, columns, label) => {
    const { ignored, cautions } = await load(columns, label);
    const names = Object.keys(columns).map((name) => `"${name}"`);
    expect([ignored, cautions]).toEqual([[], [expect.stringMatching(`^${names.join(', ')} together predict`)]]);
  });

  test('is named as one-hot copies of twenty classes with a few slips', async () => {
    const copies = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`k${at}`, (i) => +(i % 20 === at)]));
    expect((await load(copies, (i) => `c${(i + (i % 67 === 5)) % 20}`)).cautions.join()).toContain('together predict');
  });

  test('is named where the rows are too few to prove it', async () => {
    const [wear, jam] = [(i) => +(i % 9 === 0), (i) => +(i % 13 === 5)];
    const { ignored, cautions } = await loadColumns(
      { ...honest, rare: p, wear, jam, label: (i) => wear(i) | jam(i) },
      {},
      40,
    );
    expect([ignored, cautions]).toEqual([[], [expect.stringMatching('^"wear", "jam" together predict')]]);
  });

  test('is found among a thousand other columns', async () => {
    const others = Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`w${at}`, flag(0.03)]));
    expect((await load({ ...others, a, b, c }, anyMode)).ignored.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
    expect((await load({ ...others, a, b, c }, withSlips(anyMode))).cautions.join()).toContain('"a", "b", "c"');
  });

  const colour = column(() => Math.floor(3 * random()));
  const label = flag(0.3);
  test.each([
    ['one-hot copies of a feature', { red: (i) => +(colour(i) === 0), blue: (i) => +(colour(i) === 1) }, kind],
    ['symptoms that explain most cases', { a, b }, (i) => a(i) | b(i) | +(i % 9 === 0)],
    [
      'traits that leave two classes alike',
      { wings: (i) => is(0)(i) | is(1)(i), eggs: (i) => is(2)(i) | is(3)(i) },
      kind,
    ],
    ['a predictor that is right four times in five', { complaints: (i) => label(i) ^ (i % 5 === 0) }, label],
    ['such a sign in words', { rash: (i) => (label(i) && i % 4 === 0 ? 'uv'[i % 8 ? 0 : 1] : '') }, label],
    ['a rare sign of the positive class', { rash: (i) => label(i) & (i % 4 === 0) }, label],
  ])('is not %s', async (_, columns, target) => {
    expect(await load(columns, target)).toMatchObject({ ignored: [], cautions: [] });
  });

  test('stays, and is named, as the flags of only some classes', async () => {
    const table = await load({ milk: is(0), feathers: is(1) }, kind);
    expect(table).toMatchObject({ ignored: [], cautions: [expect.stringContaining('exactly by "milk", "feathers"')] });
  });

  test('is not a sensor that is stuck or missing in the anomalies', async () => {
    const sensors = { stuck: (i) => (a(i) ? 0 : 50 + u(i)), lost: (i) => (a(i) ? '' : v(i)) };
    expect((await load(sensors, a)).ignored).toEqual([]);
  });

  test('is not the rare words of a short and wide table', async () => {
    const short = drawer(2, 60);
    const words = Object.fromEntries(Array.from({ length: 3000 }, (_, at) => [`w${at}`, short.flag(0.06)]));
    const { ignored, cautions } = await loadColumns({ ...words, label: short.flag(0.5) }, {}, 60);
    expect([ignored.filter(({ reason }) => reason !== 'constant'), cautions]).toEqual([[], []]);
  });
});

test.each([
  ['id', (i) => (i * 7919) % 100_003],
  ['index', (i) => (i * 7) % 503],
  ['patient_id', (i) => i >> 2],
  ['timestamp', (i) => i / 4],
])('the rows bear out that %s is no feature', async (name, values) => {
  expect(featuresOf(await load({ [name]: values }, a))).toEqual(Object.keys(honest));
});

test.each([
  ['amount_paid', 5000, 900_000],
  ['lipid', 5000, 90_000],
  ['spend_to_date', 10_000, 60_000],
  ['start_balance', 4e8, 3e9],
])('%s is a feature, though its name and size could be an identifier or a date', async (name, low, high) => {
  const { random, column } = drawer(name);
  expect((await load({ [name]: column(() => low + Math.floor((high - low) * random())) }, a)).ignored).toEqual([]);
});

const WORDS = `faults score version size class lines loc bug bugs defects defective num_faults majorBugs critical errors
  failures issues problems post pre level difficulty last_flag label target attack attack_type anomaly fraud outcome churn
  type category kind status result family y x id user_id index row no number key case record sample name file path module
  date created_at timestamp time ts start generation HeuBug error_count is_yes yes label_code`.split(/\s+/);

test('no independent, noisy feature is dropped for its name', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const rows = [60, 150, 400][seed % 3];
    const { random, column, normal, flag } = drawer(seed, rows);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const label = flag(pick([0.2, 0.35, 0.5]));
    const kinds = [
      (signal) => signal.toFixed(3),
      (signal) => Math.max(0, Math.round(signal + 1)),
      (signal) => Math.min(21, Math.round(16 + 2 * signal)),
      (signal) => Math.round(500 + 90 * signal),
      (signal) => Number(signal > 0.3),
      (signal) => (signal > 0.3 ? 'yes' : 'no'),
      (signal) => `v${Math.round(Math.min(3, Math.max(1, 2 + signal)))}`,
    ];
    const [target, ...names] = new Set(Array.from({ length: 9 }, () => pick(WORDS)));
    const features = names.map((name) => {
      const [spell, effect] = [pick(kinds), pick([0, 0.5, 1])];
      return [name, column((i) => spell(normal() + effect * label(i)))];
    });
    const classes = spelt(
      label,
      ...pick([
        [0, 1],
        ['no', 'yes'],
        ['normal', 'attack'],
        ['clean', 'buggy'],
      ]),
    );
    const columns = Object.fromEntries(features.toSpliced(pick([0, 3, 7, 9]), 0, [target, classes]));
    expect([seed, (await loadColumns(columns, { target }, rows)).ignored]).toEqual([seed, []]);
  }
});
