import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load, loadTable, logistic, save } from '../../src/index.js';
import { scratchFile } from '../support/cli.js';
import { commandJson } from '../support/command.js';

const DATA = 'test/fixtures/parquet/durations.parquet';
// Of format 2: `train DATA -m logistic --nominal limit`, and the scores of "late" that `predict` then gave.
const MODEL = 'test/fixtures/formats/v2/durations-model.json';
const SCORES = JSON.parse(readFileSync('test/fixtures/formats/v2/durations-scores.json', 'utf8'));

const predicted = async (model) => (await commandJson(['predict', model, DATA])).map(({ scores }) => scores.late);

test("a model that learned a Parquet file's own units of time answers as it did, also once saved again", async () => {
  const expected = SCORES.map((score) => expect.closeTo(score, 12));
  const [model, again] = [await load(MODEL), scratchFile('model.json', '')];
  expect(model.score(await loadTable(DATA)).map(([, late]) => late)).toEqual(expected);
  await save(model, again);
  for (const path of [MODEL, again]) expect(await predicted(path)).toEqual(expected);
});

test('a new model learns seconds, and is given seconds', async () => {
  const [table, path] = [await loadTable(DATA), scratchFile('model.json', '')];
  expect([...table.values.subarray(3, 6)]).toEqual([8.641975237, 18_000.007, 3]);
  const model = logistic().fit(table);
  await save(model, path);
  expect((await predicted(path))[1]).toBeCloseTo(model.score([[8.641975237, 18_000.007, 3]])[0][1], 12);
});
