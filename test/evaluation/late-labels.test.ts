import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { makeSplit, planSplits } from '../../src/evaluation/protocols.js';
import { innerSplits } from '../../src/evaluation/splits.js';
import { crossValidate, defineClassifier, loadTable, logistic, runExperiment, size, train } from '../../src/index.js';
import { scratchFile } from '../support/cli.js';

const DAY = 86_400_000;
const isoOf = (day) => new Date(Date.UTC(2020, 0, 1) + day * DAY).toISOString();

/** A commit a day. The feature `day` lets a model see which rows it was given. */
function commits(timeOf = isoOf, days = 300) {
  const random = new Random('commits');
  const rows = Array.from({ length: days }, (_, day) => {
    const [la, ld] = [1 + random.integer(200), random.integer(200)];
    return [timeOf(day), day, la, ld, la + ld, Number(random.integer(400) < la + ld)].join();
  });
  return scratchFile('commits.csv', `when,day,la,ld,total,bug\n${rows.join('\n')}\n`);
}
const READING = { time: 'when', keep: ['day'] };

async function daysOfSplits(options, protocol, file = commits()) {
  const table = await loadTable(file, { ...READING, ...options });
  const { recipes } = await planSplits(table, protocol);
  return recipes
    .map((recipe) => makeSplit(table, recipe, 1))
    .map(({ train, test }) => [train[0], train.at(-1), test[0]]);
}

describe('a gap and a window', () => {
  test('bound the rows that each fold trains on', async () => {
    expect(await daysOfSplits({}, { folds: 2 })).toEqual([
      [0, 99, 100],
      [0, 199, 200],
    ]);
    expect(await daysOfSplits({ gap: '30d' }, { folds: 2 })).toEqual([
      [0, 90, 120],
      [0, 180, 210],
    ]);
    expect(await daysOfSplits({ window: '50d' }, { folds: 2 })).toEqual([
      [50, 99, 100],
      [150, 199, 200],
    ]);
    expect(await daysOfSplits({ gap: 30, window: '10w' }, { holdout: 0.2 })).toEqual([[141, 210, 240]]);
  });

  test.each([
    ['dates', isoOf, '1mo'],
    ['Unix seconds', (day) => 1.6e9 + 86_400 * day, '30 days'],
    ['Unix milliseconds', (day) => 1.6e12 + DAY * day, '720h'],
    ['plain numbers', (day) => 2 * day, 60],
    ['releases', (day) => `v1.${day}.0`, 30],
  ])('are read in the unit of %s', async (_, timeOf, gap) => {
    expect(await daysOfSplits({ gap }, { holdout: 0.2 }, commits(timeOf))).toEqual([[0, 210, 240]]);
  });

  test.each([
    [{ gap: '30d', time: undefined }, '--time'],
    [{ gap: 'soon' }, 'such as 12h'],
    [{ gap: -1 }, 'such as 12h'],
    [{ window: 0 }, 'above 0'],
    [{ gap: '30d', time: 'day' }, 'plain number'],
    [{ gap: '1y' }, 'shorter --gap'],
  ])('are refused as %j', async (options, message) => {
    await expect(daysOfSplits(options, {})).rejects.toThrow(message);
  });

  /** Records the days of each fit, and the first day that it is then asked about. */
  function spy(fits) {
    const daysOf = ({ rows, width, values, names }) =>
      Array.from({ length: rows }, (_, row) => values[row * width + names.indexOf('day')]);
    return defineClassifier({
      name: 'spy',
      summary: 'Records its rows',
      params: {},
      space: { scale: 'none', nominal: 'codes' },
      fit(training) {
        const days = daysOf(training);
        return fits.push({ first: Math.min(...days), last: Math.max(...days), timing: training.timing }) - 1;
      },
      scorer: (fit) => (rows) => {
        fits[fit].tested = Math.min(...daysOf(rows));
        return new Float64Array(2 * rows.rows).fill(0.5);
      },
    });
  }

  test.each([{ threshold: 'mcc' }, { calibrate: 'sigmoid' }, { resample: ['none', 'smote'] }])(
    'hold in the inner folds of %j, and reach the model',
    async (params) => {
      const [fits, table] = [[], await loadTable(commits(), { ...READING, gap: '40d', window: '150d' })];
      await crossValidate(spy(fits)(params), table, { folds: 5 });
      expect(fits.length).toBeGreaterThan(10);
      for (const { first, last, tested, timing } of fits) {
        expect(tested - last).toBeGreaterThanOrEqual(40);
        expect(last - first).toBeLessThan(150);
        expect(timing.gap).toBe(40 * DAY);
      }
    },
  );

  test('leave no inner folds in rows that span less than the gap, unless those share one time', () => {
    const countOf = (times) =>
      innerSplits({ rows: 6, times: Float64Array.from(times), timing: { gap: 9 } }, 3, new Random()).length;
    expect([countOf([1, 2, 3, 4, 5, 6]), countOf([1, 1, 1, 1, 1, 1])]).toEqual([0, 3]);
  });

  test('apply to a test table and to train, and are refused in given splits that break them', async () => {
    const [fits, reading] = [[], { ...READING, gap: '40d', window: '100d' }];
    const later = commits((day) => isoOf(day + 310), 20);
    const study = await runExperiment({
      datasets: [{ source: commits(), test: later, ...reading }],
      models: [spy(fits)()],
    });
    await train(commits(), { ...reading, model: spy(fits)() });
    expect(fits.map(({ first, last }) => [first, last])).toEqual([
      [171, 270],
      [200, 299],
    ]);
    expect(study.datasets[0].protocol).toContain('a gap of 40 days and a sliding window of 100 days');

    const foldsFile = scratchFile('splits.csv', 'fold,row,set\n0,1,train\n0,20,train\n0,50,test\n');
    const given = runExperiment({ datasets: [{ source: commits(), foldsFile, ...reading }], models: ['knn'] });
    await expect(given).rejects.toThrow('within the gap');
  });
});

