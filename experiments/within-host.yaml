# yaml-language-server: $schema=./schema.json
# Online learners against an evolving intruder, then the same learners frozen while the virus or the host drifts.
title: Within-host streams
comparisons:
  - task: stream
    datasets: [whd-humoral, whd-danger, whd-dos]
    protocol: { runs: 10 }

  - task: stream
    datasets: ['whd-danger:drift=0.02', 'whd-humoral:selfDrift=0.002']
    models:
      - dynamic-network
      - dynamic-network:freezeAfter=0
      - lisys
      - lisys:freezeAfter=0
      - online-bayes
      # It needs examples of the intruder, so it is frozen later.
      - online-bayes:freezeAfter=2000
    protocol: { runs: 10 }
