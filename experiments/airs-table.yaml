# yaml-language-server: $schema=./schema.json
# Does airs2 reach the accuracy published for AIRS in Timmis's tutorial? docs/results.md has both sets of figures.
# Parameters are chosen inside each training set, and each repeat has a new seed.
# First: aisbench datasets fetch diabetes
title: The published AIRS figures
comparisons:
  - datasets: [iris, diabetes]
    models: &models ['airs2:k=1/3/7/15,distance=euclidean/manhattan', 'knn:k=1/3/7/15,distance=euclidean/manhattan']
    protocol: { folds: 10, repeats: 10 }

  # The usual split: the first 200 rows train. Fold -1 is never tested.
  - datasets: [{ source: ionosphere, foldsFile: ionosphere-split.txt }]
    models: *models
    protocol: { repeats: 10 }

  - datasets: [sonar]
    models: *models
    protocol: { folds: 13, repeats: 10 }
