#!/bin/sh
# Each defender is the immune system of 100 hosts, against a virus that breeds from whatever it misses.
# The frozen ones learn nothing after the clean opening, and the last flags all that it has seen.
# Further options go to aisbench: sh experiments/arms-race.sh --out results/arms-race
exec node "$(dirname "$0")/../dist/cli/main.js" simulate arms-race --runs 100 \
  -m dynamic-network -m dynamic-network:freezeAfter=0 \
  -m lisys -m lisys:freezeAfter=0 \
  -m online-bayes -m dca -m dca:threshold=-1 "$@"
