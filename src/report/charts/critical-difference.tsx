import { renderToString } from 'preact-render-to-string';
import type { AcrossDatasets, RankedModel } from '../../evaluation/statistics/across-datasets.js';
import { ALPHA } from '../../evaluation/statistics/significance.js';
import { metricName } from '../phrases.js';
import { ACCENT, type Chart, FONT, INK, MUTED, PAPER, textWidth } from './chart.js';
import { shortNames } from './names.js';
import { selectionNote } from './subject.js';
import { FONT_SIZE, plotWidthBeside } from './vega.js';

const MOST_MODELS = 24;
const AXIS = { top: 62, tickRoom: 22 };
const LINE_HEIGHT = 17;
const BAR_STEP = 7;

export function criticalDifferenceCharts({ metric, models, friedman }: AcrossDatasets): Chart[] {
  if (!friedman) return [];
  const shown = models.slice(0, MOST_MODELS);
  // Nemenyi's test follows only a significant Friedman test.
  const reach = friedman.p < ALPHA ? friedman.criticalDifference : Infinity;
  const bars =
    friedman.p < ALPHA
      ? 'Models joined by a bar cannot be told apart (Friedman and Nemenyi tests, 5% level).'
      : 'One bar joins all models, however far apart, since the Friedman test finds no difference at the 5% level.';
  return [
    {
      name: `critical-difference-${metric}`,
      title: `Critical-difference diagram of ${metricName(metric)}`,
      caption: `Mean rank by ${metricName(metric)}, best on the left. ${bars}${selectionNote(shown.length, models.length)}`,
      draw: () => renderToString(diagram(shown, models.length, friedman.criticalDifference, cliques(shown, reach))),
    },
  ];
}

/** The longest runs of mean ranks that lie within `reach` of each other. */
function cliques(models: readonly RankedModel[], reach: number): [from: number, to: number][] {
  const ends = models.map((first) => models.findLastIndex(({ meanRank }) => meanRank - first.meanRank <= reach));
  return ends.flatMap((end, start): [number, number][] =>
    end > start && end !== ends[start - 1] ? [[models[start].meanRank, models[end].meanRank]] : [],
  );
}

/** All the names stand on the left, best first, so that the diagram fits a column or a phone. */
function diagram(models: readonly RankedModel[], count: number, difference: number, bars: [number, number][]) {
  const names = shortNames(models.map(({ label }) => label)).map(
    (name, place) => `${name} (${models[place].meanRank.toFixed(2)})`,
  );
  const margin = Math.ceil(Math.max(...names.map((name) => textWidth(name, FONT_SIZE)))) + 20;
  const length = plotWidthBeside(names);
  const lastRank = Math.max(count, Math.ceil(1 + difference));
  const xOf = (rank: number) => Number((margin + (length * (rank - 1)) / (lastRank - 1)).toFixed(1));
  const stride = Math.ceil((lastRank * AXIS.tickRoom) / length) * (lastRank < 100 ? 1 : 2);
  const ticks = Array.from({ length: Math.ceil(lastRank / stride) }, (_, tick) => 1 + tick * stride);
  const firstLine = AXIS.top + 22 + BAR_STEP * bars.length;
  const [width, height] = [margin + length + 12, firstLine + LINE_HEIGHT * models.length];
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: every chart gets its title when it is drawn
    <svg xmlns="http://www.w3.org/2000/svg" width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <rect width={width} height={height} fill={PAPER} />
      <g font-family={FONT} font-size={FONT_SIZE} fill={INK} text-anchor="middle">
        <path d={`M${xOf(1)} 20v8m0 -4H${xOf(1 + difference)}m0 -4v8`} stroke={INK} fill="none" />
        <text x={xOf(1 + difference / 2)} y={16}>{`CD = ${difference.toFixed(2)}`}</text>
        <path
          d={`M${xOf(1)} ${AXIS.top}h${length}${ticks.map((tick) => `M${xOf(tick)} ${AXIS.top}v-5`).join('')}`}
          stroke={INK}
        />
        {ticks.map((tick) => (
          <text x={xOf(tick)} y={AXIS.top - 10}>
            {tick}
          </text>
        ))}
        {models.map(({ meanRank }, place) => {
          const y = firstLine + LINE_HEIGHT * place;
          return (
            <>
              <path d={`M${xOf(meanRank)} ${AXIS.top}V${y}H${margin - 12}`} stroke={MUTED} fill="none" />
              <text x={margin - 18} y={y + 4} text-anchor="end">
                {names[place]}
              </text>
            </>
          );
        })}
        {bars.map(([from, to], row) => (
          <path
            d={`M${xOf(from) - 2} ${AXIS.top + 12 + BAR_STEP * row}H${xOf(to) + 2}`}
            stroke={ACCENT}
            stroke-width={3.5}
            stroke-linecap="round"
          />
        ))}
      </g>
    </svg>
  );
}
