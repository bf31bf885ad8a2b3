import { describe, expect, test } from 'vitest';
import { UNSEEN_CATEGORY } from '../../src/core/table.js';
import { describeTable, loadAlignedTables, loadFeatures, readBatches, readFolds } from '../../src/data/tables/load.js';
import { scratchFile } from '../support/cli.js';
import { csvOf, loadText, rowsOf } from '../support/tables.js';

const generated = (header, count, rowAt) =>
  csvOf([header.split(','), ...Array.from({ length: count }, (_, i) => rowAt(i))]);
const positiveOf = ({ target }) => target.classes[target.positive];
const namesOf = (named) => named.map(({ name }) => name);
const fileOf = (content) => scratchFile('data.csv', content);

describe('the target', () => {
  test('is found by a usual name, in any place or case, or else is last', async () => {
    expect((await loadText('LABEL,a,b\nx,1,2\ny,3,4\n')).target.name).toBe('LABEL');
    expect((await loadText('a,b,kind\n1,2,x\n3,4,y\n')).target.name).toBe('kind');
    expect((await loadText('x,y,out\n0,0,0\n0,1,1\n1,0,1\n')).target.name).toBe('out');
  });

  test('is the bug count, read as more than 0, when `class` names Java classes', async () => {
    const table = await loadText(generated('class,bugs,loc', 30, (i) => [`org.C${i}`, i % 5, i * i]));
    expect(describeTable(table)).toBe(
      'data: 30 rows, 1 feature; target "bugs" with 2 classes, as it is named like a count of defects; positive "defective" (24 rows); left out class (identifier)',
    );
  });

  test('may be given by name or number, and a misspelling gets the nearest name', async () => {
    const text = 'kind,a,b\nx,1,2\ny,3,4\n';
    expect((await loadText(text, { target: '1' })).target.name).toBe('kind');
    await expect(loadText(text, { target: 'knid' })).rejects.toThrow(/Did you mean "kind"/);
    await expect(loadText(text, { ignore: ['nothing'] })).rejects.toThrow(/Unknown column "nothing"/);
  });

  test('is refused when continuous, with a column that would do', async () => {
    const text = generated('kind,x,price', 40, (i) => ['ab'[i % 2], i / 3, 100 + i * 1.5]);
    await expect(loadText(text)).rejects.toThrow(/"price" is continuous.*--target, such as "kind"/);
  });

  test('is refused when it has one class', async () => {
    await expect(loadText('x,class\n1,a\n2,a\n')).rejects.toThrow(/one class/);
  });

  test('loses unlabelled rows with a note', async () => {
    const table = await loadText('x,class\n1,a\n2,?\n3,b\n');
    expect(rowsOf(table).flat()).toEqual([1, 'a', 3, 'b']);
    expect(table.notes.join()).toMatch(/1 of 3 rows/);
  });

  test('orders numeric classes by value, however they are written', async () => {
    expect((await loadText('x,class\n1,10\n2,2.0\n3,2\n4,1\n')).target.classes).toEqual(['1', '2', '10']);
  });
});

test.each([
  ['Y', 'Y Y Y N'],
  ['anomaly', 'anomaly anomaly nominal'],
  ['non-self', 'non-self non-self self'],
  ['smurf', 'smurf smurf normal'],
  ['1', '1 1 0'],
  ['2', '1 1 2'],
  ['cat', 'dog dog cat'],
  ['x', 'y y x'],
])('the positive class is %s among %s', async (positive, labels) => {
  const rows = labels.split(' ').map((label, i) => [i, label]);
  expect(positiveOf(await loadText(csvOf([['x', 'class'], ...rows])))).toBe(positive);
});

test('the positive class may be named in any case, and must exist', async () => {
  const text = 'x,class\n1,dog\n2,dog\n3,cat\n';
  expect(positiveOf(await loadText(text, { positive: 'DOG' }))).toBe('dog');
  await expect(loadText(text, { positive: 'dig' })).rejects.toThrow(/Did you mean "dog"/);
  const signs = 'x,class\n1,-1\n2,1\n';
  expect(positiveOf(await loadText(signs, { positive: '-1' }))).toBe('-1');
  expect(positiveOf(await loadText(signs, { positive: '+1' }))).toBe('1');
});

