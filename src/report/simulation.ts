import type { Simulation } from '../simulation/result.js';
import type { OutputFormat } from './document.js';
import { paramsText, sentence } from './phrases.js';
import { renderDocument, renderJson } from './render.js';
import { outcomeTable } from './tables/outcomes.js';

/** A conclusion sets the variants' figures side by side, which a reader may take for proof that they differ. */
export function comparisonCautions({ runs }: Simulation): string[] {
  const seeds = new Set(runs.map(({ seed }) => seed)).size;
  if (runs.length === seeds) return [];
  return seeds === 1
    ? ['This is one run, and another seed may give another order. To compare, use --runs.']
    : ['No difference here is tested. One that is small beside the standard deviations may be chance.'];
}

/** A summary of the outcomes over all runs; as CSV, the series; as JSON, everything. */
export async function formatSimulation(simulation: Simulation, format: OutputFormat): Promise<string> {
  if (format === 'json') return renderJson(simulation);
  if (format === 'csv') return (await import('./tables/records.js')).seriesCsv(simulation);
  const { scenario, summary, conclusion, params } = simulation;
  const settings = `Parameters: ${paramsText(params) || 'none'}.`;
  const findings = [...(conclusion ? [conclusion] : []), ...comparisonCautions(simulation)];
  return renderDocument(
    [{ heading: scenario }, ...findings, sentence(summary), settings, outcomeTable(simulation)],
    format,
  );
}
