# yaml-language-server: $schema=./schema.json
# How long should a detector's match be? Short ones leave no detector alive; long ones flag anything new.
# First: aisbench datasets fetch snd-cert
title: Call traces against the match length r
task: detection
datasets: [tar-traces, snd-cert]
models:
  - name: r-contiguous:n=7
    grid: { r: [2, 3, 4, 5, 6, 7] }
  - name: r-chunk:n=7
    grid: { r: [2, 3, 4, 5, 6, 7] }
  - repertoire
  - stide
  - ngram
  - length
