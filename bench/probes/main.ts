/** The measured process: `probe.mjs NAME REQUEST` runs one probe and prints its finding, both as JSON. */
import { crossValidated, loaded } from './checkout.js';
import { readFile } from './readers.js';
import { publicTraces, syntheticStream, syntheticTraces } from './sequence-models.js';
import { protocol, simulation, simulationReport, studyReport } from './studies.js';
import { publicTable, syntheticTable } from './table-models.js';

export const PROBES = {
  crossValidated,
  loaded,
  publicTable,
  syntheticTable,
  publicTraces,
  syntheticTraces,
  syntheticStream,
  readFile,
  protocol,
  simulation,
  studyReport,
  simulationReport,
};

const [name, request] = process.argv.slice(2);
console.log(JSON.stringify(await PROBES[name as keyof typeof PROBES](JSON.parse(request))));
