# yaml-language-server: $schema=./schema.json
# Does CLONALG's mutation matter? The pool is small, since one as large as the data hardly changes.
title: CLONALG with Cauchy mutation, with its own, and untrained
datasets: [iris, wine, ionosphere, sonar, breast-cancer]
models:
  - ./cauchy-clonalg.mjs:poolSize=30,clonalFactor=0.5
  - clonalg:poolSize=30,clonalFactor=0.5
  - clonalg:poolSize=30,generations=0
protocol: { folds: 10 }
