# The demo's audits. The hold-out's questions, references and expected calls are model-written.
audits:
  demo:
    holdout: holdout.csv
    target:
      type: http
      # The service's port changes at each start. In the `url`, that would start a new window.
      url: http://faq.localhost/ask
      proxy: ${AUDITOR_DEMO_URL}
      body: {question: "{{query}}", history: "{{history}}"}
      headers: {Cache-Control: no-cache}    # Or replays would test the cache, and not the index.
      abstained: declined
      cache_hit: cached
      confidence: confidence
      version: index
      context: sources[*].text
      tool_calls: calls
      keep: {trace: trace_id}
    checks:
      tools: {type: tools}                  # Against the row's expected_tools.
      speed: {type: latency, max: 10s}
      markup: {type: text, not_regex: "[<>{}]"}    # No tag or unfilled template reaches a customer.
      # The model then reads every answer, which makes a run about ten times as long.
      # grounding: {type: grounded}
    schedule: every 2s
    contracts:
      falsification_rate: {max: 0.10}
      i_dont_know_rate: {max: 0.40}
      tools_failure_rate: {max: 0.25}
      speed_failure_rate: {max: 0.05}
      markup_failure_rate: {max: 0.05}

  # `auditor serve --demo` feeds this one. The customers and their thumbs are simulated.
  customers:
    live: {feedback_delay: 2s, keep_text: 1h}
    schedule: every 2s
    window: 10m
    retention: 1h
    contracts:
      complaint_rate: {max: 0.12}
      i_dont_know_rate: {max: 0.50, by: channel}

ingest:
  token: ${AUDITOR_DEMO_TOKEN}              # Random, unless you export it.
