import { argMax } from '../core/arrays.js';
import type { ClassifierDefinition, Learned } from '../core/definitions.js';
import type { Features } from '../core/table.js';
import { type Calibration, calibrate } from '../evaluation/calibration.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import type { Contrast } from '../evaluation/shapley.js';
import { type Label, type Rows, toFeatures } from '../preprocess/rows.js';
import { FittedTableModel, type TableSnapshot } from './table-model.js';

export interface ClassifierSnapshot<L extends Label = Label, State = unknown> extends TableSnapshot<State> {
  kind: 'classifier';
  classes: L[];
  /** The classes that occurred in training, most frequent first, as indices into `classes`. */
  trained: Int32Array;
  /** The positive class, as an index into `trained`. */
  positive: number;
  /** Of two classes, the positive one is predicted when its score exceeds this. */
  threshold?: number;
  calibration?: Calibration;
}

/** Keeps the log odds of a unanimous vote finite. */
const LEAST_SCORE = 1e-4;

/** Stands in for any algorithm when the training rows are all of one class. */
const unanimous = ({ name, cells }: ClassifierDefinition) => ({
  name,
  scorer: () => (rows: { rows: number }) => new Float64Array(rows.rows).fill(1),
  cells: cells && (() => ({ count: 0, centres: new Float64Array(), labels: new Int32Array() })),
});

export class FittedClassifier<L extends Label = Label, Own extends Learned = Learned> extends FittedTableModel<
  ClassifierSnapshot<L, Own['state']>,
  Own['cells']
> {
  readonly kind = 'classifier';

  constructor(
    private readonly definition: ClassifierDefinition,
    snapshot: ClassifierSnapshot<L>,
    trials?: number,
  ) {
    const { length } = snapshot.trained;
    super(length > 1 ? definition : unanimous(definition), snapshot, trials, length);
  }

  /** The order of each row's scores. */
  get classes(): readonly L[] {
    return this.snapshot.classes;
  }

  /** Labels are indices into `classes`. */
  override get cells(): Own['cells'] {
    const cells = super.cells;
    if (!cells?.labels) return cells;
    return { ...cells, labels: Int32Array.from(cells.labels, (label) => this.snapshot.trained[label]) };
  }

  /** Each row's class. Equal scores go to the class with more training rows, then to the first in `classes`. */
  predict(rows: Rows): L[] {
    return Array.from(this.classify(toFeatures(rows, this.columns)).predicted, (label) => this.classes[label]);
  }

  /** Each row's class scores, which sum to 1. */
  score(rows: Rows): number[][] {
    const { scores, predicted } = this.classify(toFeatures(rows, this.columns));
    const width = this.classes.length;
    return Array.from(predicted, (_, row) => Array.from(scores.subarray(row * width, (row + 1) * width)));
  }

  /** @internal Classifies rows that already have this model's columns. */
  classify(features: Features): Classified {
    const { classes, trained, positive, threshold, calibration } = this.snapshot;
    const raw = this.scoreFeatures(features);
    const decided = threshold === undefined && !calibration ? this.decide(features) : undefined;
    const own = calibration ? calibrate(calibration, raw) : raw;
    const scores = new Float64Array(features.rows * classes.length);
    const predicted = new Int32Array(features.rows);
    for (let row = 0, from = 0; row < features.rows; row++, from += trained.length) {
      for (let label = 0; label < trained.length; label++)
        scores[row * classes.length + trained[label]] = own[from + label];
      if (threshold === undefined) predicted[row] = trained[decided?.[row] ?? argMax(own, from, from + trained.length)];
      else predicted[row] = trained[own[from + positive] > threshold ? positive : 1 - positive];
    }
    return { scores, predicted };
  }

  /**
   * @internal As `classify`, to be measured. Scores that only mark the predicted class become 1 and -1: they rank the
   * rows alike, but cannot pass for probabilities.
   */
  answer(features: Features): Classified {
    const { state, trained, calibration } = this.snapshot;
    const { scores, predicted } = this.classify(features);
    const isHard = trained.length > 1 && !calibration && this.definition.givesOnlyClasses?.(state);
    return { scores: isHard ? scores.map((score) => 2 * score - 1) : scores, predicted };
  }

  /** @internal From -1 to 1, how far a row's scores favour the class `label` over the next. It is 0 at any threshold. */
  marginOf(scores: Float64Array, row: number, label: number): number {
    const { classes, trained, positive, threshold = 0.5 } = this.snapshot;
    const border = label === trained[positive] ? threshold : 1 - threshold;
    let rival = 0;
    for (const other of trained) if (other !== label) rival = Math.max(rival, scores[row * classes.length + other]);
    const [own, other] = [scores[row * classes.length + label] * (1 - border), rival * border];
    return (own - other) / (own + other);
  }

  /** @internal A prediction is explained by the log odds of its class against the class that came second. */
  protected contrast(features: Features): { contrasts: Contrast[]; rivals: string[] } {
    const { classes, trained, typicalRows } = this.snapshot;
    const { scores, predicted } = this.classify(features);
    const rivals: string[] = [];
    const contrasts = Array.from(predicted, (label, row): Contrast => {
      const winner = trained.indexOf(label);
      const rival = argMax(
        Array.from(trained, (other) => (other === label ? -1 : scores[row * classes.length + other])),
      );
      const logScore = (own: Float64Array, at: number, place: number) =>
        Math.log(own[at * trained.length + place] + LEAST_SCORE);
      rivals.push(String(classes[trained[rival]]));
      return {
        baseline: typicalRows[rival] ?? typicalRows[0],
        read: (own, at) => logScore(own, at, winner) - logScore(own, at, rival),
      };
    });
    return { contrasts, rivals };
  }

  private decide(features: Features): Int32Array | undefined {
    const { state, trained } = this.snapshot;
    return trained.length > 1 ? this.definition.decider?.(state)?.(this.matrixOf(features)) : undefined;
  }
}
