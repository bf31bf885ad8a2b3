import { argMax } from '../core/arrays.js';
import type { ClassifierDefinition, Learned } from '../core/definitions.js';
import type { AlongPaths } from '../core/paths.js';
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
  Own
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
  classify(features: Features, raw = this.scoreFeatures(features)): Classified {
    return this.conclude(raw, this.decider?.(this.matrixOf(features)));
  }

  /** From the algorithm's own scores, and the classes that it gives if they are not those of the highest. */
  private conclude(raw: Float64Array, decided?: Int32Array): Classified {
    const { classes, trained, positive, threshold, calibration } = this.snapshot;
    const rows = raw.length / trained.length;
    const own = calibration ? calibrate(calibration, raw.slice()) : raw;
    const scores = new Float64Array(rows * classes.length);
    const predicted = new Int32Array(rows);
    for (let row = 0, from = 0; row < rows; row++, from += trained.length) {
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
    return this.toBeMeasured(this.classify(features));
  }

  /** @internal As `answer` for the stops of paths, if the algorithm can update its scores. */
  get answerAlong(): AlongPaths<Classified> | undefined {
    const { scoreAlong } = this;
    if (!scoreAlong || this.decider) return undefined;
    return (...paths) => scoreAlong(...paths).map((raw) => this.toBeMeasured(this.conclude(raw)));
  }

  private toBeMeasured({ scores, predicted }: Classified): Classified {
    const { state, trained, calibration } = this.snapshot;
    const isHard = trained.length > 1 && !calibration && this.definition.givesOnlyClasses?.(state);
    return { scores: isHard ? scores.map((score) => 2 * score - 1) : scores, predicted };
  }

  /** @internal A prediction is explained by the log odds of its class against the class that came second. */
  protected contrast(features: Features, raw: Float64Array): { contrasts: Contrast[]; rivals: string[] } {
    const { classes, trained, typicalRows } = this.snapshot;
    const { scores, predicted } = this.classify(features, raw);
    const rivals: string[] = [];
    const contrasts = Array.from(predicted, (label, row): Contrast => {
      const winner = trained.indexOf(label);
      const rival = argMax(
        Array.from(trained, (other) => (other === label ? -1 : scores[row * classes.length + other])),
      );
      const logScore = (own: Float64Array, at: number, place: number) =>
        Math.log(own[at * trained.length + place] + LEAST_SCORE);
      rivals.push(String(classes[trained[rival]]));
      const read: Contrast['read'] = (own, at) => logScore(own, at, winner) - logScore(own, at, rival);
      return { baseline: typicalRows[rival] ?? typicalRows[0], figure: read(raw, row), read };
    });
    return { contrasts, rivals };
  }

  private get decider() {
    const { state, trained, threshold, calibration } = this.snapshot;
    return trained.length > 1 && threshold === undefined && !calibration ? this.definition.decider?.(state) : undefined;
  }
}
