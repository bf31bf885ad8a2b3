export { putCells, putQuery, useSpace } from './blocks';
export { addUp, addUpSquares, widenExtremes } from './columns';
export { subtractExponents } from './gaussians';
export { addDoubledRanks } from './ranks';
export { boundBlocks, roundCells, roundQuery, totalOfRoundedPairs } from './screen';
export { queryDensity, search, shareMeasured, treeCost } from './search';
export { measureAll, measureTotal, totalOfPairs } from './totals';
export { buildTree, followMove, treeBytes } from './tree';
