# yaml-language-server: $schema=./schema.json
# Defect prediction within a release, and from one release to the next. `size` ranks modules by their lines alone.
# Each cell classifier also runs with a learned distance, and so does knn, for a fair comparison.
# First: aisbench datasets fetch nasa ck
title: Defects within and across versions
comparisons:
  - datasets: [cm1, kc1, pc1, pc3, ant-1.7, camel-1.6, xerces-1.4, mongoose-5.10]
    models: &models
      - repertoire
      - airs2
      - airs2:distance=learned
      - clonalg
      - clonalg:distance=learned
      - immunos99
      - immunos99:distance=learned
      - knn
      - knn:distance=learned
      - gradient-boosting
      - random-forest
      - logistic
      - size
      - majority
    params: &params { threshold: mcc }
    metrics: &metrics [mcc, auc, pd, pf, popt, recallAt20, ifa]

  - datasets: [ant-1.6, ant-1.7]
    protocol: { across: versions }
    models: *models
    params: *params
    metrics: *metrics

  - datasets: [mongoose-5.9, mongoose-5.10]
    protocol: { across: versions }
    models: *models
    params: *params
    metrics: *metrics
