import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Study } from '../../core/study.js';
import { sharedLabel } from '../../evaluation/statistics/contenders.js';
import { captionOf } from '../document.js';
import type { Findings } from '../findings.js';
import { printable, slug, uniqueNames } from '../phrases.js';
import { datasetScope, groupScope, type Scope } from '../scope.js';
import { hasFigures, resultsOf } from '../tables/results.js';
import { wrapped } from '../text/wrapping.js';
import { type Chart, colourAt, type DrawnChart, FONT, INK, PAPER, sizeOf, textWidth } from './chart.js';
import { criticalDifferenceCharts } from './critical-difference.js';
import { precisionRecallCharts, reliabilityCharts, rocCharts, timelineCharts } from './curves.js';
import { gridCharts, sensitivityCharts } from './grids.js';
import { confusionCharts } from './heat-maps.js';
import { histogramCharts } from './histograms.js';
import { importanceCharts } from './importance.js';
import { cellMapCharts } from './model-views.js';
import { costCharts, shortfallCharts, spreadCharts } from './scores.js';
import type { Subject } from './subject.js';
import { loadVega } from './vega.js';

const KINDS = [
  spreadCharts,
  confusionCharts,
  gridCharts,
  timelineCharts,
  rocCharts,
  precisionRecallCharts,
  reliabilityCharts,
  importanceCharts,
  costCharts,
  histogramCharts,
  cellMapCharts,
];

const LONGEST_OWN_NAME = 80;
const LONGEST_FILE_NAME = 200;
const FOOTER = { fontSize: 10, lineHeight: 13, margin: 6 };

/** A large study has spent its time on jobs and tables, and nobody reads a thousand charts. */
function chartBudget({ results }: Study): number {
  return results.length > 150 ? 30 : 100;
}

/** The charts of each comparison across data sets, and then of each data set in order, as far as the budget allows. */
export function studyCharts({ study, comparisons }: Findings): Chart[][] {
  const across = comparisons.acrossDatasets.map((one) =>
    scoped(
      [...criticalDifferenceCharts(one), ...shortfallCharts(one), ...sensitivityCharts(one, study)],
      groupScope(one.task, one.distinct, one.protocol),
    ),
  );
  return [...across, ...datasetCharts(study)];
}

function scoped(charts: readonly Chart[], { about, stem }: Scope): Chart[] {
  return charts.map((chart) => ({
    ...chart,
    about,
    name: `${stem}-${slug(chart.name, Infinity).slice(0, LONGEST_OWN_NAME)}`,
  }));
}

function datasetCharts(study: Study): Chart[][] {
  // Only the models that are drawn use up colours.
  const colours = new Map<string, string>();
  const colourOf: Subject['colourOf'] = (result) => {
    const colour = colours.get(sharedLabel(result)) ?? colourAt(colours.size);
    colours.set(sharedLabel(result), colour);
    return colour;
  };
  const planned: Chart[][] = [];
  let budget = chartBudget(study);
  for (const dataset of study.datasets) {
    const results = resultsOf(study, dataset).filter(hasFigures);
    const charts = results.length > 0 ? KINDS.flatMap((kind) => kind({ dataset, results, colourOf })) : [];
    budget -= charts.length;
    if (budget < 0 && planned.length > 0) break;
    planned.push(scoped(charts, datasetScope(dataset)));
  }
  return planned;
}

/** Draws groups of charts, and gives each chart a path of its own. */
export async function drawCharts(groups: readonly Chart[][]): Promise<DrawnChart[][]> {
  // The charts share one page, so their ids must differ; and they must be the same on every run.
  (await loadVega()).vega.resetSVGDefIds();
  const unique = uniqueNames();
  const drawn: DrawnChart[][] = groups.map(() => []);
  for (const [index, charts] of groups.entries()) {
    for (const { draw, ...chart } of charts) {
      const path = `charts/${unique(slug(chart.name, LONGEST_FILE_NAME))}.svg`;
      drawn[index].push({ ...chart, path, svg: polished(await draw(), captionOf(chart)) });
    }
  }
  return drawn;
}

/** A chart's own file has its title, data and protocol in small print below it. */
export function standalone(chart: DrawnChart): string {
  if (!chart.about) return chart.svg;
  const { fontSize, lineHeight, margin } = FOOTER;
  const { width, height } = sizeOf(chart.svg);
  const lines = wrapped(printable(captionOf(chart)), width - 2 * margin, (text) => textWidth(text, fontSize));
  const footer = h(
    'g',
    { 'font-family': FONT, 'font-size': fontSize, fill: INK },
    h('rect', { y: height, width, height: lineHeight * lines.length + margin, fill: PAPER }),
    ...lines.map((line, at) => h('text', { x: margin, y: height + lineHeight * (at + 1) - 2 }, line)),
  );
  const total = height + lineHeight * lines.length + margin;
  return chart.svg
    .replace(/ height="[\d.]+" viewBox="[^"]*"/, ` height="${total}" viewBox="0 0 ${width} ${total}"`)
    .replace(/<\/svg>$/, () => `${renderToString(footer).replaceAll(']]>', ']]&gt;')}</svg>`);
}

/** Adds the title, rounds coordinates to save space, and escapes `]]>`, which HTML allows but XML does not. */
function polished(svg: string, title: string): string {
  return svg
    .replace(/<[^>]*>/g, (tag) => tag.replace(/(\.\d\d)\d+/g, '$1'))
    .replace('>', () => `>${renderToString(h('title', null, printable(title)))}`)
    .replaceAll(']]>', ']]&gt;');
}
