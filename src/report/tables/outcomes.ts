import { mean, variance } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import type { OutcomeValue, Simulation, SimulationRun } from '../../simulation/result.js';
import type { PrintedCell, PrintedTable } from '../document.js';
import { counted, evenFormat, largest, numberFigure, numberText } from '../phrases.js';
import { outcomeName } from '../simulation-terms.js';

type Scalar = number | string | boolean | null;
type Format = (value: number) => string;

/** A longer list is data for the JSON output, not a line of a summary. */
const LONGEST_LIST = 12;

/** A row for each outcome and a column for each variant. */
export function outcomeTable(simulation: Simulation): PrintedTable {
  const { runs, units = {} } = simulation;
  const variants = [...groupBy(runs, (run) => run.variant)];
  const outcomes = variants.map(([, own]) => collectOutcomes(own));
  const names = [...new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))];
  const seeds = new Set(runs.map(({ seed }) => seed)).size;
  const showsRange = variants.length === 1 && seeds > 1;
  const rows = names.map((name) => {
    const samples = outcomes.map((outcome) => outcome.get(name) ?? []);
    const unit = units[name.split('.')[0]];
    const textOf = formatOf(samples);
    return [
      outcomeName(simulation, name) + (unit ? ` (${unit})` : ''),
      ...samples.map((sample) => summaryCell(sample, textOf)),
      ...(showsRange ? rangeCells(samples[0], textOf) : []),
    ];
  });
  const isMarked = rows.flat().some((cell) => typeof cell === 'object' && cell.mark);
  return {
    title: seeds > 1 ? `Outcomes of ${counted(seeds, 'run')}: mean ± sd` : `Outcome of seed ${runs[0]?.seed}`,
    columns: ['Outcome', ...variants.map(([name]) => name ?? 'Value'), ...(showsRange ? ['Least', 'Most'] : [])],
    rows,
    notes: isMarked ? ['n counts the runs where an outcome is defined, when that is not all of them.'] : [],
  };
}

function collectOutcomes(runs: readonly SimulationRun[]): Map<string, Scalar[]> {
  const entries = runs.flatMap(({ outcome }) => flattenOutcome(outcome));
  return new Map([...groupBy(entries, ([name]) => name)].map(([name, own]) => [name, own.map(([, value]) => value)]));
}

/** Nested values get names such as `final.recall`. */
export function flattenOutcome(value: OutcomeValue, name = ''): [string, Scalar][] {
  if (value === null || typeof value !== 'object') return [[name, value]];
  if (!Array.isArray(value)) {
    return Object.entries(value).flatMap(([key, inner]) => flattenOutcome(inner, (name && `${name}.`) + key));
  }
  if (value.length > LONGEST_LIST) return [[`${name}.length`, value.length]];
  return value.flatMap((inner, index) => flattenOutcome(inner, `${name}.${index + 1}`));
}

const numbersOf = (values: readonly Scalar[]): number[] => values.filter((value) => typeof value === 'number');

/** Measured from the first value, equal values have no spread at all, rather than one of rounding errors. */
const spreadOf = (values: readonly number[]): number => Math.sqrt(variance(values.map((value) => value - values[0])));

/** A row has one number of decimals, which suits its means and its largest spread. */
function formatOf(samples: readonly Scalar[][]): Format {
  const numbers = samples.map(numbersOf).filter(({ length }) => length > 0);
  return evenFormat([...numbers.map((own) => mean(own)), largest(numbers.map(spreadOf))]);
}

function summaryCell(values: readonly Scalar[], textOf: Format): PrintedCell {
  const defined = values.filter((value) => value !== null);
  if (defined.length === 0) return numberFigure(null);
  const mark = defined.length < values.length ? ` (n = ${defined.length})` : undefined;
  if (defined.every((value) => typeof value === 'number')) {
    const sd = defined.length > 1 ? textOf(spreadOf(defined)) : undefined;
    return { text: textOf(mean(defined)), value: mean(defined), sd, mark };
  }
  if (defined.every((value) => typeof value === 'boolean')) {
    const count = defined.filter(Boolean).length;
    const text = values.length > 1 ? `${numberText(count)} of ${numberText(defined.length)}` : count ? 'yes' : 'no';
    return { text, value: count / defined.length };
  }
  const kinds = new Set(defined).size;
  return (kinds === 1 ? defined[0] : `${kinds} different`) + (mark ?? '');
}

function rangeCells(values: readonly Scalar[], textOf: Format): PrintedCell[] {
  const numbers = numbersOf(values).sort((a, b) => a - b);
  if (numbers.length === 0) return ['', ''];
  return [numbers[0], numbers[numbers.length - 1]].map((value) => ({ text: textOf(value), value }));
}
