import type { Study } from '../core/study.js';
import type { Simulation } from '../simulation/result.js';
import type { OutputFile } from '../storage/output-folder.js';
import { MistakeList } from './tables/mistake-list.js';

/** Written for every study and simulation, so a folder can be checked before any work starts. */
export const FIXED_PATHS = ['report.html', 'results.json', 'tables/results.csv', 'tables/results.md'] as const;

/** Files and folders whose presence or contents depend on what ran. */
export const VARYING_PATHS = ['charts', 'tables', 'series.csv', 'series.json'] as const;

/** The report of a study, with its tables and charts as files. The same study gives the same bytes. */
export async function studyFiles(study: Study, mistakes = new MistakeList()): Promise<OutputFile[]> {
  return (await import('./file-contents.js')).filesOfStudy(study, mistakes);
}

export async function simulationFiles(simulation: Simulation): Promise<OutputFile[]> {
  return (await import('./file-contents.js')).filesOfSimulation(simulation);
}
