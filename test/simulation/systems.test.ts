import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/arrays.js';
import { Random } from '../../src/core/random.js';
import { simulate } from '../../src/simulation/simulate.js';
import { Room, START } from '../../src/simulation/systems/room.js';

const outcomeOf = (scenario) => simulate(scenario).runs[0].outcome;

/** For each variant, its outcomes. */
function outcomesOf(scenario, runs = 1) {
  const variants = {};
  for (const { variant, outcome } of simulate(scenario, { runs }).runs) {
    variants[variant] = [...(variants[variant] ?? []), outcome];
  }
  return variants;
}

const meanOf = (outcomes, key) => mean(outcomes.map((outcome) => outcome[key]));

test.each([
  'gene-libraries:generations=3,antibodies=5',
  'gene-libraries:generations=3,sweep=pathogens,pathogens=5',
  'gene-libraries:generations=3,sweep=none',
  'clonal-search:evaluations=333',
  'clonal-search:task=digits,generations=1',
  'lymph-node:steps=7,copies=0',
  'endocrine-robot:minutes=1,obstacles=0',
])('%s repeats with its seed, is plain JSON and has something to chart', (scenario) => {
  const { runs, charts } = simulate(scenario);
  expect(JSON.parse(JSON.stringify(runs))).toEqual(simulate(scenario).runs);
  expect(simulate(scenario, { seed: 2 }).runs[0].outcome).not.toEqual(runs[0].outcome);
  for (const { series } of runs) {
    expect(charts.some(({ x, y }) => [x, ...y].every((name) => series[name]?.length > 1))).toBe(true);
  }
});

describe('gene-libraries', () => {
  test('random libraries have the exact fitness, and evolved ones beat them with an exponent near 0.2', () => {
    const { evolved, random, 'random, exact': exact } = outcomesOf('gene-libraries:generations=200');
    [0.5, 0.5982, 0.6789, 0.7457, 0.8017, 0.8491].forEach((expected, power) => {
      const size = `A=${2 ** power}`;
      expect(exact[0].fitness[size]).toBeCloseTo(expected, 4);
      expect(Math.abs(random[0].fitness[size] - expected)).toBeLessThan(0.002);
      if (power > 0) expect(evolved[0].fitness[size]).toBeGreaterThan(expected + 0.02);
    });
    expect(exact[0].exponent).toBeCloseTo(0.2176, 4);
    expect(Math.abs(evolved[0].exponent - 0.2)).toBeLessThan(0.02);
  });

  test('libraries specialise on a few pathogens, and generalise from many', () => {
    const outcomes = outcomesOf('gene-libraries:sweep=pathogens,bits=16,antibodies=8,pathogens=1024,generations=150');
    const [own, all, random] = Object.values(outcomes).map(([{ fitness }]) => fitness);
    expect(random['P=2']).toBeCloseTo(0.6759, 4);
    expect(own['P=2']).toBe(1);
    expect(own['P=8'] - all['P=8']).toBeGreaterThan(0.2);
    expect(own['P=1024'] - all['P=1024']).toBeLessThan(0.02);
    expect(all['P=1024']).toBeGreaterThan(random['P=1024']);
  });

  test('libraries lag behind pathogens that evolve', () => {
    const scenario = 'gene-libraries:sweep=none,bits=16,antibodies=8,pathogens=8,generations=300';
    const [still, evolving] = [outcomeOf(scenario), outcomeOf(`${scenario},pathogenMutationRate=0.1`)];
    expect(evolving.fitness).toBeLessThan(still.fitness - 0.05);
    expect(evolving.fitness).toBeGreaterThan(evolving.randomFitness + 0.05);
  });

  test.each(['sweep=pathogens', 'pathogenMutationRate=0.1'])('%s is refused for the complete set', (param) => {
    expect(() => simulate(`gene-libraries:${param}`)).toThrow(/need a sample of pathogens/);
  });
});

describe('clonal-search', () => {
  test('CLONALG learns the digits, and then recognises noisy ones', () => {
    const { digitsLearned, memory, noisyDigitsRecognised } = outcomeOf('clonal-search:task=digits');
    expect(digitsLearned).toBe(10);
    expect(memory[7]).toBe('11111 00001 00010 00100 01000 01000 01000');
    expect(noisyDigitsRecognised.before).toBeLessThan(0.3);
    expect(noisyDigitsRecognised.after).toBeGreaterThan(0.95);
  });

  test('on one budget opt-aiNet finds the most peaks, random search the next most, and CLONALG the highest', () => {
    const { clonalg, 'opt-ainet': ainet, 'random-search': random } = outcomesOf('clonal-search', 3);
    for (const outcome of [...clonalg, ...ainet, ...random]) {
      expect(outcome).toMatchObject({ evaluations: 20_000, peaks: 64 });
      expect(outcome.peaksKept).toBeLessThanOrEqual(outcome.peaksFound);
    }
    expect(meanOf(ainet, 'peaksKept')).toBeGreaterThan(meanOf(random, 'peaksKept') + 5);
    expect(meanOf(random, 'peaksKept')).toBeGreaterThan(meanOf(clonalg, 'peaksKept'));
    expect(meanOf(clonalg, 'bestValue')).toBeCloseTo(4.2539, 4);
    expect(clonalg.map(({ foundHighest }) => foundHighest)).toEqual([true, true, true]);
  });
});

