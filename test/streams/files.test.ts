import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportStream } from '../../src/data/streams/export.js';
import { loadTable } from '../../src/data/tables/load.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command } from '../support/command.js';
import { eventsOf, open } from './support.js';

const seen = ({ antigen, texts, signals, nonSelf }) => ({ antigen, texts, signals, nonSelf });
const read = async (source) => (await eventsOf(await open(source))).map(seen);

test.each(['csv', 'jsonl'])('a stream exported to .%s reads back the same', async (extension) => {
  const stream = await open('whd-danger:generations=10');
  const path = join(scratchFolder(), `events.${extension}`);
  expect(await exportStream(stream, path)).toBe(3000);
  expect(await open(path)).toMatchObject({
    kind: 'bits',
    features: stream.features,
    hasSignals: true,
    opening: 2000,
    origin: 'file',
  });
  expect(JSON.stringify(await read(path))).toBe(JSON.stringify((await eventsOf(stream)).map(seen)));
});

test('simulate --export writes a table whose time and generation are not features', async () => {
  const path = join(scratchFolder(), 'new', 'dos.csv');
  expect((await command(['simulate', 'whd-dos:generations=60', '--export', path])).status).toBe(0);
  const { columns, target } = await loadTable(path);
  expect(columns.map(({ name }) => name).join()).toBe('b0,b1,b2,b3,b4,b5,b6,b7,pamp,danger,safe');
  expect(target.classes[target.positive]).toBe('non-self');
});

test('an export that fails leaves no file', async () => {
  const folder = scratchFolder();
  const broken = await open(scratchFile('in.csv', `b0,label\n${'1,non-self\n0,self\n'.repeat(20_000)}2,self\n`));
  await expect(exportStream(broken, join(folder, 'out.csv'))).rejects.toThrow(
    /line 40002, column "b0": "2" is not a bit/,
  );
  await expect(exportStream(broken, join(folder, 'out.xlsx'))).rejects.toThrow(/\.csv or a \.jsonl/);
  expect(readdirSync(folder)).toEqual([]);
});

const CLEAN = [
  { antigen: [0, 1], texts: [], signals: [0, 0.25, 0.75], nonSelf: false },
  { antigen: [1, 1], texts: [], signals: [0, 0.5, 0.5], nonSelf: true },
];

test.each([
  ['a.csv', '\uFEFFTime;B0;B1;Danger;Safe;Label\r\n1;0;1;0,25;0,75;Self\r\n\r\n2;1;1;0,5;0,5;NON-SELF\r\n', ''],
  ['a.csv', 'class,b10,b9,safe,danger,id\n0,TRUE,false,0.75,0.25,7\n1.0,true,1.0,.5,.5,8\n', ''],
  ['a.csv', 'antigen,danger,safe,label\n01,0.25,0.75,normal\n11,0.5,0.5,attack\n', ''],
  [
    'a.csv',
    'verdict,b0,b1,danger,safe,note\nkeep,0,1,0.25,0.75,a\ndrop,1,1,0.5,0.5,b\n',
    ':target=verdict,positive=drop,ignore=note',
  ],
  [
    'a.jsonl',
    '{"bits":[0,1],"danger":0.25,"safe":"0.75","label":false}\n\n{"label":true,"safe":0.5,"danger":0.5,"bits":[1,1]}',
    '',
  ],
])('a file as people write it gives the same events (%#)', async (name, content, settings) => {
  expect(await read(scratchFile(name, content) + settings)).toEqual(CLEAN);
});

test('text columns make a text stream, and other numbers a stream of numbers', async () => {
  const mail = scratchFile(
    'mail.csv',
    'date,subject,from,label\n2002-01-01,"Hi, you",a@b.c,spam\n2002-01-01,Hi,a@b.c,spam\n2002-01-02,42,d@e.f,ham\n',
  );
  expect(await open(mail)).toMatchObject({ kind: 'text', features: ['subject', 'from'], opening: 0 });
  const sensors = scratchFile('sensors.csv', 'heat,open,label\n20.5,1,ok\nNA,0,ok\n90,1,fault\n');
  expect(await open(sensors)).toMatchObject({ kind: 'numbers', opening: 2 });
  expect((await read(sensors))[1].antigen).toEqual([Number.NaN, 0]);
  expect(await open(`${sensors}:opening=1`)).toMatchObject({ name: 'sensors:opening=1', opening: 1 });
});

test.each([
  ['a.csv', 'x,label\n1.5,0\noops,0\n2.5,1\n3,1\n', '', /line 3, column "x": "oops" is not a number/],
  ['a.csv', 'x,label\n1,0\n0,\n1,1\n', '', /line 3, column "label": the event has no label/],
  ['a.csv', 'x,label\n1,red\n0,blue\n', '', /"red" is neither self nor non-self.*positive=LABEL/],
  ['a.csv', 'x,label\n1,red\n0,blue\n', ':positive=blu', /no event is labelled "blu"/],
  ['a.csv', 'x,label\n1,red\n0,blue\n', ':positive=blu,opening=1', /no event is labelled "blu"/],
  ['a.csv', 'x,label\n1,0\n0,1\n', ':openin=1', /Did you mean "opening"/],
  ['a.csv', 'time,x,label\n3,1,0\n2,0,0\n1,1,1\n', '', /"time" runs backwards/],
  ['a.csv', '0,1,0\n1,1,0\n2,0,1\n', '', /needs a header/],
  ['a.csv', 'time,label\n1,0\n2,1\n', '', /no column of bits, numbers or text/],
  ['a.csv', 'x,danger,safe,label\n1,0,,0\n0,1,0,1\n', '', /line 2, column "safe"/],
  ['a.jsonl', '{"x":1,"label":0}\n{"x":1,\n', '', /line 2: JSON Lines needs one whole object/],
  ['a.csv', 'b0,note,label\n1,a,0\n0,b,1\n', '', /"note" holds text and "b0" holds numbers/],
  ['a.jsonl', '\n', '', /is empty/],
])('a file that cannot be read says why (%#)', (name, content, settings, message) =>
  expect(read(scratchFile(name, content) + settings)).rejects.toThrow(message),
);

test('an export that replaces a private file through a link keeps it private, and the link a link', async () => {
  const file = scratchFile('private.csv', 'old');
  chmodSync(file, 0o600);
  symlinkSync(file, `${file}.link.csv`);
  await exportStream(await open('whd-danger'), `${file}.link.csv`);
  expect(readFileSync(file, 'utf8')).toMatch(/^time,/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});
