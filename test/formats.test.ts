/** What users stored with any release must open in this one. */
import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { load } from '../src/index.js';
import { JOB_FORMAT } from '../src/storage/formats.js';
import { unpack } from '../src/storage/stored.js';
import { scratchFile, scratchFolder } from './support/cli.js';
import { commandJson } from './support/command.js';

describe.each(readdirSync('test/fixtures/formats'))('format %s', (version) => {
  const fixture = (name) => join('test/fixtures/formats', version, name);

  test.each(JSON.parse(gunzipSync(readFileSync(fixture('models.json.gz')))))(
    'a saved $name answers as it did',
    async (saved) => {
      const model = await load(scratchFile('model.json', saved.file));
      expect(model.score(saved.inputs).flat()).toEqual(saved.scores.flat().map((score) => expect.closeTo(score, 6)));
      expect(model.predict(saved.inputs)).toEqual(saved.predicted);
    },
  );

  test('a stored study gives its results and a report', async () => {
    const out = scratchFolder();
    copyFileSync(fixture('study.json'), join(out, 'study.json'));
    const { results } = await commandJson(['report', out]);
    expect(results.map(({ model }) => model)).toEqual(['csca', 'majority']);
    expect(results[1].metrics.accuracy.mean).toBeCloseTo(1 / 3, 12);
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toMatch(/csca<\/b> leads with accuracy.*Glossary/s);
  });

  test('a stored job gives its predictions', () => {
    const { answers } = unpack(JOB_FORMAT, readFileSync(fixture('job.json'), 'utf8'), 'job.json');
    expect([answers.predicted.length, answers.scores.length]).toEqual([75, 225]);
  });
});