describe('lymph-node', () => {
  test('a stable gradient forms, and each antigen activates its own set of T helpers', () => {
    const { outcome, series } = simulate('lymph-node').runs[0];
    expect(outcome.fallsOutwards).toBe(true);
    expect(outcome.changeSinceHalfway).toBeLessThan(0.05);
    expect(series.inParacortex.at(-1)).toBeGreaterThan(4 * series.inParacortex[0]);
    expect(Math.min(...outcome.helpersActivated)).toBeGreaterThan(3);
    expect(outcome.overlapBetweenAntigens).toBeLessThan(0.15);
    expect(outcome.overlapOnRepeat).toBeGreaterThan(0.9);
    expect(outcome.antigensPerActivatedHelper).toBeGreaterThan(1.1);
  });

  test('early on the gradient is still changing, and receptors that bind anything tell no antigens apart', () => {
    expect(outcomeOf('lymph-node:steps=40').changeSinceHalfway).toBeGreaterThan(0.5);
    expect(outcomeOf('lymph-node:threshold=0,antigens=2').overlapBetweenAntigens).toBeGreaterThan(0.9);
  });

  test('no helper is activated without presenting cells', () => {
    expect(outcomeOf('lymph-node:presentingCells=0,antigens=2,threshold=0')).toMatchObject({
      helpersActivated: [0, 0],
      overlapBetweenAntigens: null,
    });
  });
});

describe('endocrine-robot', () => {
  test('a sonar hears the nearest wall or obstacle', () => {
    expect(new Room(0, new Random(1)).echo({ x: 1, y: 6 }, Math.PI / 4)).toBeCloseTo(4 * Math.SQRT2);
    const room = new Room(30, new Random(1));
    const echoes = Array.from({ length: 3600 }, (_, ray) => room.echo(START, (ray * Math.PI) / 1800));
    expect(Math.min(...echoes)).toBeCloseTo(room.clearance(START), 3);
  });

  test('hormone, fixed or variable, keeps the robot clear of obstacles and costs it area', () => {
    const { 'no hormone': none, fixed, variable } = outcomesOf('endocrine-robot', 30);
    expect(meanOf(fixed, 'meanHormone')).toBeCloseTo(meanOf(variable, 'meanHormone'), 8);
    for (const hormonal of [fixed, variable]) {
      expect(meanOf(hormonal, 'leastClearance')).toBeGreaterThan(meanOf(none, 'leastClearance') + 0.02);
      expect(meanOf(hormonal, 'collisions')).toBeLessThan(meanOf(none, 'collisions') / 3);
      expect(meanOf(hormonal, 'areaExplored')).toBeLessThan(meanOf(none, 'areaExplored'));
    }
  });

  test('each of four hormones changes what its name says', () => {
    const outcomes = outcomesOf('endocrine-robot:experiment=hormones,minutes=8', 8);
    const change = (hormone, key) => meanOf(outcomes[hormone], key) - meanOf(outcomes['no hormone'], key);
    expect(change('white seeking', 'meanBrightness')).toBeGreaterThan(0.15);
    expect(change('black seeking', 'meanBrightness')).toBeLessThan(-0.15);
    expect(change('caution', 'leastClearance')).toBeGreaterThan(0.03);
    expect(change('tiredness', 'distanceDriven')).toBeLessThan(-25);
  });

  test('no robot stands still for two minutes', () => {
    const RECORDS_IN_TWO_MINUTES = 24;
    for (const { series } of simulate('endocrine-robot:experiment=hormones', { runs: 2 }).runs) {
      const stretches = series.speed.map((_, end) => series.speed.slice(end, end + RECORDS_IN_TWO_MINUTES));
      const whole = stretches.filter(({ length }) => length === RECORDS_IN_TWO_MINUTES);
      expect(Math.min(...whole.map((speeds) => speeds.reduce((a, b) => a + b) / speeds.length))).toBeGreaterThan(0.05);
    }
  });

  test('no robot laps one circuit for the second half of its run', () => {
    for (const { series } of simulate('endocrine-robot', { seed: 4, runs: 3 }).runs) {
      const explored = series.areaExplored;
      expect(explored.at(-1) - explored[explored.length / 2]).toBeGreaterThan(0.02);
    }
  });

  test('a robot in an empty room needs no escape turn', () => {
    const { 'no hormone': none } = outcomesOf('endocrine-robot:obstacles=0,minutes=3');
    expect(none[0].escapes).toBe(0);
  });

  test('the controllers differ in nothing but hormone', () => {
    const { 'no hormone': none, fixed, variable } = outcomesOf('endocrine-robot:releaseRate=0,minutes=2');
    expect([fixed, variable]).toEqual([none, none]);
  });
});
