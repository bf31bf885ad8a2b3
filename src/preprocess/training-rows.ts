import { gather, range } from '../core/arrays.js';
import { selectGrouping, type Timing } from '../core/grouping.js';
import type { Column, Features } from '../core/table.js';
import { type ColumnSummary, summariseColumns } from '../kernels/columns.js';
import type { RowMajor, Step, StepInput, Supervision } from './steps/step.js';

/** The training rows as they pass through the steps. They are copied late, when a wide table has been narrowed. */
export class TrainingRows implements StepInput {
  readonly rows: number;
  readonly labels?: Int32Array;
  readonly split?: Supervision['split'];
  readonly random?: Supervision['random'];
  readonly groups?: Int32Array;
  readonly times?: Float64Array;
  readonly timing?: Timing;
  columns: readonly Column[];
  private source: RowMajor;
  private isCopied = false;
  private known: ColumnSummary | undefined;
  private readonly buffer: Float64Array;

  constructor(
    data: Features,
    private places: Int32Array,
    supervision?: Supervision,
  ) {
    this.labels = supervision?.labels;
    this.split = supervision?.split;
    this.random = supervision?.random;
    this.rows = places.length;
    this.columns = data.columns;
    this.source = { rows: data.rows, width: data.columns.length, values: data.values };
    this.buffer = new Float64Array(this.rows);
    ({ groups: this.groups, times: this.times, timing: this.timing } = selectGrouping(data, data.rows, places));
  }

  readColumn(column: number): Float64Array {
    const { buffer, places } = this;
    const { width, values } = this.source;
    for (let row = 0; row < places.length; row++) buffer[row] = values[places[row] * width + column];
    return buffer;
  }

  matrix(): RowMajor {
    if (!this.isCopied) {
      const { width, values } = this.source;
      this.source = { rows: this.rows, width, values: gather(values, this.places, width) };
      this.places = range(this.rows);
      this.isCopied = true;
    }
    return this.source;
  }

  summary(): ColumnSummary {
    this.known ??= summariseColumns(this.matrix())[0];
    return this.known;
  }

  passThrough(step: Step, learned: unknown): void {
    const input = step.keepsInput ? this.source : this.matrix();
    this.source = step.applyToTraining?.(learned, this) ?? step.apply(learned, input);
    this.columns = step.columns?.(learned, this.columns) ?? this.columns;
    this.known = this.known && step.summary?.(learned, this.known);
  }
}
