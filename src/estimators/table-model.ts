/** What classifiers and table detectors share around their algorithms. */

import { range } from '../core/arrays.js';
import type { ClassifierDefinition, ColumnEffects, Firing, Learned } from '../core/definitions.js';
import { UserError } from '../core/errors.js';
import { type FeatureMatrix, type MatrixFormat, SCALINGS, selectMatrix } from '../core/matrix.js';
import { choice, type ParamValues } from '../core/params.js';
import { type AlongPaths, expandPath, type Paths } from '../core/paths.js';
import type { Column, Features } from '../core/table.js';
import { type Contrast, shapleyValues } from '../evaluation/shapley.js';
import { type Preprocessing, toMatrix } from '../preprocess/preprocessing.js';
import { columnsMadeFrom, keptColumns, toRawCentre, toRawEffects } from '../preprocess/raw-cells.js';
import {
  cellText,
  type GroupingOptions,
  type PlainValue,
  type Row,
  type Rows,
  toFeatures,
  toPlainValue,
} from '../preprocess/rows.js';
import { learnedSpaceOf } from '../preprocess/steps/learned-distance.js';
import type { FitOptions } from './fit-options.js';
import { type ColumnReason, type Explained, listReasons, type UnseenText } from './reasons.js';

export type TableFitOptions = FitOptions & GroupingOptions;

export function scaleParam(space: MatrixFormat) {
  return choice({ summary: 'how numeric columns are scaled', choices: SCALINGS, default: space.scale });
}

/** All that a fitted model knows, as plain data. */
export interface TableSnapshot<State = unknown> {
  name: string;
  params: ParamValues;
  columns: readonly Column[];
  preprocessing: Preprocessing;
  /** What the algorithm learned. It is null in a classifier whose training rows were all of one class. */
  state: State;
  /** What explanations compare a row with: one for each class, or one for them all. */
  typicalRows: Float64Array[];
}

type ScoringHooks = Pick<
  ClassifierDefinition,
  'name' | 'scorer' | 'cells' | 'explain' | 'explainer' | 'columnEffects' | 'pathScorer'
>;

export abstract class FittedTableModel<Snapshot extends TableSnapshot, Own extends Learned = Learned> {
  private scorer: ((rows: FeatureMatrix) => Float64Array) | undefined;
  private ownEffects: ((rows: FeatureMatrix) => ColumnEffects) | undefined;
  private explainer: ((rows: FeatureMatrix) => Firing[][]) | undefined;
  private pathScorer: ((paths: Paths) => Float64Array[]) | undefined;
  private kept: ReadonlySet<number> | undefined;

  constructor(
    private readonly algorithm: ScoringHooks,
    readonly snapshot: Snapshot,
    /** How many parameter sets were tried: 1 without a search. A model file does not keep it. */
    readonly trials?: number,
    private readonly scoresPerRow = 1,
  ) {}

  /** Every parameter as fitted, with the values that a search chose. */
  get params(): Own['params'] {
    return this.snapshot.params;
  }

  get columns(): readonly Column[] {
    return this.snapshot.columns;
  }

  /** The memory cells or detectors, in scaled or learned coordinates, for a model that has them. */
  get cells(): Own['cells'] {
    return this.algorithm.cells?.(this.snapshot.state);
  }

  /**
   * A cell's centre in the user's columns and units, less the columns that the cell ignores.
   * @example model.cellCentre(model.explain([5.1, 3.5, 1.4, 0.2])[0].cell); // { petal_length: 1.4, ... }
   */
  cellCentre(cell: number): Record<string, PlainValue> {
    const { cells, columns } = this;
    if (!cells || !(Number.isInteger(cell) && cell >= 0 && cell < cells.count))
      throw new UserError(`${this.algorithm.name} has no cell ${cell}.`);
    const raw = toRawCentre(this.snapshot.preprocessing, columns, cells, cell);
    const entries = columns.map((column, at) => [column.name, toPlainValue(column, raw[at])]);
    return Object.fromEntries(entries.filter(([, value]) => value !== null));
  }

  get cellCount(): number | undefined {
    return this.cells?.count;
  }

  /**
   * For each row, the columns that contribute most to its prediction.
   * @example model.reasons([[5.1, 3.5, 1.4, 0.2]])[0][0]; // { column: 'petal_length', value: 1.4, expected: 4.4, ... }
   */
  reasons(rows: Rows): ColumnReason[][] {
    return this.reasonsForFeatures(toFeatures(rows, this.columns), (row, column) =>
      cellText(rows, row, column, this.columns[column].name),
    );
  }

