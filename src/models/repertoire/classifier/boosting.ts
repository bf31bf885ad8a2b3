/**
 * Gradient boosting of rules (Dembczyński, Kotłowski and Słowiński, 2008). Each rule is found by clonal selection on
 * the residuals that the earlier ones leave: a randomised search that adds one condition a round.
 */
import { clamp, range, sum } from '../../../core/arrays.js';
import type { Random } from '../../../core/random.js';
import type { Split } from '../../../evaluation/splits.js';
import { listRows, type Residuals, type RowList } from '../../../kernels/residuals.js';
import type { Condition, Rule } from './rules.js';

export interface BoostingParams {
  cells: number;
  features: number;
  rounds: number;
  selectionRows: number;
}

export interface BoostingProblem {
  residuals: Residuals;
  labels: Int32Array;
  shares: Float64Array;
  featureCount: number;
}

/** Early stopping checks the held-out loss after each stage of this many rules. */
export const STAGE = 32;
/** Stages in a row that may fail to lower that loss. */
const PATIENCE = 4;
/** The share of its Newton step that a rule takes, and the longest step, in logits. */
const LEARNING_RATE = 0.2;
const LONGEST_STEP = 1.5;
/** Each round of the search draws at most this share of the rows that the rule covers. */
const SUBSAMPLE = 0.7;
/** A round tries one clone for each of a few features, more as the square root of their number grows. */
const FEWEST_CLONES = 12;
const CLONES_PER_ROOT = 1.5;
/** The shares of rules that start from part of an earlier rule, and from a random condition. The others start empty. */
const FROM_EARLIER = 0.25;
const FROM_RANDOM = 0.25;
const CONDITION_KEPT = 0.7;
/** The L2 penalty on a rule's weights, as the curvature of this many average rows with no residual. */
const PRIOR_ROWS = 5;
/** A further condition must raise the gain by this many times the gain that is expected of noise. */
const CONDITION_COST = 2;

/** The rules in order, and the held-out rows' log loss at the start and after each stage. */
export function boostRules(
  problem: BoostingProblem,
  { train, test }: Split,
  params: BoostingParams,
  random: Random,
): { rules: Rule[]; losses: number[] } {
  const { residuals } = problem;
  residuals.reset(problem.shares);
  const booster = new Booster(problem, train, test, params, random);
  const heldOutLoss = () => test.reduce((loss, row) => loss - Math.log(residuals.chanceOfOwnClass(row)), 0);
  const losses = [heldOutLoss()];
  for (let best = 1; booster.rules.length < params.cells && losses.length <= best + PATIENCE; ) {
    booster.addStage(Math.min(STAGE, params.cells - booster.rules.length));
    if (losses[losses.push(heldOutLoss()) - 1] < losses[best]) best = losses.length - 1;
  }
  return { rules: booster.rules, losses };
}

/** A rule's conditions, and the training rows that they cover. Those last until others are covered. */
interface Candidate {
  conditions: readonly Condition[];
  rows: RowList;
}

class Booster {
  readonly rules: Rule[] = [];
  /** The feature of every chosen condition, so that those that have helped are tried more often. */
  private readonly chosenFeatures: number[] = [];
  private readonly deck: Int32Array;
  private dealt = 0;
  private readonly training: RowList;
  private readonly heldOut: RowList;
  private readonly covered: RowList;
  private penalty = 0;
  private noise = 0;

  constructor(
    private readonly problem: BoostingProblem,
    private readonly trainingRows: Int32Array,
    heldOutRows: Int32Array,
    private readonly params: BoostingParams,
    private readonly random: Random,
  ) {
    this.deck = range(problem.featureCount);
    this.training = listRows(trainingRows);
    this.heldOut = listRows(heldOutRows);
    this.covered = listRows(range(problem.labels.length));
  }

  addStage(size: number): void {
    // Both shrink with the residuals, so that a nearly perfect fit can still sharpen its thresholds.
    const { curvatures, squares } = this.problem.residuals.totals(this.training);
    const curvature = sum(curvatures) / this.training.count + 1e-9;
    this.penalty = (PRIOR_ROWS * curvature) / 2 + 1e-3;
    this.noise = (sum(squares) / this.training.count) * Math.min(1 / curvature, PRIOR_ROWS);
    const { rounds, features } = this.params;
    for (let added = 0; added < size; added++) {
      // Short rules overfit less, so the number of rounds cycles from one to `rounds`.
      const turn = this.rules.length;
      this.addRule(
        rounds > 0
          ? this.search(this.start(), 1 + (turn % rounds))
          : this.candidate(this.randomConditions(1 + (turn % features))),
      );
    }
  }

