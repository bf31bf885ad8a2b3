import { mean } from '../../dist/core/arrays.js';
import type { PrintedTable } from '../../dist/report/document.js';
import { isReading, keyOf, type Outcome, type PeerCase, type Reading } from '../case.js';
import { PEER_CASES } from '../cases/all.js';
import { memory, quality, qualityOf, shown, time, times } from './figures.js';
import type { Results } from './results.js';

export const OLDER_BUILD: Record<string, string> = {
  defaults: 'The defaults, beside an older build',
  'line-ups': 'The default line-ups, beside an older build',
};

export const PEERS: Record<string, string> = {
  weka: 'Weka plug-in',
  aisp: 'aisp',
  sklearn: 'scikit-learn',
  lightgbm: 'LightGBM',
  pyod: 'PyOD',
  negsel: 'negsel2',
};

const COLUMNS = ['Work', 'Peer', 'Our time', "Peer's time", 'Speed', 'Memory', 'Quality'];

interface Pair extends PeerCase {
  ours: Outcome;
  /** Absent when the data was missing. */
  theirs?: Outcome;
}

function pairsIn(results: Results): Pair[] {
  return PEER_CASES.flatMap((one) => {
    const sides = results[keyOf(one)]?.sides;
    return sides ? [{ ...one, ours: sides.ours, theirs: sides.peer }] : [];
  });
}

function qualities(ours: Reading, theirs: Reading): string {
  if (ours.digest) return ours.digest === theirs.digest ? 'same output' : 'outputs differ';
  if (ours.accuracy === undefined && ours.auc === undefined) return '';
  return `${ours.accuracy === undefined ? 'AUC ' : ''}${quality(ours)} / ${quality(theirs)}`;
}

function rowOf({ work, peer, ours, theirs }: Pair): string[] {
  const start = [work, peer, ...[ours, theirs].map((side) => shown(side, ({ seconds }) => time(seconds)))];
  if (!isReading(ours)) return [...start, '', '', ''];
  if (!theirs || !isReading(theirs)) return [...start, '', memory(ours.peakBytes), quality(ours)];
  const peaks = `${memory(ours.peakBytes)} / ${memory(theirs.peakBytes)}`;
  return [...start, times(theirs.seconds / ours.seconds), peaks, qualities(ours, theirs)];
}

export function peerTables(results: Results, titles: Record<string, string>): PrintedTable[] {
  const pairs = pairsIn(results);
  return Object.entries(titles).map(([section, title]) => {
    const own = pairs.filter((pair) => pair.section === section);
    const reasons = own.flatMap(({ ours, theirs = ours }) =>
      'missing' in theirs ? `Missing: ${theirs.missing}.` : [],
    );
    return { title, columns: COLUMNS, rows: own.map(rowOf), notes: [...new Set(reasons)] };
  });
}

/** How many times as fast we are. Undefined unless both sides were measured. */
const speedOf = ({ ours, theirs }: Pair): number | undefined =>
  theirs && isReading(theirs) && isReading(ours) ? theirs.seconds / ours.seconds : undefined;

export const geometricMean = (ratios: readonly number[]): number => Math.exp(mean(ratios.map(Math.log)));

/** One row for each peer. It counts the cases that were not measured, so a mean over a few cannot pass for the whole. */
export function summaryTable(results: Results): PrintedTable {
  const pairs = pairsIn(results);
  const rows = Object.entries(PEERS).flatMap(([section, title]) => {
    const speeds = pairs.filter((pair) => pair.section === section).flatMap((pair) => speedOf(pair) ?? []);
    if (speeds.length === 0) return [];
    const all = PEER_CASES.filter((one) => one.section === section).length;
    const cases = speeds.length < all ? `${speeds.length} of ${all}` : String(all);
    return [[title, cases, ...[geometricMean(speeds), Math.min(...speeds), Math.max(...speeds)].map(times)]];
  });
  return {
    title: 'How many times as fast aisbench is',
    columns: ['Beside', 'Cases', 'Geometric mean', 'Lowest', 'Highest'],
    rows,
  };
}

/** Each measure on which the peer did better, with our figure and theirs. */
function lossesOf({ ours, theirs }: Pair): string[][] {
  if (!theirs || !isReading(theirs)) return [];
  if (!isReading(ours)) return [['time', shown(ours, String), time(theirs.seconds)]];
  const losses: string[][] = [];
  if (ours.seconds > theirs.seconds) losses.push(['time', time(ours.seconds), time(theirs.seconds)]);
  if ((ours.peakBytes ?? 0) > (theirs.peakBytes ?? Number.POSITIVE_INFINITY))
    losses.push(['memory', memory(ours.peakBytes), memory(theirs.peakBytes)]);
  if (qualityOf(ours) < qualityOf(theirs) && quality(ours) !== quality(theirs))
    losses.push([ours.accuracy === undefined ? 'AUC' : 'accuracy', quality(ours), quality(theirs)]);
  return losses;
}

export function lossTable(results: Results): PrintedTable {
  const rows = pairsIn(results)
    .filter(({ section }) => section in PEERS)
    .flatMap((pair) => lossesOf(pair).map((loss) => [pair.work, PEERS[pair.section], ...loss]));
  return { title: 'A peer does better', columns: ['Work', 'Peer', 'On', 'Ours', 'Theirs'], rows };
}