  /** @internal `scores` are those of `scoreFeatures`, if the caller has them. */
  reasonsForFeatures(features: Features, textOf: UnseenText, scores?: Float64Array): ColumnReason[][] {
    return listReasons(features, this.explainColumns(features, scores), textOf);
  }

  private explainColumns(features: Features, scores?: Float64Array): Explained {
    const { preprocessing, state, columns } = this.snapshot;
    // Effects in a learned space would be those of its own columns, not the user's.
    if (!learnedSpaceOf(preprocessing)) this.ownEffects ??= this.algorithm.columnEffects?.(state);
    if (this.ownEffects) return toRawEffects(preprocessing, columns, this.ownEffects(this.matrixOf(features)));
    const { contrasts, rivals } = this.contrast(features, scores ?? this.scoreFeatures(features));
    const scoreAlong = this.scoreAlong;
    const effects = shapleyValues(
      features,
      contrasts,
      (rows) => this.scoreFeatures(rows),
      this.usedColumns,
      scoreAlong && { scoresPerRow: this.scoresPerRow, score: scoreAlong },
    );
    const expected = new Float64Array(effects.length);
    for (const [row, { baseline }] of contrasts.entries()) expected.set(baseline, row * columns.length);
    return { effects, expected, rivals };
  }

  /** @internal The algorithm's `pathScorer`, for paths through the user's own columns. */
  protected get scoreAlong(): AlongPaths<Float64Array> | undefined {
    const { preprocessing, state, columns } = this.snapshot;
    const made = this.algorithm.pathScorer && columnsMadeFrom(preprocessing, columns.length);
    if (made) this.pathScorer ??= this.algorithm.pathScorer?.(state);
    const { pathScorer } = this;
    if (!made || !pathScorer) return undefined;
    return (rawRows, rawBaselines, rawPaths) => {
      const [rows, baselines] = [this.matrixOf(rawRows), this.matrixOf(rawBaselines)];
      // Of a category's indicators, only two change.
      const paths = rawPaths.map((path, row) =>
        expandPath(
          path,
          made,
          (at) => !Object.is(rows.values[row * rows.width + at], baselines.values[row * rows.width + at]),
        ),
      );
      return pathScorer({ rows, baselines, paths });
    };
  }

  /** @internal What each row is to be compared with. */
  protected abstract contrast(features: Features, scores: Float64Array): { contrasts: Contrast[]; rivals?: string[] };

  /** The cells that decide the answer for a row, strongest first. `cell` indexes `cells`. */
  explain(row: Row): Firing[] {
    return this.firingsOf(toFeatures([row], this.columns))[0];
  }

  /** @internal Whether `explain` can name cells. */
  get hasFirings(): boolean {
    return (this.algorithm.explainer ?? this.algorithm.explain) !== undefined;
  }

  /** @internal `explain` for each row. */
  firingsOf(features: Features): Firing[][] {
    const { algorithm, snapshot } = this;
    if (!this.hasFirings) throw new UserError(`${algorithm.name} has no cells to explain a row by. Use reasons(rows).`);
    this.explainer ??= algorithm.explainer?.(snapshot.state);
    const matrix = this.matrixOf(features);
    if (this.explainer) return this.explainer(matrix);
    return Array.from(
      range(matrix.rows),
      (row) => algorithm.explain?.(snapshot.state, selectMatrix(matrix, [row])) ?? [],
    );
  }

  /** @internal The columns that reach the algorithm. No other can change a score. */
  get usedColumns(): ReadonlySet<number> {
    this.kept ??= keptColumns(this.snapshot.preprocessing);
    return this.kept;
  }

  /** @internal Rows that have this model's columns, as its algorithm sees them. */
  matrixOf(features: Features): FeatureMatrix {
    return toMatrix(this.snapshot.preprocessing, features);
  }

  /** @internal The algorithm's own scores. */
  scoreFeatures(features: Features): Float64Array {
    if (features.rows === 0) return new Float64Array();
    this.scorer ??= this.algorithm.scorer(this.snapshot.state);
    const scores = this.scorer(this.matrixOf(features));
    const wanted = features.rows * this.scoresPerRow;
    if (scores?.length !== wanted)
      throw new Error(
        `${this.algorithm.name} gave ${scores?.length ?? 'no'} scores for ${features.rows} rows, not ${wanted}.`,
      );
    for (let at = 0; at < scores.length; at++) {
      if (!Number.isFinite(scores[at]))
        throw new Error(`${this.algorithm.name} gave a score that is not a finite number.`);
    }
    return scores;
  }
}
