# The demo's audit. The hold-out's questions and references are model-written.
audits:
  demo:
    holdout: holdout.csv
    target:
      type: http
      url: ${AUDITOR_DEMO_URL}/ask
      headers: {Cache-Control: no-cache}    # Or replays would test the cache, and not the index.
      abstained: declined
      cache_hit: cached
      confidence: confidence
      version: index
    schedule: every 2s
    contracts:
      falsification_rate: {max: 0.10}
      i_dont_know_rate: {max: 0.40}
