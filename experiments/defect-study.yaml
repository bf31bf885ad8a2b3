# yaml-language-server: $schema=./schema.json
# The whole defect study: within a release, from one release to the next, and from other projects.
# First: aisbench datasets fetch ck nasa jira aeeem softlab relink eclipse
title: Defect prediction on the public benchmarks
comparisons:
  - datasets: [ck, nasa, jira]
    models: &models [repertoire, airs2, clonalg, gradient-boosting, random-forest, logistic, size]
    params: &params { threshold: mcc }
    metrics: &metrics [mcc, auc, pd, pf, popt, recallAt20, ifa]

  # Not all of these have a size column. For those that do, the effort measures are in the JSON.
  - datasets: [aeeem, softlab, relink, eclipse]
    models: [repertoire, airs2, clonalg, gradient-boosting, random-forest, logistic]
    params: *params
    metrics: [mcc, auc, pd, pf]

  - datasets: [ck]
    protocol: { across: versions }
    models: *models
    params: *params
    metrics: *metrics

  # A comparison of its own, since jira's columns differ from ck's.
  - datasets: [jira]
    protocol: { across: versions }
    models: *models
    params: *params
    metrics: *metrics

  - datasets: [ck]
    protocol: { across: projects }
    models: *models
    params: *params
    metrics: *metrics
