import { sum } from '../../core/arrays.js';
import type { Study } from '../../core/study.js';
import { ACCENT, type DrawnChart } from '../charts/chart.js';
import { sentence } from '../phrases.js';
import { protocolOf } from '../scope.js';
import type { FiledTable } from '../table-files.js';
import { calibrationText } from '../tables/calibration.js';
import { aboutDataset, hasFigures, leaderboard, resultsOf } from '../tables/results.js';
import type { DatasetTables } from '../tables/study-tables.js';
import { Figures, FileLinks, Folded, Notes } from './parts.js';
import { TableView } from './table-view.js';

interface DatasetProps {
  study: Study;
  tables: DatasetTables;
  charts: DrawnChart[];
  mostRows: number;
}

export function DatasetSection({ study, tables, charts, mostRows }: DatasetProps) {
  const { dataset, tests, models } = tables;
  const { name, rankBy, shown, notes, cautions = [], files } = dataset;
  const results = resultsOf(study, dataset);
  const scored = results.filter(hasFigures);
  const views = (own: FiledTable[]) => own.map((table) => <TableView table={table} mostRows={mostRows} />);
  // On a phone only the first figures show without scrolling, so the ranking measure leads.
  const rankedFirst = leaderboard({ ...dataset, shown: [...new Set([rankBy, ...shown])], cautions: [] }, results);
  const verdicts = tests.map(({ comparison }) => comparison.verdict);
  const tested = tests.filter(({ standings }) => standings.length > 0);
  const otherMistakes = models.slice(1).flatMap(({ mistakes }) => mistakes);
  const cut = `These are the best ${models.length} of ${scored.length}. The CSV files have them all.`;
  const cutNotes = models.length < scored.length ? [cut] : [];
  return (
    <>
      <h2>{name}</h2>
      <div class="title">
        <p class="lede">{`${sentence(protocolOf(dataset))} ${aboutDataset(dataset)}`}</p>
        <FileLinks
          files={[
            { name: 'Predictions', path: files?.predictions },
            { name: 'Splits', path: files?.splits },
          ]}
        />
      </div>
      <Notes notes={notes} />
      <Notes kind="caution" notes={cautions} />
      {views([{ ...tables.leaderboard, ...rankedFirst }])}
      <Notes kind="verdict" notes={verdicts.slice(0, 1)} />
      {views([tables.alarms, tables.attackTypes, tables.search, tables.importance].flat())}
      <Figures charts={charts} />
      <Notes kind="verdict" notes={calibrationText(scored)} />
      {views(models[0]?.mistakes ?? [])}
      {otherMistakes.length > 0 && (
        <Folded summary="Worst mistakes of the other models">
          <div class="pair">{views(otherMistakes)}</div>
          <Notes notes={cutNotes} />
        </Folded>
      )}
      {tested.length > 0 && (
        <Folded summary={`Confidence intervals and tests${tested.length > 1 ? `, for ${tested.length} measures` : ''}`}>
          {tested.map((test) => (
            <>
              {views(test.standings)}
              <Notes kind="verdict" notes={test === tests[0] ? [] : [test.comparison.verdict]} />
            </>
          ))}
        </Folded>
      )}
      {tables.calibration.length > 0 && <Folded summary="Calibration">{views(tables.calibration)}</Folded>}
      {scored.length > 0 && (
        <Folded summary="Pooled metrics, per-class reports and confusion matrices">
          {views(tables.pooled)}
          {models.map((model) => (
            <ClassViews {...model} />
          ))}
          <Notes notes={cutNotes} />
        </Folded>
      )}
      <Folded summary="Parameters">{views([tables.parameters, ...tables.decisions])}</Folded>
    </>
  );
}

function ClassViews({ result, perClass, confusion }: DatasetTables['models'][number]) {
  const { counts } = result.confusion;
  const shade = (row: number, column: number) => {
    const share = counts[row][column] / sum(counts[row]);
    return share > 0
      ? `background:${ACCENT}${Math.round(16 + 239 * share).toString(16)}${share > 0.7 ? ';color:#fff' : ''}`
      : undefined;
  };
  return (
    <div class="pair">
      <TableView table={perClass} />
      {confusion.map((table) => (
        <TableView table={{ ...table, notes: [] }} styleOf={shade} />
      ))}
    </div>
  );
}
