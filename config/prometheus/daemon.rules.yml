# The daemon's own health. Keep this file however you page. Needs Prometheus 2.42 or later.
#
# A daemon's series vanish when it stops. `keep_firing_for` carries an alert over a restart, or
# until AuditorDown fires.
#
# A daemon that has lost the database reports what it last read, so it counts only if no other has
# the database.

groups:
  - name: auditor-daemon
    rules:
      # `absent` also holds when the target has left service discovery, where `up == 0` doesn't.
      # Fires when no daemon answers, or the job has no target.
      - alert: AuditorDown
        expr: absent(up{job="auditor"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No auditor daemon answers, so nothing is being audited
          description: |-
            {{ with query "up{job='auditor'}" -}}
              Prometheus can't scrape{{ range sortByLabel "instance" . }} {{ .Labels.instance }}{{ end }}.
            {{- else -}}
              Prometheus has no target in the job `auditor`.
            {{- end }}
            Look at `systemctl status auditor` and its log. Exit code 2 means a bad config.

      # Fires when an audit has ended no scheduled run for three periods.
      - alert: AuditorOverdue
        expr: |
          (
            max by (audit) (auditor_audit_overdue and on (job, instance) auditor_database_up == 1)
            or max by (audit) (auditor_audit_overdue)
          ) == 1
        for: 5m    # After an outage, an audit is overdue until its first run ends.
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.audit }} has ended no run for three periods of its schedule"
          description: |-
            {{ with printf "time() - max(auditor_last_run_timestamp_seconds{audit=%q})" $labels.audit | query -}}
              The last run ended {{ first . | value | humanizeDuration }} ago.
            {{- else -}}
              No run is known to have ended.
            {{- end }}
            Look in the daemon's log for a slow target or a database that can't be written.
          runbook_url: |-
            {{- $info := printf "auditor_audit_info{audit=%q}" $labels.audit -}}
            {{ with printf "%s or on () last_over_time(%s[1d])" $info $info | query }}{{ first . | label "runbook" }}{{ end }}

      # Fires when a notice has waited over 5 minutes.
      - alert: AuditorNoticesUndelivered
        expr: |
          (
            max by (notifier) (auditor_oldest_pending_notice_age_seconds and on (job, instance) auditor_database_up == 1)
            or max by (notifier) (auditor_oldest_pending_notice_age_seconds)
          ) > 300
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: "A notice has waited {{ humanizeDuration $value }} for the notifier {{ $labels.notifier }}"
          description: |-
            Someone may have missed a page. `auditor status` shows the open incidents, and the daemon's log says why delivery fails.

      # Fires when one daemon is down while another answers.
      - alert: AuditorInstanceDown
        expr: up{job="auditor"} == 0 and on () up{job="auditor"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The auditor daemon at {{ $labels.instance }} doesn't answer"
          description: Another daemon does. It runs the same audits if it has the same config and database.

      # Fires when the config or a hold-out on disk can't be used.
      - alert: AuditorReloadFailed
        expr: count(auditor_config_last_reload_successful == 0)
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: auditor can't use the config or a hold-out on disk
          description: |-
            It runs on the last good ones, but would not start again. `auditor check` says what is wrong.
            {{- range query "auditor_config_last_reload_successful == 0" | sortByLabel "instance" }}
            Daemon: {{ .Labels.instance }}
            {{- end }}

      # Fires when a daemon can't read or write the database.
      - alert: AuditorDatabaseDown
        expr: count(auditor_database_up == 0)
        for: 2m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: auditor can't read or write its database
          description: |-
            No incident can open or close, and the metrics show the last standing read. Check the disk's free space and the daemon's log.
            {{- range query "auditor_database_up == 0" | sortByLabel "instance" }}
            Daemon: {{ .Labels.instance }}
            {{- end }}

      # Fires when a daemon can't hand out batches.
      - alert: AuditorBrokerDown
        expr: count(auditor_broker_up == 0)
        for: 5m
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: auditor can't hand out batches through its broker
          description: |-
            The daemons ask the queries themselves, so runs may be slower. Check Redis and the daemon's log.
            {{- range query "auditor_broker_up == 0" | sortByLabel "instance" }}
            Daemon: {{ .Labels.instance }}
            {{- end }}

      # The first clause counts faults from before a new process's first scrape, which `increase` misses.
      # Fires when auditor has logged a fault of its own in the last 15 minutes.
      - alert: AuditorInternalErrors
        expr: |
          sum(
            (auditor_internal_errors_total and on (job, instance) time() - process_start_time_seconds{job="auditor"} < 900)
            or increase(auditor_internal_errors_total[15m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: 'Faults in auditor itself in the last 15 minutes: {{ printf "%.0f" $value }}'
          description: The daemon carries on. Its log has each one as an `internal_error` event.
