import type { Simulation } from '../../simulation/result.js';
import type { DrawnChart } from '../charts/chart.js';
import { paramsText, sentence } from '../phrases.js';
import { comparisonCautions } from '../simulation.js';
import { simulationTerms } from '../simulation-terms.js';
import { outcomeTable } from '../tables/outcomes.js';
import { Figures, FileLinks, Notes, renderPage } from './parts.js';
import { TableView } from './table-view.js';

export function simulationPage(simulation: Simulation, charts: readonly DrawnChart[]): string {
  const { scenario, summary, conclusion, citation, params, runs } = simulation;
  const [first, last] = [runs[0].seed, runs[runs.length - 1].seed];
  const seeds = first === last ? `Seed ${first}` : `Seeds ${first} to ${last}`;
  const content = (
    <>
      <Notes kind="verdict" notes={conclusion ? [conclusion] : []} />
      <Notes kind="caution" notes={comparisonCautions(simulation)} />
      <div class="title">
        <p class="lede">{sentence(summary)}</p>
        <FileLinks
          files={[
            { name: 'Series', path: 'series.csv' },
            { name: 'JSON', path: 'results.json' },
          ]}
        />
      </div>
      <Figures charts={charts} />
      <TableView table={{ ...outcomeTable(simulation), kind: 'results', name: 'results' }} />
      <Notes notes={[`${seeds}. Parameters: ${paramsText(params) || 'none'}.`, `Source: ${sentence(citation)}`]} />
    </>
  );
  return renderPage(scenario, [{ id: 'simulation', name: scenario, content }], (text) =>
    simulationTerms(simulation, text),
  );
}
