# yaml-language-server: $schema=./schema.json
# Negative selection as a language test: English is self, Tagalog is not, and each string has ten letters.
# First: aisbench datasets fetch languages
title: Telling Tagalog from English
task: detection
datasets: [languages]
models:
  - name: r-contiguous:n=10
    grid: { r: [1, 2, 3, 4, 5, 6, 7, 8, 9] }
  - name: r-chunk:n=10
    grid: { r: [1, 2, 3, 4, 5, 6, 7, 8, 9] }
  - repertoire
  - ngram