  private start(): readonly Condition[] {
    const { random, rules } = this;
    const draw = random.next();
    if (draw < FROM_RANDOM) return this.randomConditions(1);
    if (draw < 1 - FROM_EARLIER || rules.length === 0) return [];
    const { conditions } = random.pick(rules);
    const lost = random.integer(conditions.length);
    return conditions
      .filter((_, at) => at !== lost && random.chance(CONDITION_KEPT))
      .map((condition) => ({ ...condition, gain: 0 }));
  }

  private randomConditions(count: number): Condition[] {
    const { random } = this;
    return Array.from({ length: count }, () => {
      const feature = this.drawFeature(random.chance(0.5));
      return { feature, border: random.next(), width: 0, side: random.chance(0.5) ? 1 : -1, gain: 0 };
    });
  }

  /** Clonal selection: in each round every clone adds a condition on another feature, and the best clone is kept. */
  private search(start: readonly Condition[], rounds: number): Candidate {
    const { residuals } = this.problem;
    const { features, selectionRows } = this.params;
    const { random, penalty } = this;
    const label = this.missedClass();
    let conditions = start;
    let rows = this.cover(conditions, this.training);
    for (let round = 0; round < rounds; round++) {
      // A full rule drops its oldest condition, and takes the best in its place with no test against noise.
      const isFull = conditions.length === features;
      const kept = isFull ? conditions.slice(1) : conditions;
      if (isFull) rows = this.cover(kept, this.training);
      const share = Math.min(SUBSAMPLE, selectionRows / rows.count);
      const best = residuals.bestCut(rows, this.cloneFeatures(kept), {
        label,
        share,
        seed: random.integer(2 ** 31),
        penalty,
      });
      if (!best) return this.candidate(conditions);
      if (round > 0 && !isFull && best.gain < best.uncut + CONDITION_COST * this.noise) break;
      conditions = [...kept, { ...best.cut, gain: best.gain }];
      this.chosenFeatures.push(best.cut.feature);
      rows = residuals.keep(best.cut, rows, this.covered);
    }
    return { conditions, rows };
  }

  private candidate(conditions: readonly Condition[]): Candidate {
    return { conditions, rows: this.cover(conditions, this.training) };
  }

  /** The class of a row drawn in proportion to its residual, by rejection sampling. */
  private missedClass(): number {
    const { residuals, labels } = this.problem;
    let row = this.random.pick(this.trainingRows);
    for (let tries = 0; tries < 50 && this.random.chance(residuals.chanceOfOwnClass(row)); tries++) {
      row = this.random.pick(this.trainingRows);
    }
    return labels[row];
  }

  /** The newest condition's feature is among them, since a second threshold there makes an interval. */
  private cloneFeatures(conditions: readonly Condition[]): number[] {
    const clones = Math.max(FEWEST_CLONES, CLONES_PER_ROOT * Math.sqrt(this.deck.length));
    const features = new Set(conditions.slice(-1).map((condition) => condition.feature));
    for (let clone = features.size; clone < clones; clone++) features.add(this.drawFeature(clone % 2 === 1));
    return [...features];
  }

  /** The other features are drawn without replacement, so that each is tried. */
  private drawFeature(favoursChosen: boolean): number {
    const { random, chosenFeatures, deck } = this;
    if (favoursChosen && chosenFeatures.length > FEWEST_CLONES) return random.pick(chosenFeatures);
    if (this.dealt % deck.length === 0) random.shuffle(deck);
    return deck[this.dealt++ % deck.length];
  }

  /** The result lasts until the next call. */
  private cover(conditions: readonly Condition[], rows: RowList): RowList {
    return conditions.reduce((left, condition) => this.problem.residuals.keep(condition, left, this.covered), rows);
  }

  /** Weights a rule by a Newton step on the rows that it covers, and updates their probabilities. */
  private addRule({ conditions, rows }: Candidate): void {
    const { residuals, shares } = this.problem;
    const totals = residuals.totals(rows);
    // The classes' logits all move at once, and only their differences count.
    const rate = LEARNING_RATE * (1 - 1 / shares.length);
    const weights = totals.residuals.map((residual, label) =>
      clamp((rate * residual) / (totals.curvatures[label] + this.penalty), -LONGEST_STEP, LONGEST_STEP),
    );
    const factors = weights.map(Math.exp);
    residuals.reweigh(rows, factors);
    residuals.reweigh(this.cover(conditions, this.heldOut), factors);
    this.rules.push({ conditions, weights });
  }
}
