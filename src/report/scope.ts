/** What a figure is about: its data, protocol and measure. Every exported table and chart says so. */
import { groupBy } from '../core/group.js';
import type { DatasetSummary } from '../core/study.js';
import { identityOf } from '../evaluation/statistics/contenders.js';
import { counted, slug } from './phrases.js';

/** As a sentence for a caption, and as part of a file name. */
export interface Scope {
  about: string;
  stem: string;
}

/** Data sets whose scores may be ranked together. */
export interface Comparable {
  protocol: string;
  datasets: DatasetSummary[];
}

/** The ranking measure, and then any others that the user named. */
export function testedMetrics({ rankBy, askedMetrics = [] }: DatasetSummary): string[] {
  return [...new Set([rankBy, ...askedMetrics])];
}

export function protocolOf({ protocol, across }: DatasetSummary): string {
  return across ? [`across ${across}`, ...protocol.split(', ').slice(1)].join(', ') : protocol;
}

/** Whether the same data is tested under several protocols. */
export function mixesProtocols(datasets: readonly DatasetSummary[]): boolean {
  return [...groupBy(datasets, identityOf).values()].some((same) => new Set(same.map(protocolOf)).size > 1);
}

/**
 * Groups by task and by the protocol asked for, which each data set may adapt, as to its groups or its own test set.
 * Where that would have the same data twice under different protocols, each protocol stands alone.
 */
export function comparableGroups(datasets: readonly DatasetSummary[]): Comparable[] {
  const asked = groupBy(datasets, ({ task, across, askedProtocol }) => JSON.stringify([task, across, askedProtocol]));
  return [...asked.values()]
    .flatMap((alike) => (mixesProtocols(alike) ? [...groupBy(alike, protocolOf).values()] : [alike]))
    .map((own) => ({ protocol: [...groupBy(own, protocolOf).keys()].join(' or '), datasets: own }));
}

/** A file name has room for only the first of several protocols. */
function protocolSlug(protocol: string): string {
  const [first, ...others] = protocol.replace(/ ?stratified|, fitted on normal rows/g, '').split(' or ');
  return slug(first.replace('cross-validation', 'cv')) + (others.length > 0 ? '-etc' : '');
}

export function datasetScope(dataset: DatasetSummary): Scope {
  const protocol = protocolOf(dataset);
  return {
    about: `Data: ${dataset.name}${dataset.profile ? ` (profile ${dataset.profile})` : ''}. Protocol: ${protocol}.`,
    stem: `${slug(dataset.name)}-${protocolSlug(protocol)}`,
  };
}

export function groupScope(task: string, count: number, protocol: string): Scope {
  return {
    about: `Data: ${counted(count, `${task} data set`)}. Protocol: ${protocol}.`,
    stem: `${task}-${protocolSlug(protocol)}`,
  };
}
