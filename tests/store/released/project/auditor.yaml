# The windows are so long that the stored trials never leave them.
notify: [{type: webhook, url: "${HOOK_URL}"}]
audits:
  breached: &audit
    holdout: few.csv
    target:
      type: python
      function: bot:ask
      answer: answer
      version: version
      confidence: sure
      cache_hit: cached
      abstained: declined
      error: error
    judge: {type: python, function: "bot:grade"}
    schedule: every 1h
    window: 1000y
    blind_after: 1
    contracts:
      falsification_rate: {max: 0.4, confirm_runs: 1, min_queries: 10}
  blinded: *audit
  private:
    <<: *audit
    store_answers: false
  learned:
    <<: *audit
    holdout: {path: many.csv, reserve: 0.5}
    contracts: {}
    memorization: {schedule: every 1s}
