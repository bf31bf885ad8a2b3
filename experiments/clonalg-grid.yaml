# yaml-language-server: $schema=./schema.json
# Do CLONALG's parameters matter? The control does no training at all: it keeps its initial antibodies.
title: CLONALG's clonal factor against its remainder ratio
datasets: [iris, wine, ionosphere, sonar, breast-cancer]
models:
  - name: clonalg
    grid:
      clonalFactor: [0.05, 0.1, 0.25, 0.5]
      remainderRatio: [0, 0.1, 0.3, 0.5]
  - name: clonalg
    params: { generations: 0 }
    grid:
      remainderRatio: [0, 0.1, 0.3, 0.5]
protocol: { folds: 10, repeats: 3 }
