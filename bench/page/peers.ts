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

function lossesOf({ ours, theirs }: Pair): string[] {
  if (!theirs || !isReading(theirs)) return [];
  if (!isReading(ours)) return ['time'];
  const lost = {
    time: ours.seconds > theirs.seconds,
    memory: (ours.peakBytes ?? 0) > (theirs.peakBytes ?? Number.POSITIVE_INFINITY),
    quality: qualityOf(ours) < qualityOf(theirs) && quality(ours) !== quality(theirs),
  };
  return Object.entries(lost).flatMap(([what, isLost]) => (isLost ? what : []));
}

export function lossTable(results: Results): PrintedTable {
  const rows = pairsIn(results).flatMap((pair) => {
    const losses = lossesOf(pair).join(', ');
    return losses && pair.section in PEERS ? [[...rowOf({ ...pair, peer: PEERS[pair.section] }), losses]] : [];
  });
  return { title: 'A peer does better', columns: [...COLUMNS, 'Lost on'], rows };
}