describe('features', () => {
  const text = generated('id,userId,path,day,same,blank,count,doors,team,class', 40, (i) => [
    ...[i, 900 - 7 * i, `src/${i}.js`, `2024-01-${1 + (i % 28)}`, 7, '', i],
    ...[['2', '4', '5more'][i % 3], `1.${i % 2 ? 1 : 10}`, 'ab'[i % 2]],
  ]);

  test('leave out identifiers, dates, constant and empty columns, but not a measurement that never repeats', async () => {
    const { columns, ignored } = await loadText(text, { ignore: ['team'] });
    expect(columns).toEqual([
      { name: 'count', type: 'numeric' },
      { name: 'doors', type: 'nominal', categories: ['2', '4', '5more'] },
    ]);
    expect(ignored.map(({ reason }) => reason).join()).toBe(
      'identifier,identifier,identifier,dates,constant,empty,as asked',
    );
  });

  test('include an identifier on request', async () => {
    expect(namesOf((await loadText(text, { keep: ['id'] })).columns)).toContain('id');
  });

  test('exclude the group column, whose values are compared as text', async () => {
    const { groups, columns } = await loadText(text, { group: 'team' });
    expect([...groups.slice(0, 4)]).toEqual([1, 0, 1, 0]);
    expect(namesOf(columns)).not.toContain('team');
  });

  test('exclude row numbers, with no header or one in capitals', async () => {
    const rows = Array.from({ length: 40 }, (_, i) => [i + 1, (i * 7) % 11, i < 20 ? 1 : 2]);
    expect(namesOf((await loadText(csvOf(rows))).columns)).toEqual(['column2']);
    expect(namesOf((await loadText(`PASSENGERID,ACID,CLASS\n${csvOf(rows)}`)).columns)).toEqual(['ACID']);
  });

  test("exclude an exported stream's time and generation", async () => {
    const stream = generated('time,generation,f,label', 8, (i) => [i, i >> 2, i % 3, i > 5 ? 'non-self' : 'self']);
    expect(namesOf((await loadText(stream)).columns)).toEqual(['f']);
    expect(namesOf((await loadText(stream.replaceAll('self', 'x'))).columns)).toEqual(['time', 'generation', 'f']);
  });

  test('can be read without a label, or with one class', async () => {
    const unlabelled = await loadFeatures(fileOf('a,b\n1,2\n3,4\n'));
    expect(rowsOf(unlabelled).flat()).toEqual([1, 2, 3, 4]);
    expect((await loadFeatures(fileOf('a,label\n1,normal\n3,normal\n'))).target.classes).toEqual(['normal']);
  });
});

describe('aligned tables', () => {
  const align = (...contents) => loadAlignedTables(contents.map(fileOf));

  test('share columns by name, categories and classes', async () => {
    const [first, second] = await align(
      'loc,flag,kind,only,release,class\n1,0,b,5,1,x\n2,0,c,6,1,y\n',
      'Class,KIND,extra,release,Flag,LOC\nz,a,1,2,0,3\nX,b,2,2,1,4\n',
    );
    expect(namesOf(first.columns)).toEqual(['loc', 'flag', 'kind']);
    expect(second.columns).toEqual(first.columns);
    expect(second.target.classes).toEqual(['x', 'y', 'z']);
    expect(rowsOf(second).flat()).toEqual([3, 0, 'a', 'z', 4, 1, 'b', 'x']);
    expect(first.notes.join(' ')).toMatch(/lacks them: only\..*lacks them: extra\./);
  });

  test.each([
    ['x,Defective\n1,Y\n2,N\n', 'x,label\n3,false\n4,true\n', ['N', 'Y']],
    ['x,bug\n1,4\n2,0\n', 'x,bug\n3,0\n4,1\n', ['clean', 'defective']],
    ['x,bug\n1,4\n2,0\n', 'x,Defective\n3,N\n4,Y\n', ['clean', 'defective']],
    ['x,kind\n1,b\n2,a\n', '3,a\n4,b\n', ['a', 'b']],
  ])('agree on the labels of %j and %j', async (train, held, labels) => {
    const [, second] = await align(train, held);
    expect(rowsOf(second).flat()).toEqual([3, labels[0], 4, labels[1]]);
  });

  test('are refused when one has no labels', async () => {
    await expect(align('a,b,kind\n1,2,x\n3,4,y\n', 'a,b\n1,2\n3,4\n')).rejects.toThrow(
      /no column of labels like "kind"/,
    );
  });
});

