import { expect, test } from 'vitest';
import { selectEntries } from '../../src/data/catalog/fetch.js';
import { pairProjects, pairVersions } from '../../src/tasks/tables/releases.js';

const specsOf = (names) => names.split(' ').map((name) => ({ source: `${name}.csv` }));
const spell = ({ training, tested }) => `${training.map(({ name }) => name).join('+')}>${tested.name}`;

function versions(names) {
  const passedOver = [];
  const pairings = pairVersions(specsOf(names), (name) => passedOver.push(name));
  return { pairs: pairings.map(spell).join(' '), passedOver, cautions: pairings[0].cautions };
}

test.each([
  ['app-1.10 app-1.9 app-1.2', 'app-1.2>app-1.9 app-1.9>app-1.10'],
  ['poi-2.0 ant-1.7 poi-1.5 ant-1.6', 'ant-1.6>ant-1.7 poi-1.5>poi-2.0'],
  ['xerces-1.2 xerces-1.3 xerces-init', 'xerces-init>xerces-1.2 xerces-1.2>xerces-1.3'],
  ['Ant1.7 ant_1.6', 'ant_1.6>Ant1.7'],
  ['pbeans2 pbeans1', 'pbeans1>pbeans2'],
  ['app-2.0 app-2.0-rc1 app-1.0', 'app-1.0>app-2.0-rc1 app-2.0-rc1>app-2.0'],
  ['v10 v9', 'v9>v10'],
  ['log-2021-03-01 log-2020-12-31', 'log-2020-12-31>log-2021-03-01'],
  ['ant/1.7 ant/1.6 poi/2.0 poi/1.6', 'ant/1.6>ant/1.7 poi/1.6>poi/2.0'],
  ['ant-1.10/metrics ant-1.9/metrics', 'ant-1.9>ant-1.10'],
])('the versions %s are paired as %s, with nothing assumed', (names, pairs) => {
  expect(versions(names)).toEqual({ pairs, passedOver: [], cautions: [] });
});

test('a project of one release is passed over', () => {
  expect(versions('tomcat ant-1.6 ivy-2.0 ant-1.7')).toMatchObject({ passedOver: ['tomcat', 'ivy-2.0'] });
});

test('names that show no version keep their order, and that is said', () => {
  expect(versions('spring autumn')).toMatchObject({
    pairs: 'spring>autumn',
    cautions: [expect.stringContaining('in the order given')],
  });
});

test('two projects, or one version twice, are not taken for versions', () => {
  expect(() => versions('ant-1.7 poi-2.0')).toThrow('no two of');
  expect(() => versions('ant-1.7 ant-1.7.0')).toThrow('the same version');
});

test('a project is never trained on its own other releases', () => {
  const pairs = pairProjects(specsOf('xerces-init KC1 xerces-1.2 KC3')).map(spell);
  expect(pairs).toEqual([
    'KC3+xerces-init+xerces-1.2>KC1',
    'KC1+xerces-init+xerces-1.2>KC3',
    'KC1+KC3>xerces-init',
    'KC1+KC3>xerces-1.2',
  ]);
});

test('one project alone is refused, but numbered names alone are taken for projects', () => {
  expect(() => pairProjects(specsOf('ant-1.6 ant-1.7'))).toThrow('all of one project');
  expect(pairProjects(specsOf('project1 project2')).map(spell)).toEqual(['project2>project1', 'project1>project2']);
});

test('the catalog states projects and versions, whatever its names suggest', () => {
  const named = (names) => selectEntries(names.split(' ')).map(({ name }) => ({ source: name }));
  expect(() => pairVersions(named('prop-5 prop-6'), () => {})).toThrow('By the catalog, no two of');
  expect(() => pairProjects(named('pbeans1 pbeans2'))).toThrow('all of one project');
  expect(pairProjects(named('prop-5 prop-6 ant-1.7'))[1]).toMatchObject({ training: { length: 2 }, cautions: [] });
  const [ck, jira] = ['ck', 'jira'].map((group) => pairVersions(named(group), () => {}).map(spell));
  expect([ck.length, jira.length]).toEqual([32, 23]);
  expect([...ck, ...jira]).toEqual(
    expect.arrayContaining([
      'xerces-init>xerces-1.2',
      'camel-2.9.0>camel-2.10.0',
      'groovy-1_5_7>groovy-1_6_beta_1',
      'wicket-1.3.0-incubating-beta-1>wicket-1.3.0-beta2',
    ]),
  );
  expect(pairVersions([{ source: 'mine/ant-1.8.csv' }, ...named('ant-1.7')], () => {}).map(spell)).toEqual([
    'ant-1.7>ant-1.8',
  ]);
});
