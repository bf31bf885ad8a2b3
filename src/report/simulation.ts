import type { Simulation } from '../simulation/result.js';
import type { OutputFormat } from './document.js';
import { paramsText, sentence } from './phrases.js';
import { renderDocument, renderJson } from './render.js';
import { outcomeTable } from './tables/outcomes.js';

/** A summary of the outcomes over all runs; as CSV, the series; as JSON, everything. */
export async function formatSimulation(simulation: Simulation, format: OutputFormat): Promise<string> {
  if (format === 'json') return renderJson(simulation);
  if (format === 'csv') return (await import('./tables/records.js')).seriesCsv(simulation);
  const { scenario, summary, conclusion, params } = simulation;
  const settings = `Parameters: ${paramsText(params) || 'none'}.`;
  return renderDocument(
    [{ heading: scenario }, ...(conclusion ? [conclusion] : []), sentence(summary), settings, outcomeTable(simulation)],
    format,
  );
}
