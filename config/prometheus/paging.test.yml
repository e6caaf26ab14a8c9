# promtool test rules paging.test.yml
# `stale` is what Prometheus stores when a series leaves a scrape, or the scrape fails.

rule_files: [paging.rules.yml]
evaluation_interval: 1m

tests:
  - name: two daemons page once, at once, with the figures, until the incident closes
    interval: 1m
    input_series:
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="falsification_rate"}', values: 0 1 1 0}
      - {series: 'auditor_contract_paging{job="auditor",instance="b",audit="bot",rate="falsification_rate"}', values: 0 1 1 0}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 0x3}
      - {series: 'auditor_rate_ratio{instance="a",audit="bot",rate="falsification_rate"}', values: 0.2x3}
      - {series: 'auditor_rate_ratio{instance="a",audit="bot",rate="correct_rate"}', values: 0.8x3}
      - {series: 'auditor_contract_threshold_ratio{instance="a",audit="bot",rate="falsification_rate"}', values: 0.05x3}
      - {series: 'auditor_credible_lower_ratio{instance="a",audit="bot",rate="falsification_rate"}', values: 0.15x3}
      - {series: 'auditor_credible_upper_ratio{instance="a",audit="bot",rate="falsification_rate"}', values: 0.26x3}
      - {series: 'auditor_window_events{instance="a",audit="bot",rate="falsification_rate"}', values: 40x3}
      - {series: 'auditor_window_events{instance="b",audit="bot",rate="falsification_rate"}', values: 40x3}
      - {series: 'auditor_window_queries{instance="a",audit="bot",rate="falsification_rate"}', values: 200x3}
      - {series: 'auditor_window_queries{instance="b",audit="bot",rate="falsification_rate"}', values: 200x3}
      - {series: 'auditor_audit_info{instance="a",audit="bot",runbook="https://wiki.example/bot"}', values: 1x3}
      - {series: 'auditor_audit_info{instance="b",audit="bot",runbook="https://wiki.example/bot"}', values: 1x3}
    alert_rule_test:
      - {eval_time: 0m, alertname: AuditorContractBreached}
      - eval_time: 1m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: {severity: critical, kind: breach, audit: bot, rate: falsification_rate}
            exp_annotations:
              summary: "bot: falsification_rate is 20%, against a threshold of 5%"
              description: |-
                40 of 200 queries in the window. The credible interval is 15% to 26%.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: https://wiki.example/bot
      - {eval_time: 1m, alertname: AuditorBlind}
      - {eval_time: 3m, alertname: AuditorContractBreached}

  - name: a slice pages alone, with its own figures
    interval: 1m
    input_series:
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate",slice="a \"b\""}', values: 1x1}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate",slice="c"}', values: 0x1}
      - {series: 'auditor_rate_ratio{audit="bot",rate="error_rate",slice="a \"b\""}', values: 0.2x1}
      - {series: 'auditor_rate_ratio{audit="bot",rate="error_rate"}', values: 0.3x1}
      - {series: 'auditor_window_events{audit="bot",rate="error_rate",slice="a \"b\""}', values: 8x1}
      - {series: 'auditor_window_queries{audit="bot",rate="error_rate",slice="a \"b\""}', values: 40x1}
    alert_rule_test:
      - eval_time: 1m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: {severity: critical, kind: breach, audit: bot, rate: error_rate, slice: 'a "b"'}
            exp_annotations:
              summary: 'bot: error_rate (a "b") is 20%'
              description: |-
                8 of 40 queries in the window.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: ""

  - name: a check's rate pages with its figures, whatever its name
    interval: 1m
    input_series:
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="No-PII_failure_rate"}', values: 1x1}
      - {series: 'auditor_rate_ratio{audit="bot",rate="No-PII_failure_rate"}', values: 0.2x1}
      - {series: 'auditor_contract_threshold_ratio{audit="bot",rate="No-PII_failure_rate"}', values: 0.05x1}
      - {series: 'auditor_window_events{audit="bot",rate="No-PII_failure_rate"}', values: 8x1}
      - {series: 'auditor_window_queries{audit="bot",rate="No-PII_failure_rate"}', values: 40x1}
      - {series: 'auditor_must_pass_rows{audit="bot",state="holding"}', values: 4x1}
    alert_rule_test:
      - eval_time: 1m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: {severity: critical, kind: breach, audit: bot, rate: No-PII_failure_rate}
            exp_annotations:
              summary: "bot: No-PII_failure_rate is 20%, against a threshold of 5%"
              description: |-
                8 of 40 queries in the window.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: ""

  - name: must-pass rows page once with no rate or threshold, and through an outage
    interval: 1m
    input_series:
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="must_pass"}', values: 0 1 1 stale 0}
      - {series: 'auditor_contract_paging{job="auditor",instance="b",audit="bot",rate="must_pass"}', values: 0 1 1 stale 0}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 0 0 0 stale 0}
      - {series: 'auditor_must_pass_rows{instance="a",audit="bot",state="holding"}', values: 10 7 10 stale 10}
      - {series: 'auditor_must_pass_rows{instance="a",audit="bot",state="breached"}', values: 0 2 0 stale 0}
      - {series: 'auditor_must_pass_rows{instance="b",audit="bot",state="breached"}', values: 0 2 0 stale 0}
      - {series: 'auditor_must_pass_rows{instance="a",audit="bot",state="blind"}', values: 0 1 0 stale 0}
      - {series: 'auditor_must_pass_rows{instance="a",audit="other",state="breached"}', values: 5x4}
    alert_rule_test:
      - {eval_time: 0m, alertname: AuditorContractBreached}
      - eval_time: 1m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: &must_pass {severity: critical, kind: breach, audit: bot, rate: must_pass}
            exp_annotations:
              summary: "bot: must_pass has an open incident, with 3 of 10 rows not passing"
              description: |-
                Must-pass rows: 1 blind, 2 breached, 7 holding. `auditor status 'bot'` names those that don't pass.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: ""
      - {eval_time: 1m, alertname: AuditorBlind}
      - eval_time: 2m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: *must_pass
            exp_annotations:
              summary: "bot: must_pass has an open incident"
              description: |-
                Must-pass rows: 10 holding. `auditor status 'bot'` names those that don't pass.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: ""
      - eval_time: 3m
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: *must_pass
            exp_annotations:
              summary: "bot: must_pass has an open incident, and no current figure"
              description: |-
                No daemon reports this audit now. The incident was open when one last did.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: ""
      - {eval_time: 4m, alertname: AuditorContractBreached}

  - name: blindness pages once, with the verdicts, and needs no runbook
    interval: 1m
    input_series:
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 0x14 1 0}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="b",audit="bot"}', values: 0x14 1 0}
      - {series: 'auditor_trials_total{instance="a",audit="bot",verdict="error"}', values: 1000+75x16}
      - {series: 'auditor_trials_total{instance="b",audit="bot",verdict="error"}', values: 1000+75x16}
      - {series: 'auditor_trials_total{instance="a",audit="bot",verdict="correct"}', values: 1000+25x16}
      - {series: 'auditor_trials_total{instance="a",audit="bot",verdict="wrong"}', values: 7x16}
      - {series: 'auditor_audit_info{instance="a",audit="bot"}', values: 1x16}
    alert_rule_test:
      - {eval_time: 14m, alertname: AuditorBlind}
      - eval_time: 15m
        alertname: AuditorBlind
        exp_alerts:
          - exp_labels: {severity: critical, kind: blind, audit: bot}
            exp_annotations:
              summary: "bot is blind: auditor can't tell whether its answers are right"
              description: |-
                Verdicts in the last 15 minutes: 75% error, 25% correct.
                The target or the judge fails, the target declines nearly everything, or a cache answers for it.
                `auditor status` says which, and `auditor probe 'bot'` shows one reply.
              runbook_url: ""
      - {eval_time: 15m, alertname: AuditorContractBreached}
      - {eval_time: 16m, alertname: AuditorBlind}

  - name: both alerts outlast a daemon that is down for over a day, and never restart
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1 0x1499 1 1}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate"}', values: 1 stale _x1499 1 0}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 1 stale _x1499 1 0}
      - {series: 'auditor_audit_info{instance="a",audit="bot",runbook="https://wiki.example/bot"}', values: 1 stale}
    alert_rule_test:
      - eval_time: 1h
        alertname: AuditorContractBreached
        exp_alerts:
          - exp_labels: {severity: critical, kind: breach, audit: bot, rate: error_rate}
            exp_annotations:
              summary: "bot: error_rate has an open incident, and no current figure"
              description: |-
                No daemon reports this audit now. The incident was open when one last did.
                Look with `auditor explain 'bot'` and `auditor probe 'bot'`.
              runbook_url: https://wiki.example/bot
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[2d])
        eval_time: 1510m
        exp_samples:
          - {labels: '{alertname="AuditorContractBreached",alertstate="firing",severity="critical",kind="breach",audit="bot",rate="error_rate"}', value: 1502}
          - {labels: '{alertname="AuditorBlind",alertstate="firing",severity="critical",kind="blind",audit="bot"}', value: 1502}

  - name: they outlast a target that leaves discovery, and follow its replacement
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1 stale}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate"}', values: 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 1 stale}
      - {series: 'up{job="auditor",instance="b"}', values: _x20 0 1 1}
      - {series: 'auditor_contract_paging{job="auditor",instance="b",audit="bot",rate="error_rate"}', values: _x21 1 0}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="b",audit="bot"}', values: _x21 1 0}
    promql_expr_test:
      - {expr: "sum(count_over_time(ALERTS[1h]))", eval_time: 21m, exp_samples: [{value: 44}]}
      - {expr: ALERTS, eval_time: 22m}

  - name: an audit removed from a running daemon resolves, and a later outage leaves it so
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1 1 1 0x9}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate"}', values: 1 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 1 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="other"}', values: 0 0 0 stale}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 1m, exp_samples: [{value: 2}]}
      - {expr: ALERTS, eval_time: 2m}
      - {expr: ALERTS, eval_time: 3m}
      - {expr: "auditor:paging:held", eval_time: 10m}

  - name: a daemon that answers overrules its dead twin, by closing or by removing
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1 0x9}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate"}', values: 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 1 stale}
      - {series: 'up{job="auditor",instance="b"}', values: 1x10}
      - {series: 'auditor_contract_paging{job="auditor",instance="b",audit="bot",rate="error_rate"}', values: 1 1 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="b",audit="bot"}', values: 1 1 0x8}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 1m, exp_samples: [{value: 2}]}
      - {expr: count by (kind) (ALERTS), eval_time: 2m, exp_samples: [{labels: '{kind="breach"}', value: 1}]}
      - {expr: ALERTS, eval_time: 3m}

  - name: a daemon with other audits is no all-clear for one that is down
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1 0x19}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 1 stale}
      - {series: 'up{job="auditor",instance="b"}', values: 1x20}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="b",audit="other"}', values: 0x20}
    promql_expr_test:
      - {expr: count by (audit) (ALERTS), eval_time: 20m, exp_samples: [{labels: '{audit="bot"}', value: 1}]}

  - name: memorizing pages as itself, and outlasts the daemon
    interval: 1m
    input_series:
      - {series: 'auditor_audit_memorization_paging{job="auditor",instance="a",audit="bot",kind="memorization"}', values: 1 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 0 stale}
    alert_rule_test:
      - {eval_time: 3m, alertname: AuditorBlind}
      - {eval_time: 3m, alertname: AuditorContractBreached}
      - eval_time: 3m
        alertname: AuditorMemorizing
        exp_alerts:
          - exp_labels: {severity: critical, kind: memorization, audit: bot}
            exp_annotations:
              summary: bot has memorized its hold-out, so its rates flatter it
              description: |-
                The target does better on queries that it had been sent than on reserved ones.
                `auditor status 'bot'` has the figures.
              runbook_url: ""

  - name: a daemon that has lost the database neither keeps an incident open nor closes one
    interval: 1m
    input_series:
      - {series: 'up{job="auditor",instance="a"}', values: 1x5}
      - {series: 'auditor_database_up{job="auditor",instance="a"}', values: 1 0x4}
      - {series: 'auditor_contract_paging{job="auditor",instance="a",audit="bot",rate="error_rate"}', values: 1x5}
      - {series: 'auditor_audit_memorization_paging{job="auditor",instance="a",audit="bot",kind="memorization"}', values: 1x5}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="a",audit="bot"}', values: 0x5}
      - {series: 'up{job="auditor",instance="b"}', values: 1 1 1 0x2}
      - {series: 'auditor_database_up{job="auditor",instance="b"}', values: 1 1 1 stale}
      - {series: 'auditor_contract_paging{job="auditor",instance="b",audit="bot",rate="error_rate"}', values: 1 1 0 stale}
      - {series: 'auditor_audit_memorization_paging{job="auditor",instance="b",audit="bot",kind="memorization"}', values: 1 1 0 stale}
      - {series: 'auditor_audit_blind_paging{job="auditor",instance="b",audit="bot"}', values: 0 0 1 stale}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 0m, exp_samples: [{value: 2}]}
      - {expr: count(ALERTS), eval_time: 1m, exp_samples: [{value: 2}]}
      - {expr: count by (kind) (ALERTS), eval_time: 2m, exp_samples: [{labels: '{kind="blind"}', value: 1}]}
      - {expr: 'sum(count_over_time(ALERTS{kind="blind"}[1h]))', eval_time: 5m, exp_samples: [{value: 4}]}

  - name: an incident that becomes worse alerts once more, whatever the number of daemons
    interval: 1m
    input_series:
      - {series: 'auditor_paging_again{instance="a",audit="bot",kind="breach",rate="error_rate",repeat="1"}', values: _ 1 1}
      - {series: 'auditor_paging_again{instance="b",audit="bot",kind="breach",rate="error_rate",repeat="1"}', values: _ 1 1}
    alert_rule_test:
      - {eval_time: 0m, alertname: AuditorWorse}
      - eval_time: 1m
        alertname: AuditorWorse
        exp_alerts:
          - exp_labels: {severity: critical, kind: breach, audit: bot, rate: error_rate, repeat: "1"}
            exp_annotations:
              summary: "bot: the open incident on error_rate has become worse"
              description: "`auditor status 'bot'` has the figures."
              runbook_url: ""
