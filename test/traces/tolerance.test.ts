import { expect, test } from 'vitest';
import { readTraces } from '../../src/data/traces/read.js';
import { stide } from '../../src/models/baseline/stide.js';
import { traceRepertoire } from '../../src/models/repertoire/trace-detector/repertoire.js';
import { load } from '../../src/training/model-file.js';
import { aisbench, scratchFile } from '../support/cli.js';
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
  expect(aisbench(['tolerate', model, '--alerts', alerts, '--incident', '1', '-o', model]).status).toBe(0);
  expect(aisbench(['monitor', model, input]).stdout.match(/^ALERT.*/gm)).toEqual([
    expect.stringContaining('never seen: kill'),
  ]);
  for (const [flags, message] of [
    [['--alerts', alerts, '--incident', '3'], /no incident 3/],
    [['--alerts', input], /line 1 is not an alert/],
    [[], /Give normal traces/],
  ]) {
    expect(aisbench(['tolerate', model, ...flags, '-o', model])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  }
});
