import { mean, sum } from '../../core/arrays.js';
import { choice, integer, type Params, real } from '../../core/params.js';
import { listed, percentText } from '../../core/phrases.js';
import type { Random } from '../../core/random.js';
import type { VariantRuns } from '../outcomes.js';
import { defineScenario, recordSeries } from '../scenario.js';
import {
  HORMONES,
  type Hormone,
  type Hormones,
  NO_HORMONES,
  type Senses,
  SONARS,
  secrete,
  wheelDrives,
} from './robot-brain.js';
import { type Place, Room, START } from './room.js';
import { TUTORIAL } from './tutorial.js';

const PARAMS = {
  experiment: choice({
    summary: 'compare no, fixed and variable caution; or four hormones, each alone and all together',
    choices: ['levels', 'hormones'],
    default: 'levels',
  }),
  minutes: integer({ summary: 'length of a run', default: 22, min: 1, max: 1440 }),
  obstacles: integer({ summary: 'round obstacles in the room of 10 by 10 metres', default: 20, min: 0, max: 200 }),
  releaseRate: real({
    summary: 'caution released in a step, per unit of sonar input',
    default: 0.02,
    min: 0,
    max: 100,
  }),
  retention: real({ summary: 'share of the caution left after a step', default: 0.95, min: 0, max: 1 }),
  fixedLevel: real({
    summary: "the fixed controller's hormone level; mean takes the variable controller's mean",
    default: 'mean',
    words: ['mean'],
    min: 0,
    max: 1000,
  }),
  sonarNoise: real({ summary: "standard deviation of a sonar's reading, in metres", default: 0.05, min: 0, max: 5 }),
};

// Lengths are in metres, and times in seconds.
const STEPS_A_SECOND = 5;
const STEPS_A_RECORD = 5 * STEPS_A_SECOND;
const RADIUS = 0.25;
const TOP_SPEED = 0.5;
const SONAR_RANGE = 5;
/** A sonar's input to the network and the gland falls by the factor e over this distance. */
const INPUT_SCALE = 0.5;
/** A bump ends when the robot is this far clear, so that scraping along a wall counts once. */
const BUMP_ENDS = 0.05;

/** Two eyes see the floor this far away, half-left and half-right. */
const EYE_REACH = 1;

/**
 * A reactive controller can stall where its pulls cancel, or lap one circuit for ever. The usual remedy is an escape
 * reflex, which every controller has: a robot that has entered no new square for this long turns away on the spot.
 */
const STEPS_TO_NOTICE = 30 * STEPS_A_SECOND;
const TURN_A_STEP = TOP_SPEED / RADIUS / STEPS_A_SECOND;

/** The next hormone levels. */
type Glands = (levels: Hormones, senses: Senses) => Hormones;

function explore(room: Room, glands: Glands, { minutes, sonarNoise }: Params<typeof PARAMS>, random: Random) {
  const { series, add } = recordSeries(
    'minute',
    'clearance',
    'hormone',
    'collisions',
    'areaExplored',
    'brightness',
    'speed',
  );
  const unexplored = room.freeSquares();
  const floor = unexplored.size;
  const steps = minutes * 60 * STEPS_A_SECOND;
  const [clearances, levels, shades, speeds] = Array.from({ length: 4 }, () => new Float64Array(steps));
  let place: Place = START;
  let heading = random.between(0, 2 * Math.PI);
  let [hormones, collisions, speed, isBumping] = [NO_HORMONES, 0, 0, false];
  let [headwayAt, turnLeft, escapes] = [0, 0, 0];

  function listen(angle: number): number {
    const reading = room.echo(place, heading + angle) - RADIUS + sonarNoise * random.gaussian();
    return reading < SONAR_RANGE ? Math.exp(-Math.max(0, reading) / INPUT_SCALE) : 0;
  }

  const ahead = (distance: number, angle = 0): Place => ({
    x: place.x + distance * Math.cos(heading + angle),
    y: place.y + distance * Math.sin(heading + angle),
  });
  const look = (angle: number) => room.brightness(ahead(EYE_REACH, angle));

  for (let step = 0; step < steps; step++) {
    const eyes = { left: look(Math.PI / 4), right: look(-Math.PI / 4) };
    const senses = { sonars: SONARS.map(listen), eyes, effort: speed / TOP_SPEED };
    hormones = glands(hormones, senses);
    if (turnLeft > 0) headwayAt = step;
    else if (step - headwayAt >= STEPS_TO_NOTICE) {
      turnLeft = random.between(Math.PI / 2, (3 * Math.PI) / 2);
      escapes++;
    }
    const drives = turnLeft > 0 ? [-1, 1] : wheelDrives(senses, hormones);
    turnLeft -= TURN_A_STEP;
    const [left, right] = drives.map((drive) => TOP_SPEED * drive);
    heading += (right - left) / (2 * RADIUS) / STEPS_A_SECOND;
    const advance = (left + right) / 2 / STEPS_A_SECOND;
    const next = ahead(advance);
    const clearance = room.clearance(next) - RADIUS;
    speed = clearance > 0 ? Math.abs(advance) * STEPS_A_SECOND : 0;
    if (clearance > 0) {
      place = next;
      if (clearance > BUMP_ENDS) isBumping = false;
    } else if (!isBumping) {
      isBumping = true;
      collisions++;
    }
    if (unexplored.delete(room.squareOf(place))) headwayAt = step;
    clearances[step] = Math.max(0, clearance);
    levels[step] = sum(Object.values(hormones));
    shades[step] = room.brightness(place);
    speeds[step] = speed;
    const done = step + 1;
    if (done % STEPS_A_RECORD > 0) continue;
    const recent = (values: Float64Array) => mean(values.subarray(done - STEPS_A_RECORD, done));
    add(
      done / STEPS_A_SECOND / 60,
      recent(clearances),
      recent(levels),
      collisions,
      1 - unexplored.size / floor,
      recent(shades),
      recent(speeds),
    );
  }
  const outcome = {
    meanClearance: mean(clearances),
    leastClearance: clearances.reduce((least, clearance) => Math.min(least, clearance)),
    collisions,
    escapes,
    areaExplored: 1 - unexplored.size / floor,
    distanceDriven: sum(speeds) / STEPS_A_SECOND,
    meanBrightness: mean(shades),
    meanHormone: mean(levels),
  };
  return { outcome, series };
}

