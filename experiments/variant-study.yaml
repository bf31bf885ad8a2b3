# yaml-language-server: $schema=./schema.json
# A whole paper's study: a variant of AIRS2, its ablation, and immune and standard rivals, all tuned on equal budgets.
#   aisbench run experiments/variant-study.yaml --out results/variant --summary
# It takes about seven CPU minutes, shared among your cores. Most go to the mutation, which runs as JavaScript.
# To study a method of your own, copy this file and sparse-airs.mjs, and change the mutation.
title: Does sparse mutation improve AIRS2?
# These come with aisbench. To show a difference across data sets against eight rivals, a paper needs at least nine.
datasets: [iris, wine, ionosphere, sonar, breast-cancer]
models:
  # The variant. Its search covers columnShare beside the parameters of AIRS2.
  - { name: ./sparse-airs.mjs, label: sparse AIRS2 }
  # The ablation: the same code with every column mutated. Its trials have the same values of the other parameters.
  - { name: ./sparse-airs.mjs, label: ablation, params: { columnShare: 1 } }
  # Immune rivals.
  - airs2
  - clonalg
  - csca
  # Standard rivals.
  - knn
  - logistic
  - svm
  - random-forest
# Every model gets the same number of trials, on the same inner folds, by the measure that ranks them.
params: { tune: random, tuneTrials: 10, tuneFolds: 3, tuneMetric: mcc }
protocol: { folds: 10 }
metrics: [mcc, accuracy, auc]
# Each rival is tested against the variant.
reference: sparse AIRS2
