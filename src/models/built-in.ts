/** Every built-in model. The registry and the library's exports both come from this list. */

export { knn } from './baseline/knn.js';
export { length } from './baseline/length.js';
export { logistic } from './baseline/logistic.js';
export { majority } from './baseline/majority.js';
export { naiveBayes } from './baseline/naive-bayes.js';
export { ngram } from './baseline/ngram.js';
export { onlineBayes } from './baseline/online-bayes.js';
export { randomForest } from './baseline/random-forest.js';
export { size } from './baseline/size.js';
export { stide } from './baseline/stide.js';
export { airs1 } from './clonal/airs1.js';
export { airs2 } from './clonal/airs2.js';
export { aisec } from './clonal/aisec.js';
export { clonalg } from './clonal/clonalg.js';
export { repertoire } from './clonal/repertoire/repertoire.js';
export { dca } from './danger/dca.js';
export { lisys } from './negative/lisys.js';
export { nsa } from './negative/nsa.js';
export { rChunk } from './negative/strings/r-chunk.js';
export { rContiguous } from './negative/strings/r-contiguous.js';
export { randomDetectors } from './negative/strings/random-detectors.js';
export { traceRepertoire } from './negative/trace-repertoire.js';
export { dynamicNetwork } from './network/dynamic-network.js';