function concludeLevels(variants: readonly VariantRuns[]): string {
  const each = (phrase: (runs: VariantRuns) => string) => listed(variants.map(phrase));
  const [collisions, explored] = [
    each((runs) => runs.text('collisions')),
    each((runs) => percentText(runs.mean('areaExplored'))),
  ];
  return `With no hormone, a fixed level and a variable one, the robot had ${collisions} collisions, and explored ${explored} of the floor.`;
}

function concludeHormones([none, white, black, caution, tiredness, all]: readonly VariantRuns[]): string {
  const change = (runs: VariantRuns, name: string) => `${runs.text(name)} m, against ${none.text(name)} m`;
  return [
    `The floor under the robot had a mean brightness of ${none.text('meanBrightness')} with no hormone, ${white.text('meanBrightness')} when it sought white and ${black.text('meanBrightness')} when it sought black.`,
    `With caution it had ${caution.text('collisions')} collisions, against ${none.text('collisions')}, and a least clearance of ${change(caution, 'leastClearance')}.`,
    `With tiredness it drove ${change(tiredness, 'distanceDriven')}.`,
    `With all four it drove ${all.text('distanceDriven')} m, with ${all.text('collisions')} collisions, over a mean brightness of ${all.text('meanBrightness')}.`,
  ].join(' ');
}

const MINUTES = { x: 'minute', xTitle: 'Time, minutes' };
const BY_MINUTE = { ...MINUTES, stepsAPoint: (60 * STEPS_A_SECOND) / STEPS_A_RECORD };

export const endocrineRobot = defineScenario({
  name: 'endocrine-robot',
  summary: 'A robot with 16 sonars explores a room, while hormones change how its neurons respond',
  citation: TUTORIAL,
  params: PARAMS,
  charts: [
    { title: 'Floor explored so far', ...MINUTES, y: ['areaExplored'], yTitle: 'Share of the floor' },
    { title: 'Collisions so far', ...MINUTES, y: ['collisions'], yTitle: 'Collisions, running total' },
    { title: 'Distance to the nearest obstacle, by the minute', ...BY_MINUTE, y: ['clearance'], yTitle: 'Metres' },
    {
      title: 'Brightness of the floor under the robot, by the minute',
      ...BY_MINUTE,
      y: ['brightness'],
      yTitle: 'From 0, black, to 1, white',
    },
    { title: 'Speed, by the minute', ...BY_MINUTE, y: ['speed'], yTitle: 'Metres a second' },
    { title: 'Hormones, by the minute', ...BY_MINUTE, y: ['hormone'], yTitle: 'Level, summed over the hormones' },
  ],
  outcomes: {
    meanClearance: ['Mean clearance', "The distance from the robot's edge to the nearest wall or obstacle."],
    leastClearance: ['Least clearance', 'The closest approach of the run.'],
    collisions: ['Collisions', 'Scraping along a wall counts once.'],
    escapes: [
      'Escape turns',
      'Times that the robot turned on the spot, after half a minute without entering a new square.',
    ],
    areaExplored: ['Area explored', 'Squares of half a metre that the robot entered.'],
    distanceDriven: ['Distance driven', 'The length of its path.'],
    meanBrightness: ['Mean brightness', 'Of the floor under the robot, which greys from black, 0, to white, 1.'],
    meanHormone: ['Mean hormone level', 'Summed over the hormones.'],
  },
  glossary: {
    Fixed: "Caution held at one level: by default the variable controller's mean.",
    Variable: 'Caution released by near echoes, and decaying.',
    Caution: 'The hormone that strengthens the neurons that avoid obstacles.',
    'White seeking': 'The hormone that a dark floor releases. It strengthens the neuron that steers to the light.',
    'Black seeking': 'The hormone that a light floor releases. It strengthens the neuron that steers to the dark.',
    Tiredness: 'The hormone that speed releases. It weakens the neuron that drives forwards.',
  },
  units: {
    meanClearance: 'm',
    leastClearance: 'm',
    distanceDriven: 'm',
    areaExplored: 'share of the floor',
    meanBrightness: '0 to 1',
  },
  conclude: (variants, { experiment }) => (experiment === 'levels' ? concludeLevels : concludeHormones)(variants),
  run(params, random) {
    const room = new Room(params.obstacles, random.fork('room'));
    const drive = (glands: Glands) => explore(room, glands, params, random.fork('robot'));
    const secreting = (active: readonly Hormone[]) =>
      drive((levels, senses) => secrete(active, levels, senses, params));
    const control = { variant: 'no hormone', ...secreting([]) };
    if (params.experiment === 'hormones') {
      const alone = HORMONES.map((hormone) => ({ variant: hormone, ...secreting([hormone]) }));
      return [control, ...alone, { variant: 'all four', ...secreting(HORMONES) }];
    }
    const variable = secreting(['caution']);
    const fixed = {
      ...NO_HORMONES,
      caution: params.fixedLevel === 'mean' ? variable.outcome.meanHormone : params.fixedLevel,
    };
    return [control, { variant: 'fixed', ...drive(() => fixed) }, { variant: 'variable', ...variable }];
  },
});
