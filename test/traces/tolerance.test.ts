import { expect, test } from 'vitest';
import { readTraces } from '../../src/data/traces/read.js';
import { stide } from '../../src/models/baseline/stide.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { load } from '../../src/training/model-file.js';
import { updateModel } from '../../src/training/update-model.js';
import { aisbench, scratchFile } from '../support/cli.js';
import { command } from '../support/command.js';
import { replay, saved, spelledOut, tarTraces } from '../support/traces.js';

const [self, staged] = await Promise.all(
  ['self', 'anomalous'].map(async (part) => spelledOut(await readTraces(tarTraces(part)))),
);
/** Every sixth staged run is of one kind. */
const ofKind = (kind) => staged.filter((_, at) => at % 6 === kind);

test('a saved model with more runs added is the model of all the runs', async () => {
  const model = await load(await saved(stide().fit(self.slice(0, 200))));
  const [grown, whole] = [model.tolerate({ traces: self.slice(200) }), stide().fit(self)];
  expect([grown.threshold, grown.score(staged)]).toEqual([whole.threshold, whole.score(staged)]);
  expect(grown.snapshot.alertThreshold).toBe(whole.snapshot.alertThreshold);
});

test('one added run is normal however rare it is, while other kinds stay anomalous', () => {
  const [run] = ofKind(2);
  const model = traceRepertoire().fit(self);
  const tolerant = model.tolerate({ traces: [run] });
  expect(
    [model, tolerant].map((either) => [either.predict([run])[0], replay(either, [run]).alerts.length > 0]),
  ).toEqual([
    [true, true],
    [false, false],
  ]);
  expect(tolerant.predict(ofKind(0))).not.toContain(false);
});

test('an accepted incident is not raised again, and the others are', async () => {
  const model = await saved(traceRepertoire().fit(Array(3).fill('open read read close')));
  const input = scratchFile('new.txt', 'open read chmod read close\nopen kill close\n');
  const alerts = scratchFile('alerts.jsonl', aisbench(['monitor', model, input, '--format', 'jsonl']).stdout);
  expect((await command(['tolerate', model, '--alerts', alerts, '--incident', '1', '-o', model])).status).toBe(0);
  expect(aisbench(['monitor', model, input]).stdout.match(/^ALERT.*/gm)).toEqual([
    expect.stringContaining('never seen: kill'),
  ]);
  for (const [flags, message] of [
    [['--alerts', alerts, '--incident', '3'], /no incident 3/],
    [['--alerts', input], /line 1 is not an alert/],
    [[], /Give normal traces/],
  ]) {
    expect(await command(['tolerate', model, ...flags, '-o', model])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  }
});

test('in a log of several runs of monitor, an incident is named by its whole ID', async () => {
  const model = await saved(traceRepertoire().fit(Array(3).fill('open read close')));
  const log = ['open kill', 'open chmod'].map(
    (input) => aisbench(['monitor', model, '--format', 'jsonl'], { input }).stdout,
  );
  const [first, second] = log.map((line) => JSON.parse(line).incident);
  const tolerate = (input, id) =>
    aisbench(['tolerate', model, '--alerts', '-', '--incident', id, '-o', model], { input });
  expect(tolerate(log.join(''), '1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${first} and ${second}`),
  });
  const numbered = log.join('').replace(/"incident":"[^"]*"/g, '"incident":1');
  expect(tolerate(numbered, '1')).toMatchObject({ status: 2, stderr: expect.stringContaining('Several runs') });
  expect(tolerate(log.join(''), second).status).toBe(0);
  expect((await load(model)).symbols).toEqual(['chmod', 'close', 'open', 'read']);
});

test('updates of one model file that overlap are all kept', async () => {
  const path = await saved(stide({ n: 2 }).fit(['open close']));
  const add = (call) => updateModel(path, path, async () => (await load(path)).tolerate({ traces: [`open ${call}`] }));
  await Promise.all(['bind', 'kill', 'read'].map(add));
  expect((await load(path)).symbols).toEqual(['bind', 'close', 'kill', 'open', 'read']);
});
