/**
 * Shapley values by antithetic permutation sampling (Štrumbelj and Kononenko, 2010), against one baseline row. Of many
 * columns, only the strongest are measured, and a beam search over runs of columns finds them, unless the model can score
 * a whole path of changes cheaply.
 */
import { clamp, concatenate, mean, range, sum } from '../core/arrays.js';
import { groupBy } from '../core/group.js';
import type { AlongPaths } from '../core/paths.js';
import { Random } from '../core/random.js';
import type { Features } from '../core/table.js';

/** What is asked of one row: why `read` of its scores differs from that of the baseline's. */
export interface Contrast {
  baseline: Float64Array;
  /** The figure to explain: the row's own, and that from a model's scores for some rows. */
  figure: number;
  read(scores: Float64Array, row: number): number;
}

export interface PathScorer {
  scoresPerRow: number;
  score: AlongPaths<Float64Array>;
}

/** Each is walked both ways, which is exact for a model whose columns act alone or in pairs. */
const ORDERS = 2;
/** Up to this many columns, measuring them all costs no more than the search. */
const FEW_COLUMNS = 16;
/** The search starts from this many runs, so that few strong columns of opposite sign share one. */
const FIRST_RUNS = 8;
const BEAM_WIDTH = 5;
/** A run is dropped from the beam if it promises less than this share of the best. */
const LEAST_PROMISE = 0.1;
/** A column that has this share of the strongest effect on the first walk is measured on the second too. */
const CONTENDING = 1 / 3;
/** The second walk is searched too if the two differ on a column by this share of the strongest effect. */
const DISAGREEMENT = 0.5;
/** So many rows are searched side by side, and their mixtures are scored together. */
const ROWS_AT_ONCE = 256;
const BATCH = { rows: 2048, values: 2 ** 20 };
/** Paths are scored together until they have about this many scores. */
const PATH_SCORES = 2 ** 18;
/** Updated scores are trusted if the figure that they give is within this of the one worked out afresh. */
const MOST_DRIFT = 0.01;

/** The columns in which a row differs from its baseline, in one order. */
class Walk {
  /** For each count of columns that was asked for, their total effect plus a constant. */
  readonly totals = new Map<number, number>();

  constructor(readonly columns: Int32Array) {}

  effect(start: number, end: number): number {
    return this.totalAt(end) - this.totalAt(start);
  }

  /** The last total mirrors the first, since both compare the whole row with the baseline. */
  private totalAt(count: number): number {
    return count === this.columns.length ? -(this.totals.get(0) as number) : (this.totals.get(count) as number);
  }

  effectOf(column: number): number {
    const place = this.columns.indexOf(column);
    return this.effect(place, place + 1);
  }
}

/** Asks for a walk's totals at these counts of columns, which are there when the search resumes. */
interface Request {
  walk: Walk;
  counts: number[];
}

/** A row to explain, and where its effects go. */
interface Question {
  row: Float64Array;
  contrast: Contrast;
  walks: Walk[];
  effects: Float64Array;
}

type Search = Generator<Request[], void>;

/**
 * Turns the baseline into the row, and credits each column with the change that it makes. The result is rows x columns,
 * with 0 for a column that is not measured. Without a `pathScorer`, a row's predictions grow with the logarithm of the
 * columns. `used` lists the columns that `score` reads.
 */
