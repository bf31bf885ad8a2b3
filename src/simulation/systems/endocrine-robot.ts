import { mean, sum } from '../../core/arrays.js';
import { integer, type Params, real } from '../../core/params.js';
import type { Random } from '../../core/random.js';
import { defineScenario, recordSeries } from '../scenario.js';
import { type Place, Room, START } from './room.js';
import { TUTORIAL } from './tutorial.js';

const PARAMS = {
  minutes: integer({ summary: 'length of a run', default: 22, min: 1, max: 1440 }),
  obstacles: integer({ summary: 'round obstacles in the room of 10 by 10 metres', default: 20, min: 0, max: 200 }),
  releaseRate: real({
    summary: 'hormone released in a step, per unit of sonar input',
    default: 0.02,
    min: 0,
    max: 100,
  }),
  retention: real({ summary: 'share of the hormone left after a step', default: 0.95, min: 0, max: 1 }),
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

/** Anticlockwise from straight ahead. */
const SONARS = Array.from({ length: 16 }, (_, sonar) => ((sonar + 0.5) * Math.PI) / 8);

const BIAS = 1.5;
/** Each wheel is held back by echoes from ahead on the other side; unequally, so as to turn from a wall met head-on. */
const LEFT_WEIGHTS = SONARS.map((angle) => -Math.max(0, Math.cos(angle + Math.PI / 4)));
const RIGHT_WEIGHTS = SONARS.map((angle) => -0.6 * Math.max(0, Math.cos(angle - Math.PI / 4)));

/** A sigmoid neuron drives a wheel forwards or back. Hormone strengthens its sonar synapses, and not its bias. */
function wheelSpeed(weights: number[], inputs: number[], hormone: number): number {
  let stimulus = 0;
  for (let sonar = 0; sonar < inputs.length; sonar++) stimulus += weights[sonar] * inputs[sonar];
  return TOP_SPEED * (2 / (1 + Math.exp(-(BIAS + (1 + hormone) * stimulus))) - 1);
}

/** The next hormone level. */
type Gland = (level: number, inputs: number[]) => number;

function explore(room: Room, gland: Gland, { minutes, sonarNoise }: Params<typeof PARAMS>, random: Random) {
  const { series, add } = recordSeries('minute', 'clearance', 'hormone', 'collisions', 'areaExplored');
  const unexplored = room.freeSquares();
  const floor = unexplored.size;
  const steps = minutes * 60 * STEPS_A_SECOND;
  const [clearances, levels] = [new Float64Array(steps), new Float64Array(steps)];
  let place: Place = START;
  let heading = random.between(0, 2 * Math.PI);
  let [hormone, collisions, distanceDriven, isBumping] = [0, 0, 0, false];

  function listen(angle: number): number {
    const reading = room.echo(place, heading + angle) - RADIUS + sonarNoise * random.gaussian();
    return reading < SONAR_RANGE ? Math.exp(-Math.max(0, reading) / INPUT_SCALE) : 0;
  }

  for (let step = 0; step < steps; step++) {
    const inputs = SONARS.map(listen);
    hormone = gland(hormone, inputs);
    const [left, right] = [wheelSpeed(LEFT_WEIGHTS, inputs, hormone), wheelSpeed(RIGHT_WEIGHTS, inputs, hormone)];
    heading += (right - left) / (2 * RADIUS) / STEPS_A_SECOND;
    const advance = (left + right) / 2 / STEPS_A_SECOND;
    const next = { x: place.x + advance * Math.cos(heading), y: place.y + advance * Math.sin(heading) };
    const clearance = room.clearance(next) - RADIUS;
    if (clearance > 0) {
      place = next;
      distanceDriven += Math.abs(advance);
      if (clearance > BUMP_ENDS) isBumping = false;
    } else if (!isBumping) {
      isBumping = true;
      collisions++;
    }
    unexplored.delete(room.squareOf(place));
    clearances[step] = Math.max(0, clearance);
    levels[step] = hormone;
    const done = step + 1;
    if (done % STEPS_A_RECORD > 0) continue;
    const recent = (values: Float64Array) => mean(values.subarray(done - STEPS_A_RECORD, done));
    add(done / STEPS_A_SECOND / 60, recent(clearances), recent(levels), collisions, 1 - unexplored.size / floor);
  }
  const outcome = {
    meanClearance: mean(clearances),
    leastClearance: clearances.reduce((least, clearance) => Math.min(least, clearance)),
    collisions,
    areaExplored: 1 - unexplored.size / floor,
    distanceDriven,
    meanHormone: mean(levels),
  };
  return { outcome, series };
}

export const endocrineRobot = defineScenario({
  name: 'endocrine-robot',
  summary: 'A robot with 16 sonars explores a room, with no hormone, a fixed level or a gland that responds',
  citation: TUTORIAL,
  params: PARAMS,
  charts: [
    { title: 'Share of the floor explored', x: 'minute', y: ['areaExplored'] },
    { title: 'Collisions', x: 'minute', y: ['collisions'] },
    { title: 'Metres to the nearest obstacle', x: 'minute', y: ['clearance'] },
    { title: 'Hormone level', x: 'minute', y: ['hormone'] },
  ],
  run(params, random) {
    const room = new Room(params.obstacles, random.fork('room'));
    const drive = (gland: Gland) => explore(room, gland, params, random.fork('robot'));
    const variable = drive((level, inputs) => params.retention * level + params.releaseRate * sum(inputs));
    const fixedLevel = params.fixedLevel === 'mean' ? variable.outcome.meanHormone : params.fixedLevel;
    return [
      { variant: 'no hormone', ...drive(() => 0) },
      { variant: 'fixed', ...drive(() => fixedLevel) },
      { variant: 'variable', ...variable },
    ];
  },
});
