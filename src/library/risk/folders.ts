/** Sums up files' scores by folder, at a depth that suits the repository. */
import { mean, sum } from '../../core/arrays.js';
import { groupBy } from '../../core/group.js';
import { counted } from '../../core/phrases.js';
import type { MappedRanking, RankedFile, Tile } from '../../report/risk/ranking.js';

type Scored = Pick<RankedFile, 'path' | 'score' | 'lines'>;

/** As shares of all lines. They bound the map at 50 folders and about 2,000 tiles. */
const SMALLEST_FOLDER = 1 / 50;
const SMALLEST_TILE = 1 / 2000;

const linesOf = (files: readonly Scored[]): number => sum(files.map(({ lines }) => lines));
const totalsOf = (files: readonly Scored[]) => ({
  lines: linesOf(files),
  score: mean(files.map(({ score }) => score)),
});

export function riskByFolder(files: readonly Scored[]): Pick<MappedRanking, 'folders' | 'tiles'> {
  const allLines = linesOf(files);
  const folders = foldersUnder('', files, SMALLEST_FOLDER * allLines)
    .filter(({ own }) => own.length > 0)
    .map(({ path, own }) => ({ own, folder: { path, files: own.length, ...totalsOf(own) } }))
    .sort((a, b) => b.folder.score - a.folder.score);
  return {
    folders: folders.map(({ folder }) => folder),
    tiles: folders.map(({ own }) => tilesOf(own, SMALLEST_TILE * allLines)),
  };
}

/** The folder itself, which takes in the subfolders of under `fewestLines`, and then the larger ones. */
function foldersUnder(path: string, files: readonly Scored[], fewestLines: number): { path: string; own: Scored[] }[] {
  const children = groupBy(files, (file) => file.path.slice(0, file.path.indexOf('/', path.length) + 1) || path);
  const below = [...children].flatMap(([child, inside]) =>
    child === path ? [{ path, own: inside }] : foldersUnder(child, inside, fewestLines),
  );
  const isLarge = (folder: (typeof below)[number]) => folder.path !== path && linesOf(folder.own) >= fewestLines;
  return [{ path, own: below.flatMap((folder) => (isLarge(folder) ? [] : folder.own)) }, ...below.filter(isLarge)];
}

function tilesOf(files: readonly Scored[], fewestLines: number): Tile[] {
  const small = files.filter(({ lines }) => lines < fewestLines);
  const apart = small.length > 1 ? files.filter(({ lines }) => lines >= fewestLines) : files;
  const tiles = apart.map(({ path, lines, score }) => ({ name: path, lines, score }));
  return small.length > 1 ? [...tiles, { name: counted(small.length, 'small file'), ...totalsOf(small) }] : tiles;
}
