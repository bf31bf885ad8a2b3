import type { CellMap } from '../../core/study.js';
import { type Chart, INK, PALETTE } from './chart.js';
import { shortName } from './names.js';
import { MOST_VIEWS, mappedResults, type Subject } from './subject.js';
import { codeColour, drawVega, PLOT, quantity } from './vega.js';

export function cellMapCharts({ results }: Subject): Chart[] {
  const some = ` At most ${MOST_VIEWS} models are drawn so.`;
  return mappedResults(results).flatMap(({ label: model, confusion, details: { cellMap } }, _, { length }) => {
    if (!cellMap) return [];
    const hasDetectors = cellMap.cells.some((cell) => cell.radius !== undefined && cell.label !== undefined);
    const colours = hasDetectors ? ' A detector has the colour of the class that it rules out.' : '';
    return {
      name: `map-${model}`,
      title: `Cells of ${model} over the data`,
      caption: `Dots are rows of the data, as the model scaled them; ${hasDiscs(cellMap) ? 'discs' : 'diamonds'} are the cells fitted on one split. Both are sampled when there are many.${colours}${length === MOST_VIEWS ? some : ''}`,
      draw: () => drawCellMap(cellMap, confusion.labels),
    };
  });
}

/** Colours points by their `label`, with a legend only while each has a colour of its own. */
export function labelColour(count: number) {
  const colours = codeColour('label', count);
  return count > PALETTE.length ? { ...colours, legend: null } : colours;
}

/** Projected from more dimensions, a detector's disc would seem to cover rows that it does not. */
function hasDiscs({ isProjection, cells }: CellMap): boolean {
  return !isProjection && cells.some(({ radius }) => radius);
}

const DISC = {
  type: 'circle',
  opacity: 1,
  fillOpacity: 0.04,
  stroke: INK,
  strokeOpacity: 0.3,
  strokeWidth: 0.5,
  clip: true,
} as const;

/** Cells without a class are hollow: filled with ink, they would hide the rows that they stand for. */
function diamond(count: number, hasClasses: boolean) {
  return {
    type: 'point',
    shape: 'diamond',
    size: count > 100 ? 34 : 70,
    opacity: 0.95,
    ...(hasClasses ? { filled: true, stroke: INK, strokeWidth: 0.5 } : { filled: false, strokeWidth: 0.7 }),
  } as const;
}

function drawCellMap(map: CellMap, classes: readonly string[]): Promise<string> {
  const { axes, rows, cells } = map;
  const [across, up] = (['x', 'y'] as const).map((axis) => {
    const values = [...rows, ...cells].map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, span: 1.1 * (most - least) || 1 };
  });
  const isRound = hasDiscs(map);
  const pixelsPerUnit = Math.min(PLOT.width / across.span, PLOT.height / up.span);
  const scale = ({ middle, span }: typeof across, pixels: number) => {
    // Discs are round only when both axes have one scale.
    const reach = (isRound ? pixels / pixelsPerUnit : span) / 2;
    return { domain: [middle - reach, middle + reach], nice: false, zero: false };
  };
  const color = labelColour(classes.length);
  const hasClasses = cells.some((cell) => cell.label !== undefined);
  const sized = cells.map((cell) => ({ ...cell, area: (2 * (cell.radius ?? 0) * pixelsPerUnit) ** 2 }));
  return drawVega(
    {
      ...PLOT,
      encoding: {
        x: quantity('x', shortName(axes[0]), scale(across, PLOT.width), { grid: false }),
        y: quantity('y', shortName(axes[1]), scale(up, PLOT.height), { grid: false }),
      },
      layer: [
        {
          data: { values: rows },
          mark: { type: 'circle', size: 20, opacity: isRound || !hasClasses ? 0.7 : 0.35 },
          encoding: { color },
        },
        {
          data: { values: sized },
          mark: isRound ? DISC : diamond(cells.length, hasClasses),
          encoding: {
            color: hasClasses ? color : { value: INK },
            ...(isRound && { size: { field: 'area', type: 'quantitative', scale: null } }),
          },
        },
      ],
    },
    { label: classes },
  );
}
