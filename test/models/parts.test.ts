import { expect, test } from 'vitest';
import { real } from '../../src/core/params.js';
import { airs2, clonalg, defineClassifier } from '../../src/models/index.js';
import { airs2With, boxMutation, clonalgWith, defineMutation } from '../../src/models/parts.js';
import { accuracyOf, overlappingClasses } from '../support/points.js';

const { rows, labels } = overlappingClasses(90);
const unseen = overlappingClasses(150, 'unseen');
const centresOf = (model) => [...model.fit(rows, labels).cells.centres];
const copying = (parent) => parent;

test.each([
  [clonalg, clonalgWith, { poolSize: 12, clonalFactor: 1 }],
  [airs2, airs2With, {}],
])('another operator takes the place of the built-in one (%#)', (builtIn, definitionWith, params) => {
  const rates = [];
  function gaussian(parent, rate, _space, random) {
    rates.push(rate);
    return parent.map((value) => value + (rate / 4) * random.gaussian());
  }
  const modelWith = (mutation) => defineClassifier(definitionWith(mutation))(params);
  expect(centresOf(modelWith(boxMutation))).toEqual(centresOf(builtIn(params)));
  expect(centresOf(modelWith(gaussian))).not.toEqual(centresOf(builtIn(params)));
  expect(centresOf(modelWith(gaussian))).toEqual(centresOf(modelWith(gaussian)));
  expect(rates.every((rate) => rate >= 0 && rate <= 1)).toBe(true);
  expect(accuracyOf(modelWith(gaussian).fit(rows, labels), unseen)).toBeGreaterThan(0.7);
});

test('with an operator that only copies, no antibody of clonalg leaves its training row', () => {
  const cells = (definition) => centresOf(defineClassifier(definition)({ poolSize: 12, scale: 'none' }));
  const isKnown = (value) => rows.flat().some((known) => Math.abs(known - value) < 1e-5);
  expect(cells(clonalgWith(copying)).every(isKnown)).toBe(true);
  expect(cells(clonalgWith(boxMutation)).every(isKnown)).toBe(false);
});

test.each([airs2With, clonalgWith])(
  "a mutation's parameters are checked, searched and passed to it: %o",
  (algorithmWith) => {
    const steps = new Set();
    const step = real({ summary: 'step', default: 0.1, min: 0, max: 1, tune: [0.3, 0.4] });
    const mutate = (parent, _rate, _space, _random, params) => steps.add(params.step) && parent;
    const model = defineClassifier({
      ...algorithmWith(defineMutation({ params: { step }, mutate })),
      name: 'stepping',
    });
    const stepsUsed = (given) => {
      steps.clear();
      model({ ...(algorithmWith === clonalgWith && { poolSize: 6 }), ...given }).fit(rows, labels);
      return [...steps].sort();
    };
    expect([{}, { step: 0.5 }, { step: [0.2, 0.6] }].map(stepsUsed)).toEqual([[0.1], [0.5], [0.2, 0.6]]);
    expect(stepsUsed({ tune: 'random', tuneTrials: 12, tuneFolds: 2 })).toEqual(expect.arrayContaining([0.3, 0.4]));
    expect(() => model({ step: 2 })).toThrow('step must be a number from 0 to 1');
    expect(() => algorithmWith({ params: { k: step }, mutate })).toThrow('parameter k clashes');
  },
);
