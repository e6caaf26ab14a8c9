# Pages for the daemon's incidents. Leave this file out if auditor's own `notify` pages you.
# The daemon has already decided when to page, so no alert has a `for`.
#
# A daemon that has lost the database reports what it last read, so it counts only if no other has
# the database.

groups:
  - name: auditor-paging
    rules:
      # The paging series, kept through an outage of the daemon. Blindness has no `rate`.
      # The first clause that gives a value wins:
      #   1. A daemon reports the series.
      #   2. It was 1, and no daemon answers at all.
      #   3. It was 1, its daemon is down, and no daemon that has the database reports it.
      #   4. It was 1, and has left the config or passed to another daemon. One 0 is written,
      #      so that a later outage doesn't bring it back.
      # The rule reads its own output, so the daemon's outage may be of any length. The 1d is
      # how long Prometheus itself may be away.
      - record: auditor:paging:held
        expr: |
          {__name__=~"auditor_(contract|audit_blind|audit_memorization)_paging"}
          or (
            last_over_time(auditor:paging:held[1d]) == 1
            unless on () auditor_audit_blind_paging
          )
          or (
            last_over_time(auditor:paging:held[1d]) == 1
            and on (job, instance) up{job="auditor"} == 0
            unless on (audit, rate, slice, kind) (
              {__name__=~"auditor_(contract|audit_blind|audit_memorization)_paging"}
              unless on (job, instance) auditor_database_up == 0
            )
          )
          or 0 * (last_over_time(auditor:paging:held[1d]) == 1)

      # Also for a check's rate, and for must-pass rows: rate="must_pass" has no ratio or threshold.
      # Fires when the daemon opens a breach incident, on any rate or on must-pass rows.
      - alert: AuditorContractBreached
        expr: |
          (
            max by (audit, rate, slice) (auditor:paging:held{rate!=""} and on (job, instance) auditor_database_up == 1)
            or max by (audit, rate, slice) (auditor:paging:held{rate!=""})
          ) == 1
        labels:
          severity: critical
          kind: breach
        annotations:
          summary: |-
            {{- $of := printf "{audit=%q,rate=%q,slice=%q}" $labels.audit $labels.rate $labels.slice -}}
            {{ $labels.audit }}: {{ $labels.rate }}{{ with $labels.slice }} ({{ . }}){{ end }}
            {{- $rows := printf "max by (state) (auditor_must_pass_rows{audit=%q})" $labels.audit -}}
            {{- if and (eq $labels.rate "must_pass") (query $rows) }} has an open incident
              {{- with printf "sum(%s and on (state) auditor_must_pass_rows{state!='holding'}) > 0" $rows | query }}, with {{ first . | value }} of {{ printf "sum(%s)" $rows | query | first | value }} rows not passing{{ end }}
            {{- else }}{{ with printf "max(auditor_rate_ratio%s)" $of | query }} is {{ first . | value | humanizePercentage }}
              {{- with printf "max(auditor_contract_threshold_ratio%s)" $of | query }}, against a threshold of {{ first . | value | humanizePercentage }}{{ end }}
            {{- else }} has an open incident, and no current figure{{ end }}{{ end }}
          description: |-
            {{- $of := printf "{audit=%q,rate=%q,slice=%q}" $labels.audit $labels.rate $labels.slice -}}
            {{ with printf "max(auditor_window_queries%s)" $of | query -}}
              {{ $n := first . | value -}}
              {{ range printf "max(auditor_window_events%s)" $of | query }}{{ printf "%.0f of %.0f" .Value $n }} queries in the window.{{ end }}
              {{- range printf "max(auditor_credible_lower_ratio%s)" $of | query }} The credible interval is {{ humanizePercentage .Value }}{{ end }}
              {{- range printf "max(auditor_credible_upper_ratio%s)" $of | query }} to {{ humanizePercentage .Value }}.{{ end }}
            {{- else -}}
              {{ $rows := printf "max by (state) (auditor_must_pass_rows{audit=%q}) > 0" $labels.audit | query -}}
              {{ if and (eq $labels.rate "must_pass") $rows -}}
                Must-pass rows: {{ range $i, $each := sortByLabel "state" $rows }}{{ if $i }}, {{ end }}{{ $each.Value }} {{ $each.Labels.state }}{{ end }}. `auditor status '{{ $labels.audit }}'` names those that don't pass.
              {{- else -}}
                No daemon reports this audit now. The incident was open when one last did.
              {{- end }}
            {{- end }}
            Look with `auditor explain '{{ $labels.audit }}'`
            {{- if not (printf "auditor_live_window_answers{audit=%q}" $labels.audit | query) }} and `auditor probe '{{ $labels.audit }}'`{{ end }}.
          runbook_url: &runbook |-
            {{- $info := printf "auditor_audit_info{audit=%q}" $labels.audit -}}
            {{ with printf "%s or on () last_over_time(%s[1d])" $info $info | query }}{{ first . | label "runbook" }}{{ end }}

      # Fires when the daemon opens an incident for blindness.
      - alert: AuditorBlind
        expr: |
          (
            max by (audit) (auditor:paging:held{rate="",kind=""} and on (job, instance) auditor_database_up == 1)
            or max by (audit) (auditor:paging:held{rate="",kind=""})
          ) == 1
        labels:
          severity: critical
          kind: blind
        annotations:
          summary: "{{ $labels.audit }} is blind: auditor can't tell whether its answers are right"
          description: |-
            {{- $trials := printf "clamp_min(delta(max by (verdict) (auditor_trials_total{audit=%q})[15m:]), 0)" $labels.audit -}}
            {{ with printf "sort_desc(%s / scalar(sum(%s)) > 0)" $trials $trials | query -}}
              Verdicts in the last 15 minutes: {{ range $i, $each := . }}{{ if $i }}, {{ end }}{{ humanizePercentage $each.Value }} {{ $each.Labels.verdict }}{{ end }}.
            {{- else -}}
              No trial was seen in the last 15 minutes.
            {{- end }}
            {{- if printf "auditor_live_window_answers{audit=%q}" $labels.audit | query }}
            No traffic comes in, its traces have no text, the service fails or declines nearly everything, or a check fails to run.
            `auditor status` says which.
            {{- else }}
            The target or the judge fails, the target declines nearly everything, or a cache answers for it.
            `auditor status` says which, and `auditor probe '{{ $labels.audit }}'` shows one reply.
            {{- end }}
          runbook_url: *runbook

      # The first alert goes on firing, so this one need not be held through a long outage.
      # Fires when an open incident is told again, as it has become worse.
      - alert: AuditorWorse
        expr: max by (audit, kind, rate, slice, repeat) (auditor_paging_again) == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.audit }}: the open incident on {{ or $labels.rate "blindness" }}{{ with $labels.slice }} ({{ . }}){{ end }} has become worse'
          description: "`auditor status '{{ $labels.audit }}'` has the figures."
          runbook_url: *runbook

      # Fires when the daemon opens an incident for memorization.
      - alert: AuditorMemorizing
        expr: |
          (
            max by (audit) (auditor:paging:held{kind="memorization"} and on (job, instance) auditor_database_up == 1)
            or max by (audit) (auditor:paging:held{kind="memorization"})
          ) == 1
        labels:
          severity: critical
          kind: memorization
        annotations:
          summary: "{{ $labels.audit }} has memorized its hold-out, so its rates flatter it"
          description: |-
            The target does better on queries that it had been sent than on reserved ones.
            `auditor status '{{ $labels.audit }}'` has the figures.
          runbook_url: *runbook