describe('effort', () => {
  const metricsOf = async (model, options) =>
    (await crossValidate(model, await loadTable(commits(), options), { folds: 3 })).metrics;

  test('as a sum equals a column that holds the sum and is no feature', async () => {
    const ignore = ['when', 'day', 'total'];
    const summed = await metricsOf(logistic(), { ignore, effort: 'la+ld' });
    expect(summed.popt.n).toBe(3);
    expect(await metricsOf(logistic(), { ignore, effort: 'total' })).toEqual(summed);
    expect(await metricsOf(logistic(), { ignore, effort: ['la', 'ld'] })).toEqual(summed);
    expect((await metricsOf(logistic(), { ignore, effort: 'la' })).popt).not.toEqual(summed.popt);
  });

  test('as a sum is what size ranks by', async () => {
    expect(await metricsOf(size(), { effort: 'la + ld' })).toEqual(await metricsOf(size(), { effort: 'total' }));
  });

  test('is what size ranks by even where it is no feature, in folds and on a test file', async () => {
    const resultOf = async (options) => {
      const datasets = [{ source: commits(), effort: 'la+ld', keep: ['day'], ...options }];
      return (await runExperiment({ datasets, models: ['size'], importance: true })).results[0];
    };
    for (const held of [{}, { test: commits(isoOf, 100) }]) {
      const [seen, hidden] = [await resultOf(held), await resultOf({ ...held, ignore: ['la', 'ld'] })];
      expect(hidden.metrics).toEqual(seen.metrics);
      expect(hidden.importance.map(({ mean }) => mean)).toEqual([0, 0]);
    }
  });

  test('may be a column with a plus in its name, but not an unknown one or text', async () => {
    const file = scratchFile('plus.csv', 'a,b,a+b,bug\n1,2,70,0\n2,1,50,1\n4,4,60,1\n3,3,90,0\n');
    expect([...(await loadTable(file, { effort: 'a+b' })).effort]).toEqual([70, 50, 60, 90]);
    await expect(loadTable(commits(), { effort: 'la+lx' })).rejects.toThrow('"lx"');
    await expect(loadTable(commits(), { effort: 'la+when' })).rejects.toThrow('must hold numbers');
  });
});
