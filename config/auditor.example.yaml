# yaml-language-server: $schema=./auditor.schema.json
# `auditor init` writes a first config. Or copy this file to auditor.yaml, and change what differs.
# Only `holdout` and `target` are required. docs/reference/config.md lists every key.

database: sqlite:///auditor.db    # Paths are relative to this file.

audits:
  support-bot:
    holdout: questions.example.csv    # Or .xlsx, .json, .jsonl; or {path, fields, records, ...}.

    target:
      type: http                  # Or openai, anthropic, python, command, recorded.
      url: http://127.0.0.1:8080/ask
      headers:
        Authorization: "Bearer ${BOT_TOKEN}"    # Or "${file:/run/secrets/bot-token}".
      body:
        question: "{{query}}"     # Any column but the reference can be filled in.
        session: "{{uuid}}"       # New for each attempt, so that no conversation builds up.
      answer: answer              # Where the text is in the JSON reply.
      abstained: declined         # Optional: a boolean in the reply that says it declined.
      cache_hit: {header: X-Cache, in: [HIT], missing: false}
      version: model              # Optional: shown in reports, and stored with each trial.
      tokens: usage.total_tokens  # Optional: counts toward `daily_cap`.
      context: sources[*].text    # Optional: the retrieved passages, shown beside each answer.
      concurrency: 8
      timeout: 30s
      rate_limit: 10/s

    judge: auto                   # Or match, exact, number, choice, regex, llm, python.

    checks:                       # Also grounded, tools, tokens, text, json, rubric, python.
      speed: {type: latency, max: 5s}    # It gives `speed_failure_rate`, which takes a contract.

    # Bound both: a bot can always be wrong less by declining more.
    contracts:
      falsification_rate: {max: 0.05, false_page_every: 1y}
      i_dont_know_rate: {max: 0.25}    # With `by: COLUMN`, a contract for each of its values.

    daily_cap: {requests: 50000}

    # The rest is for `auditor serve`.
    schedule: every 5m            # Or five cron fields, with `timezone: Europe/Berlin`.
    sample: 100                   # Queries in each scheduled run.
    labels: {team: support}
    runbook: https://wiki.example/support-bot

listen: 127.0.0.1:19687           # The pages, metrics and status.
# pages: {token: "${PAGES_TOKEN}"}    # Needed on any other address; `write_token` lets people act.

# Leave this out if you page through the Prometheus rules in this folder.
notify:
  - type: slack
    url: ${SLACK_WEBHOOK_URL}
  - type: pagerduty
    routing_key: ${PAGERDUTY_ROUTING_KEY}
    match: {kind: breach}
