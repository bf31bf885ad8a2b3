import type { Result } from '../../core/study.js';
import { counted, gapHeading, metricName } from '../phrases.js';
import { type Chart, INK } from './chart.js';
import { firstCharts, plotted, type Subject, sourceNote } from './subject.js';
import { codeAxis, drawVega, plotWidthBeside, quantity } from './vega.js';

const MOST_CHARTS = 2;
const MOST_BARS = 12;

export function importanceCharts(subject: Subject): Chart[] {
  const { dataset, results, colourOf } = subject;
  const explained = results.filter(({ importance }) => importance?.some(({ mean }) => mean));
  const metric = dataset.importanceBy ?? dataset.rankBy;
  const charts = explained.map((result) => {
    const { label, importance = [] } = result;
    const some =
      importance.length > MOST_BARS ? ` The first ${MOST_BARS} of ${counted(importance.length, 'column')}.` : '';
    const whiskers = importance.some(({ sd }) => sd) ? ', with one standard deviation each way' : '';
    return {
      name: `importance-${metric}-${label}`,
      title: `Columns that matter to ${label}, by ${metricName(metric)}`,
      caption: `What shuffling a column of the test rows costs. ${sourceNote(subject, 'means')}${whiskers}.${some}`,
      draw: () => drawBars(importance.slice(0, MOST_BARS), metric, colourOf(result)),
    };
  });
  return firstCharts(charts, MOST_CHARTS);
}

function drawBars(importance: NonNullable<Result['importance']>, metric: string, color: string): Promise<string> {
  const values = importance.map(({ mean, sd }, column) => {
    const [low, x, high] = [-1, 0, 1].map((sign) => plotted(metric, (mean ?? 0) + sign * (sd ?? 0)));
    return { column, low, x, high };
  });
  const columns = importance.map(({ column }) => column);
  const x = quantity('x', gapHeading(`How much worse ${metricName(metric)} gets`, metric), { zero: true });
  return drawVega(
    {
      width: plotWidthBeside(columns),
      height: 22 * values.length,
      data: { values },
      encoding: { y: codeAxis('column', 'columns', null) },
      layer: [
        { mark: { type: 'bar', color, size: 13, opacity: 0.8 }, encoding: { x } },
        { mark: { type: 'rule', color: INK }, encoding: { x: { ...x, field: 'low' }, x2: { field: 'high' } } },
      ],
    },
    { columns },
  );
}