export function shapleyValues(
  features: Features,
  contrasts: readonly Contrast[],
  score: (rows: Features) => Float64Array,
  used: ReadonlySet<number> = new Set(features.columns.keys()),
  pathScorer?: PathScorer,
): Float64Array {
  const width = features.columns.length;
  const random = new Random('shapley');
  const orders = Array.from({ length: ORDERS }, () =>
    random.shuffle(range(width)).filter((column) => used.has(column)),
  );
  const effects = new Float64Array(features.values.length);
  const mixtures = new Mixtures(features, score);
  const rowsAtOnce = clamp(
    Math.floor(PATH_SCORES / (2 * ORDERS * width * (pathScorer?.scoresPerRow ?? 0))),
    1,
    ROWS_AT_ONCE,
  );
  for (let first = 0; first < features.rows; first += rowsAtOnce) {
    const asked = contrasts.slice(first, first + rowsAtOnce).map((contrast, place): Question => {
      const [row, own] = [features.values, effects].map((all) =>
        all.subarray((first + place) * width).subarray(0, width),
      );
      const differs = (column: number) => !Object.is(row[column], contrast.baseline[column]);
      const walks = orders.map((order) => new Walk(order.filter(differs)));
      return { row, contrast, walks, effects: own };
    });
    // A scorer can reuse its work on a value that the rows before had too.
    const questions = [...groupBy(asked, ({ contrast }) => contrast.baseline).values()].flat();
    const answered = pathScorer && measureAlongPaths(features, questions, pathScorer);
    let searches = questions
      .filter((question) => !answered?.has(question))
      .map(({ row, contrast, walks, effects }) => ({ row, contrast, search: searchRow(walks, effects) }));
    while (searches.length > 0) {
      searches = searches.filter(({ row, contrast, search }) => {
        const { done, value } = search.next();
        for (const request of value ?? []) mixtures.add(row, contrast, request);
        return !done;
      });
      mixtures.flush();
    }
  }
  return effects;
}

/**
 * Measures every column of the rows that have many, on one path that goes from the baseline to the row and back in each
 * order. Returns the rows that it answered. It leaves any whose path misses the model's own scores at the row, or
 * does not return to its first, as when an enormous value swamps a running total.
 */
function measureAlongPaths(
  { columns }: Features,
  questions: readonly Question[],
  pathScorer: PathScorer,
): Set<Question> {
  const wide = questions.filter(({ walks }) => walks[0].columns.length > FEW_COLUMNS);
  if (wide.length === 0) return new Set();
  const [rows, baselines] = [wide.map(({ row }) => row), wide.map(({ contrast }) => contrast.baseline)].map(
    (values): Features => ({ columns, rows: wide.length, values: concatenate(values) }),
  );
  const paths = wide.map(({ walks }) => concatenate(walks.flatMap(({ columns }) => [columns, columns])));
  const scores = pathScorer.score(
    rows,
    baselines,
    paths.map((path) => ({ columns: path, ends: range(path.length + 1) })),
  );
  return new Set(
    wide.filter(({ contrast: { figure, read }, walks, effects }, place) => {
      const { length } = walks[0].columns;
      const figures = new Float64Array(paths[place].length + 1);
      for (let stop = 0; stop < figures.length; stop++) figures[stop] = read(scores[place], stop);
      const drifts = Array.from(
        range(2 * ORDERS + 1),
        (leg) => figures[leg * length] - (leg % 2 ? figure : figures[0]),
      );
      if (!Number.isFinite(sum(figures)) || drifts.some((drift) => Math.abs(drift) > MOST_DRIFT)) return false;
      for (let leg = 0; leg < 2 * ORDERS; leg++) {
        const weight = (leg % 2 ? -1 : 1) / (2 * ORDERS);
        for (let step = leg * length; step < (leg + 1) * length; step++)
          effects[paths[place][step]] += weight * (figures[step + 1] - figures[step]);
      }
      return true;
    }),
  );
}

/** Finds the strongest columns, and writes their effects: for those that might lead, the mean over both walks. */
function* searchRow(walks: Walk[], effects: Float64Array): Search {
  const [first, second] = walks;
  function* measure(columns: number[]): Search {
    yield walks.map((walk) => ({
      walk,
      counts: columns.flatMap((column) => [0, 1].map((step) => walk.columns.indexOf(column) + step)),
    }));
    for (const column of columns) effects[column] = mean(walks.map((walk) => walk.effectOf(column)));
  }
  if (first.columns.length <= FEW_COLUMNS) return yield* measure(Array.from(first.columns));

  const found = yield* beamSearch(first);
  const leading = () => Math.max(...found.map((column) => effects[column]));
  for (const column of found) effects[column] = first.effectOf(column);
  const contenders = found.filter((column) => effects[column] >= CONTENDING * leading());
  yield* measure(contenders);
  // Where effects depend much on the order, the second walk may have strong columns that the first has not.
  const gaps = contenders.map((column) => Math.abs(first.effectOf(column) - second.effectOf(column)));
  if (Math.max(...gaps) > DISAGREEMENT * leading()) yield* measure(yield* beamSearch(second));
}

