/** A squarified treemap (Bruls et al. 2000) of files within folders: area is lines, and colour is score. */
import { hierarchy, treemap } from 'd3-hierarchy';
import { renderToString } from 'preact-render-to-string';
import { type Chart, FONT, INK, PAPER, textWidth } from '../charts/chart.js';
import { counted, printable } from '../phrases.js';
import type { MappedRanking, Tile } from './ranking.js';
import { folderName, scoreFigure } from './text.js';

const [WIDTH, HEIGHT] = [940, 560];
const FONT_SIZE = 11;
const LINE_HEIGHT = 17;
const BOLD_WIDTH = 1.08;
const FEWEST_CHARACTERS = 6;
const LEGEND_HEIGHT = 30;

/** One hue that fades into the background, so that risk stands out in both themes and in grey print. */
const COLOUR = '#e8432c';
const LEGEND_SHARES = [0, 0.2, 0.4, 0.6, 0.8, 1];
/** Never so strong that the names on a tile lose their contrast. */
const opacityOf = (share: number): number => 0.07 + 0.7 * share;

interface Node extends Tile {
  children?: Node[];
}

export function riskMap(ranking: MappedRanking): Chart {
  return {
    name: 'risk-map',
    title: 'Risk by folder',
    caption:
      'Each tile is a file. Its area is its lines, and a stronger red is a higher score. A folder includes its small subfolders. Point at a tile for its path.',
    draw: () => renderToString(drawMap(ranking)),
  };
}

function drawMap(ranking: MappedRanking) {
  const { folders, tiles } = ranking;
  const children = folders.map(({ path, ...totals }, at) => ({
    ...totals,
    name: folderName(path),
    children: tiles[at],
  }));
  const tree = hierarchy<Node>({ name: '', lines: 0, score: 0, children })
    .sum((node) => (node.children ? 0 : node.lines))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const root = treemap<Node>()
    .size([WIDTH, HEIGHT])
    .round(true)
    .paddingInner(({ depth }) => (depth === 0 ? 6 : 1))
    .paddingTop(({ depth }) => (depth === 1 ? LINE_HEIGHT : 0))(tree);
  const highest = Math.max(...root.leaves().map(({ data }) => data.score)) || 1;
  const tip = ({ name, lines, score }: Tile) => (
    <title>{`${printable(name)}: ${scoreFigure(ranking, score).text}, ${counted(lines, 'line')}`}</title>
  );
  const height = HEIGHT + LEGEND_HEIGHT;
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: every chart gets its title when it is drawn
    <svg xmlns="http://www.w3.org/2000/svg" width={WIDTH} height={height} viewBox={`0 0 ${WIDTH} ${height}`}>
      <rect width={WIDTH} height={height} fill={PAPER} />
      <g font-family={FONT} font-size={FONT_SIZE} fill={INK}>
        {root.children?.map((folder) => (
          <text x={folder.x0} y={folder.y0 + 12} font-weight="bold">
            {tip(folder.data)}
            {fitted(folder.data.name, (folder.x1 - folder.x0) / BOLD_WIDTH, 'end')}
          </text>
        ))}
        {root.leaves().map(({ x0, x1, y0, y1, data }) => (
          <g>
            {tip(data)}
            <rect
              x={x0}
              y={y0}
              width={x1 - x0}
              height={y1 - y0}
              fill={COLOUR}
              fill-opacity={opacityOf(data.score / highest)}
            />
            {y1 - y0 >= LINE_HEIGHT && (
              <text x={x0 + 3} y={y0 + 12}>
                {fitted(data.name.slice(data.name.lastIndexOf('/') + 1), x1 - x0 - 3, 'start')}
              </text>
            )}
          </g>
        ))}
        <g transform={`translate(50 ${HEIGHT + 14})`}>
          <text x={-6} y={10} text-anchor="end">
            Score 0
          </text>
          {LEGEND_SHARES.map((share, at) => (
            <rect x={24 * at} width={24} height={12} fill={COLOUR} fill-opacity={opacityOf(share)} />
          ))}
          <text x={24 * LEGEND_SHARES.length + 6} y={10}>
            {scoreFigure(ranking, highest).text}
          </text>
        </g>
      </g>
    </svg>
  );
}

/** As much of a name's start or end as there is room for, or nothing where that is too little to read. */
function fitted(name: string, room: number, side: 'start' | 'end'): string {
  const whole = printable(name);
  if (textWidth(whole, FONT_SIZE) <= room) return whole;
  const characters = [...whole];
  for (
    let count = Math.min(characters.length, Math.floor(room / textWidth('i', FONT_SIZE)));
    count >= FEWEST_CHARACTERS;
    count--
  ) {
    const text = side === 'start' ? `${characters.slice(0, count).join('')}…` : `…${characters.slice(-count).join('')}`;
    if (textWidth(text, FONT_SIZE) <= room) return text;
  }
  return '';
}
