# yaml-language-server: $schema=./schema.json
# The whole immune family and the baselines, at their defaults, on classic tables. Each cell classifier also runs with
# a learned distance. So does knn, which keeps every row: compare with it to see what the immune part adds.
# First: aisbench datasets fetch tabular
title: Immune classifiers on the classic tables
datasets: [iris, wine, ionosphere, sonar, diabetes, glass, breast-w, vehicle, segment, credit-g, vote, soybean]
models:
  - repertoire
  - airs1
  - airs1:distance=learned
  - airs2
  - airs2:distance=learned
  - clonalg
  - clonalg:distance=learned
  - csca
  - csca:distance=learned
  - immunos1
  - immunos1:distance=learned
  - immunos2
  - immunos2:distance=learned
  - immunos99
  - immunos99:distance=learned
  - ainet
  - ainet:distance=learned
  - nsa
  - nsa:distance=learned
  - knn
  - knn:distance=learned
  - gradient-boosting
  - svm
  - random-forest
  - logistic
  - naive-bayes
  - majority
protocol: { folds: 10, repeats: 3 }
metrics: [accuracy, precision, recall, mcc]