describe('batches for a fitted model', () => {
  const columns = [
    { name: 'line count', type: 'numeric' },
    { name: 'kind', type: 'nominal', categories: ['2', 'core'] },
  ];
  async function collect(content, wanted = columns) {
    const batches = [];
    for await (const batch of readBatches(fileOf(content), wanted)) batches.push(batch);
    return batches;
  }

  test('match columns and categories by name, and pass other columns through', async () => {
    const [{ features, identifiers }] = await collect('KIND,id,Line_Count\nCore,007,5\nnew,008,?\n2.0,1e3,7\n,x,8\n');
    expect([...features.values]).toEqual([5, 1, Number.NaN, UNSEEN_CATEGORY, 7, 0, 8, Number.NaN]);
    expect(identifiers).toEqual({ names: ['id'], rows: [['007'], ['008'], ['1e3'], ['x']] });
  });

  test("take a file without a header in the model's order", async () => {
    expect([...(await collect('5,core\n'))[0].features.values]).toEqual([5, 1]);
  });

  test('take a file like a headerless training file by place, with or without the label, and no other', async () => {
    const { columns: placed } = await loadText('a,1,5,9\nb,2,6,9\na,3,7,9\nb,4,8,9\n', { target: '1', header: false });
    const read = async (content) => [...(await collect(content, placed))[0].features.values];
    for (const content of ['0,3,7,9\n', '3,7,9\n', '3,7\n', 'kind,x,y,z\na,3,7,9\n']) {
      expect(await read(content)).toEqual([3, 7]);
    }
    await expect(read('1,0,3,7,9\n')).rejects.toThrow(/has 5 columns, and the training file had 4/);
  });

  test('note the first category of a column that the model never saw', async () => {
    const [{ notes }] = await collect('line count,kind\n1,core\n2,new\n3,newer\n');
    expect(notes).toEqual([expect.stringContaining('line 3, column "kind": "new" was not in the training data')]);
  });

  test('find a header of numbers by the names that the model has', async () => {
    const wavelengths = ['400', '410'].map((name) => ({ name, type: 'numeric' }));
    expect([...(await collect('410,400\n1,2\n', wavelengths))[0].features.values]).toEqual([2, 1]);
  });

  test('do not take a rule below the header for a row', async () => {
    expect((await collect('line count,kind\n---,---\n5,core\n6,core\n'))[0].features.rows).toBe(2);
  });

  test('come in pieces from a long file', async () => {
    const batches = await collect(generated('line count,kind', 30_000, (i) => [i, 'core']));
    expect(batches.length).toBeGreaterThan(3);
    expect(batches.at(-1).features.values.at(-2)).toBe(29_999);
  });

  test('refuse a missing column and a stray word', async () => {
    await expect(collect('kind,other\ncore,1\n')).rejects.toThrow(/no column "line count"/);
    await expect(collect('line count,kind\nfive,core\n')).rejects.toThrow(/line 2, column "line count": "five"/);
    await expect(collect('line count,kind\n1,core\nfive,2\n')).rejects.toThrow(/line 3/);
  });
});

test('a folds file may have a header, a byte-order mark, quotes and empty lines, but no stray text', async () => {
  expect([...(await readFolds(fileOf('\uFEFFfold\r\n0\r\n\r\n"1"\r\n2.0')))]).toEqual([0, 1, 2]);
  await expect(readFolds(fileOf('0\n1\ntwo\n'))).rejects.toThrow(/line 3: "two" is not a fold number/);
  await expect(readFolds(fileOf('0\n1.5\n'))).rejects.toThrow(/line 2/);
  await expect(readFolds(fileOf(''))).rejects.toThrow(/no fold numbers/);
});

test.each([
  ['NumPy', '0.000000000000000000e+00\n1.000000000000000000e+00\n'],
  ['pandas, with its index', ',fold\n5,0\n6,1\n'],
  ['pandas, from a series without a name', ',0\n5,0\n6,1\n'],
  ['R', '"","x"\n"1",0\n"2",1\n'],
  ['a spreadsheet, beside other columns', 'sep=;\nid;Fold;remark\n7;0,00;checked\n8;1,00;\n'],
  ['a spreadsheet, with decimal commas', '0,0\n1,0\n'],
  ['a spreadsheet, with empty columns', 'fold;;\n0;;\n1;;\n'],
])('a folds file is read as saved by %s', async (_, content) => {
  expect([...(await readFolds(fileOf(content)))]).toEqual([0, 1]);
});

test('a folds file of several columns must name the one to read', async () => {
  await expect(readFolds(fileOf('a,b\n0,1\n1,0\n'))).rejects.toThrow(/several columns, and none is named "fold"/);
  await expect(readFolds(fileOf('0,1\n1,2\n'))).rejects.toThrow(/line 1: "0,1" is not a fold number/);
});

test("a spreadsheet's day numbers are left out as dates, where the column's name says so", async () => {
  const content = generated('orderDate,created_at,salary,update,date fee,class', 6, (i) => [
    ...[45_000 + i, 45_100.5 + i, 45_200 + i, 45_300 + i, i],
    'ab'[i % 2],
  ]);
  expect((await loadText(content)).ignored).toEqual(
    ['orderDate', 'created_at'].map((name) => ({ name, reason: 'dates' })),
  );
  expect((await loadText(content, { keep: ['orderDate'] })).columns[0]).toEqual({ name: 'orderDate', type: 'numeric' });
});
