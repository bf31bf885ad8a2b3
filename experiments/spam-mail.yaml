# AISEC beside online naive Bayes on the SpamAssassin public corpus, oldest message first.
# Make the stream first, in a checkout: node scripts/datasets/spam-mail.mjs
title: AISEC and naive Bayes on real mail
task: stream
datasets:
  - ../results/spam-mail.jsonl
models:
  - aisec
  - online-bayes
protocol:
  runs: 10