/** The columns of a walk from `start` up to `end`. */
interface Run {
  start: number;
  end: number;
}

function divide({ start, end }: Run, parts: number): Run[] {
  const cut = (part: number) => start + Math.floor((part * (end - start)) / parts);
  return Array.from(range(parts), (part) => ({ start: cut(part), end: cut(part + 1) })).filter(
    (run) => run.end > run.start,
  );
}

/** Halves the most promising runs until they are single columns. For the first rounds, it may return to other runs. */
function* beamSearch(walk: Walk): Generator<Request[], number[]> {
  const { length } = walk.columns;
  let runs = divide({ start: 0, end: length }, FIRST_RUNS);
  for (let round = 0; ; round++) {
    yield [{ walk, counts: runs.flatMap(({ start, end }) => [start, end]) }];
    // A sum of small effects of either sign grows as the root of their number.
    const ranked = runs
      .map(({ start, end }) => ({ start, end, promise: walk.effect(start, end) / Math.sqrt(end - start) }))
      .filter(({ promise }) => promise !== 0)
      .sort((a, b) => b.promise - a.promise || a.start - b.start);
    const least = ranked[0]?.promise > 0 ? LEAST_PROMISE * ranked[0].promise : -Infinity;
    const beam = ranked.slice(0, BEAM_WIDTH).filter(({ promise }) => promise >= least);
    if (beam.every(({ start, end }) => end - start === 1)) return beam.map(({ start }) => walk.columns[start]);
    runs = [...beam.flatMap((run) => divide(run, 2)), ...(round < Math.log2(length) ? ranked.slice(beam.length) : [])];
  }
}

/** Scores mixtures of rows and their baselines in batches, and adds the results to the walks' totals. */
class Mixtures {
  private readonly batch: Float64Array;
  private pending: { read: Contrast['read']; walk: Walk; count: number; weight: number }[] = [];

  constructor(
    private readonly features: Features,
    private readonly score: (rows: Features) => Float64Array,
  ) {
    const width = features.columns.length;
    const rows = Math.min(BATCH.rows, 4 * FEW_COLUMNS * features.rows);
    this.batch = new Float64Array(clamp(Math.floor(BATCH.values / width), 1, rows) * width);
  }

  /** A total is the mean of what its columns add to the baseline, and what the row loses without them. */
  add(row: Float64Array, { baseline, read }: Contrast, { walk, counts }: Request): void {
    const fresh = [...new Set(counts.map((count) => count % walk.columns.length))]
      .filter((count) => !walk.totals.has(count))
      .sort((a, b) => a - b);
    for (const count of fresh) walk.totals.set(count, 0);
    for (const [from, to, weight] of [
      [baseline, row, 0.5],
      [row, baseline, -0.5],
    ] as const) {
      let taken = 0;
      const point = from.slice();
      for (const count of fresh) {
        for (; taken < count; taken++) point[walk.columns[taken]] = to[walk.columns[taken]];
        this.batch.set(point, this.pending.length * point.length);
        if (this.pending.push({ read, walk, count, weight }) * point.length === this.batch.length) this.flush();
      }
    }
  }

  flush(): void {
    const { pending, features } = this;
    if (pending.length === 0) return;
    const values = this.batch.subarray(0, pending.length * features.columns.length);
    const scores = this.score({ columns: features.columns, rows: pending.length, values });
    for (const [place, { read, walk, count, weight }] of pending.entries())
      walk.totals.set(count, (walk.totals.get(count) as number) + weight * read(scores, place));
    this.pending = [];
  }
}
