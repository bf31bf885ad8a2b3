/** Predictions made elsewhere, in the form that `--out` writes, as the results of a data set's jobs. */
import { basename, resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import { categoryFinder } from '../data/cell-policy.js';
import { parseNumber } from '../data/tables/numbers.js';
import { type OpenSheet, openSheet } from '../data/tables/open.js';
import { errorAt, matchNames, namesOf, quote, quoteSome, type SheetRow } from '../data/tables/sheet.js';
import { fold as foldCase } from '../data/tables/spellings.js';
import { DETECTION_CLASSES } from '../evaluation/measures/evidence.js';
import type { Classified } from '../evaluation/out-of-fold.js';
import type { SplitRecipe } from '../evaluation/protocols.js';
import { MODELS } from '../models/registry.js';
import type { GroundTruth } from '../tasks/task.js';
import { type Benchmark, fileNameOf } from './benchmark.js';
import { checkScores, completeScores, findScores, type ScoreColumns } from './imported-scores.js';
import { type ModelSpec, PREDICTIONS_FILE } from './spec.js';

const COLUMNS = ['dataset', 'model', 'repeat', 'fold', 'row', 'id', 'set', 'actual', 'predicted'] as const;
type ColumnName = (typeof COLUMNS)[number];

interface TestSet {
  split: SplitRecipe;
  /** Each row's place among the test rows, by its number in its file. */
  places: Map<number, number>;
  rows: Int32Array;
}

/** One model's predictions on one test set. A row with no prediction yet has line 0. */
interface AnsweredLines extends Classified {
  lines: Int32Array;
}

/** Adds each model of a file to the benchmarks. Among several, a file that is named after one is for that one alone. */
export async function addImported(
  { name: path, label, params, grid }: ModelSpec & { name: string },
  benchmarks: readonly Benchmark[],
): Promise<void> {
  if (params ?? grid) throw new UserError(`${path} holds predictions, so it takes no parameters.`);
  const stem = basename(path).replace(PREDICTIONS_FILE, '');
  const owner =
    benchmarks.find(({ fileName }) => fileName === stem) ??
    benchmarks.find(({ testedName }) => testedName !== undefined && fileNameOf(testedName) === fileNameOf(stem));
  const defaultModel = owner ? basename(resolve(path, '..')) : stem;
  for (const benchmark of owner ? [owner] : benchmarks) {
    const [{ truth, data }, { summary, models }] = [await benchmark.open(), benchmark];
    if (!truth) throw new UserError(`${summary.name} is a stream, so predictions cannot be imported from ${path}.`);
    const sheet = await openSheet(path, { expectedNames: ['row', 'predicted'] });
    try {
      if (!owner && benchmarks.length > 1 && matchNames(['dataset'], namesOf(sheet.fields))[0] < 0)
        throw new UserError(
          `Which data set is ${path} for? Give it a column "dataset", or one of the names ${quoteSome(benchmarks.map((one) => one.testedName ?? one.fileName))}.`,
        );
      const reader = new PredictionReader(sheet, truth, benchmark, defaultModel);
      for await (const rows of sheet.batches) for (const row of rows) reader.read(row);
      const { found, notes, cautions } = reader.finish();
      summary.notes = [...summary.notes, ...notes];
      if (cautions.length > 0) summary.cautions = [...(summary.cautions ?? []), ...cautions];
      if (label && found.size > 1)
        throw new UserError(`${path} holds ${found.size} models, so it cannot be given a single label.`);
      for (const [own, imported] of found) {
        const [name] = own.split(':');
        const builtIn = MODELS.find(({ kind, definition }) => kind === data.kind && definition.name === name);
        const baseline = builtIn?.definition.baseline;
        models.push({ name, label: label ?? own, baseline, given: {}, params: {}, settings: {}, imported });
      }
    } finally {
      await sheet.close();
    }
  }
}

const keyOf = ({ repeat, fold }: Pick<SplitRecipe, 'repeat' | 'fold'>): string => `fold ${fold} of repeat ${repeat}`;

/** Undoes what `--out` does to text: its quote before a formula, and its escapes of control characters such as a tab. */
const unescaped = (text: string): string =>
  text
    .normalize()
    .replace(/^'(?=[=+\-@＝＋－＠])/, '')
    .replace(/\\u([\da-f]{4})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

class PredictionReader {
  private readonly columns: Record<ColumnName, number>;
  private readonly scoreColumns: ScoreColumns;
  private readonly splits: readonly SplitRecipe[];
  private readonly dataset: string;
  /** The names by which a line may refer to this data set. */
  private readonly datasetNames: (string | undefined)[];
  private readonly testSets: Map<string, TestSet>;
  private readonly codes = new Map<string, number>();
  private readonly models = new Map<string, Map<TestSet, AnsweredLines>>();

  constructor(
    private readonly sheet: OpenSheet,
    private readonly truth: GroundTruth,
    { splits, summary, fileName, testedName }: Benchmark,
    private readonly defaultModel: string,
  ) {
    [this.splits, this.dataset] = [splits, summary.name];
    this.datasetNames = [summary.name, fileName, testedName].map((name) => name?.normalize());
    const positions = matchNames(COLUMNS, namesOf(sheet.fields));
    this.columns = Object.fromEntries(COLUMNS.map((name, at) => [name, positions[at]])) as typeof this.columns;
    const varying = (['repeat', 'fold'] as const).filter((key) =>
      splits.some((split) => split[key] !== splits[0][key]),
    );
    const lacking = [...varying, ...(['row', 'predicted'] as const)].find((name) => this.columns[name] < 0);
    if (lacking) {
      throw new UserError(
        `${sheet.file} has no column "${lacking}". Predictions have the columns model, repeat, fold, row, predicted and scores, as --out writes them.`,
      );
    }
    const others = sheet.fields.map(({ name }, at) => (positions.includes(at) ? undefined : name));
    this.scoreColumns = findScores(others, truth, (text) => this.findClass(text), sheet.file);
    this.testSets = new Map(
      splits.map((split) => {
        const rows = truth.testRows(split);
        const places = new Map(Array.from(rows, (row, place) => [truth.rowNumbers?.[row] ?? row + 1, place]));
        return [keyOf(split), { split, rows, places }];
      }),
    );
  }

  /** As another tool spells it: `True` or `1.0` for `1`, or R's `no.bug` for `no bug`. */
  private findClass(text: string): number {
    const { classes, scoresPerRow } = this.truth;
    const found = [
      classes.indexOf(text),
      categoryFinder(classes)(unescaped(text)),
      // Without its sign or point, a number would be another one.
      Number.isNaN(parseNumber(text)) ? matchNames([text], classes)[0] : -1,
      scoresPerRow === 1 ? DETECTION_CLASSES.indexOf(foldCase(text)) : -1,
    ];
    return found.find((code) => code >= 0) ?? -1;
  }

  read({ line, cells }: SheetRow): void {
    const { sheet, truth, columns } = this;
    const refuse = (problem: string, column?: number) =>
      errorAt(sheet.file, line, problem, sheet.fields[column ?? -1]?.name);
    const number = (column: number): number => {
      const value = parseNumber(cells[column].trim(), sheet.fields[column].decimal);
      if (!Number.isFinite(value)) throw refuse(`${quote(cells[column])} is not a number.`, column);
      return value;
    };
    const label = (column: number): number => {
      const code = this.codes.get(cells[column]) ?? this.findClass(cells[column].trim());
      if (code < 0)
        throw refuse(
          `${quote(cells[column])} is not a class of ${this.dataset}: ${truth.classes.slice(0, 10).join(', ')}.`,
          column,
        );
      this.codes.set(cells[column], code);
      return code;
    };
    if (columns.dataset >= 0 && !this.datasetNames.includes(unescaped(cells[columns.dataset].trim()))) return;
    if (columns.set >= 0 && foldCase(cells[columns.set]) === 'train') return;

    const [repeat, fold] = (['repeat', 'fold'] as const).map((key) =>
      columns[key] < 0 ? this.splits[0][key] : number(columns[key]),
    );
    const [row, key] = [number(columns.row), keyOf({ repeat, fold })];
    const testSet = this.testSets.get(key);
    const place = testSet?.places.get(row);
    if (!testSet || place === undefined) throw refuse(this.explainStray(row, repeat, key));
    const actual = truth.labels[testSet.rows[place]];
    if (columns.actual >= 0 && label(columns.actual) !== actual)
      throw refuse(
        `row ${row} of ${this.dataset} is ${quote(truth.classes[actual])}, not ${quote(cells[columns.actual])}. Rows count from 1.`,
      );

    const model = unescaped(cells[columns.model]?.trim() ?? '') || this.defaultModel;
    const { lines, predicted, scores } = this.answeredBy(model, testSet);
    if (lines[place] > 0) throw refuse(`line ${lines[place]} has already given the answer of ${model} for row ${row}.`);
    lines[place] = line;
    predicted[place] = label(columns.predicted);
    const { positions } = this.scoreColumns;
    scores.set(positions.map(number), place * positions.length);
  }

  private explainStray(row: number, repeat: number, key: string): string {
    const tested = [...this.testSets.values()].filter(({ places }) => places.has(row));
    if (tested.length === 0) return `this comparison tests no row ${row} of ${this.dataset}. Rows count from 1.`;
    const { split } = tested.find((one) => one.split.repeat === repeat) ?? tested[0];
    return `row ${row} is tested in ${keyOf(split)} here, not in ${key}. Predict on the splits that --out writes, or give yours with --folds-file.`;
  }

  private answeredBy(model: string, testSet: TestSet): AnsweredLines {
    const own = this.models.get(model) ?? new Map<TestSet, AnsweredLines>();
    const { length } = testSet.rows;
    const answered = own.get(testSet) ?? {
      lines: new Int32Array(length),
      predicted: new Int32Array(length),
      scores: new Float64Array(length * this.scoreColumns.positions.length),
    };
    this.models.set(model, own.set(testSet, answered));
    return answered;
  }

  /** Each model's answers on each split. */
  finish(): { found: Map<string, Classified[]>; notes: string[]; cautions: string[] } {
    const { file, fields } = this.sheet;
    if (this.models.size === 0) throw new UserError(`${file} has no predictions for ${this.dataset}.`);
    const whole = (model: string, testSet: TestSet): Classified => {
      const { lines, ...answers } = this.answeredBy(model, testSet);
      const gap = lines.indexOf(0);
      if (gap < 0) return answers;
      const problem = `${model} has no answer for row ${[...testSet.places.keys()][gap]} in ${keyOf(testSet.split)}`;
      const neighbour = lines[gap - 1] ?? lines.find((line) => line > 0);
      throw neighbour
        ? errorAt(file, neighbour, `beside this line, ${problem}.`)
        : new UserError(`${file}: ${problem}.`);
    };
    const { scoreColumns, truth } = this;
    const names = scoreColumns.positions.map((at) => fields[at].name);
    const used = [...Object.values(this.columns), ...scoreColumns.positions];
    // pandas and R write their row numbers without a name.
    const unused = namesOf(fields.filter(({ unnamed }, at) => !unnamed && !used.includes(at)));
    const [notes, cautions]: string[][] = [[], []];
    const way = 'Scores go in "score", or in "score:CLASS" for each class';
    if (unused.length > 0)
      (names.length > 0 ? notes : cautions).push(`${file}: ${quoteSome(unused)} went unread. ${way}.`);
    if (names.length === 0)
      notes.push(`${file} has no scores, so its AUC is computed from the predicted classes alone.`);
    const found = new Map<string, Classified[]>();
    for (const model of this.models.keys()) {
      const given = [...this.testSets.values()].map((one) => whole(model, one));
      const answers = completeScores(given, scoreColumns, truth);
      const whose = this.columns.model < 0 ? file : `${model} in ${file}`;
      const conflict = checkScores(answers, { ...scoreColumns, names }, truth, whose);
      if (conflict) cautions.push(conflict);
      found.set(model, answers);
    }
    return { found, notes, cautions };
  }
}
