"""Gives docs/reference/metrics.md, from the metrics' definitions, the rules and the dashboard."""

import json
import re
from collections.abc import Iterator

import yaml

from auditor.contracts.contract import State
from auditor.report.metric_definitions import GROUPS, Definition
from auditor.settings.address import DEFAULT_ADDRESS
from docs.generate import ROOT
from docs.generate.markdown import codes, document, listed, table

_DASHBOARD = "config/grafana/dashboards/auditor.json"
_FIRES = re.compile(r"# (Fires when .+)\n *- alert: (\w+)")

_OVERVIEW = f"""\
`auditor serve` gives these metrics at `http://{DEFAULT_ADDRESS}/metrics`. They show the same
standing as `auditor status`. A value that isn't known has no series, and no label holds a query or
an answer. A daemon that is still waiting for its database answers 503, so it counts as down.

| Label | Values |
|---|---|
| `rate` | It names a [rate](config.md#contracts). The incident on must-pass rows has `must_pass`. |
| `slice` | It is a value of a contract's `by`. Select the whole audit with `slice=""`. |
| `state` | It is {listed([f"`{state}`" for state in State], "or")}. |
| `verdict` | It is the judge's, with unsure answers under `unjudged`. |
| `unit` | It is `requests` or `tokens`. |
| `notifier` | It is a notifier's `name`, or else its type, as in `slack`, `slack-2`. |

Alert on the `_paging` series and not on a state, which can change with every run.

All but those of [one process](#one-process) come from the database, so they survive a restart, and
replicas report the same values. Combine replicas with `max`, never `sum`. For a counter, combine
first and then take `delta`, since `increase` would take a daemon that is one scrape behind for a
reset:

```text
delta(max by (audit, verdict) (auditor_trials_total)[1h:])
```

Incidents, pauses, spending and waiting notices show on the next scrape. So do the figures, unless
more than three audits are running or behind: they are then read in the background, and may lag."""

_PROCESS = (
    "On Linux, the usual `process_*` metrics give its CPU, memory, open files and start time."
)

_ALERTS = """\
Page through these rules [or a notifier](../alerts.md#prometheus-and-grafana), not both. They need
Prometheus 2.42 or later and a job called `auditor`, as in
[prometheus.yml](../../config/prometheus/prometheus.yml). After editing one, run
`promtool test rules config/prometheus/*.test.yml`."""

_ALERTS_IN_USE = """\
- An incident's alert keeps firing while the daemon is away, so remove the rules before you retire
  the last daemon. If Prometheus itself stops, its alerts expire and read as resolved.
- Any number of daemons give one alert. The rules take them to share one database. If they don't,
  keep audits' names distinct and make `AuditorInstanceDown` critical.
- An audit's `runbook` is the annotation `runbook_url`. The rules don't copy its `labels`, so route
  on `audit`.
- [alertmanager.yml](../../config/alertmanager/alertmanager.yml), for Alertmanager 0.25 or later,
  sends pages to PagerDuty or a webhook, and warnings to Slack. There, `AuditorDown` mutes the
  daemon's other alerts, and `AuditorBlind` the same audit's `AuditorOverdue`."""

_GRAFANA = f"""\
Import [auditor.json](../../{_DASHBOARD}) into Grafana. Or copy it
into `/var/lib/grafana/dashboards/auditor/`, and `config/grafana/provisioning/` into
`/etc/grafana/provisioning/`. The tests run its queries on Prometheus, but not Grafana itself."""


def page() -> str:
    source = "`auditor/report/metric_definitions.py`, and the rules and the dashboard in `config/`"
    blocks = [_OVERVIEW]
    for title, metrics in GROUPS.items():
        header = ("Metric", "Type", "Labels", "Value", "Absent when")
        blocks += [f"## {title}", table(header, map(_metric, metrics))]
    blocks += [_PROCESS, "## Alerts", _ALERTS, *_rule_files(), _ALERTS_IN_USE]
    blocks += ["## Dashboard", _GRAFANA, table(("Row", "Panel", "Shows"), _panels())]
    return document("Metrics", source, blocks)


def _metric(metric: Definition) -> tuple[str, ...]:
    return f"`{metric.exposed}`", metric.kind, codes(metric.labels), metric.meaning, metric.absent


def _rule_files() -> Iterator[str]:
    """Lay out each file's alerts. The comment above an alert says when it fires."""
    for path in sorted(ROOT.glob("config/prometheus/*.rules.yml"), reverse=True):
        text = path.read_text(encoding="utf-8")
        fires = {alert: when for when, alert in _FIRES.findall(text)}
        rules = [rule for group in yaml.safe_load(text)["groups"] for rule in group["rules"]]
        rows = [
            (f"`{name}`", rule["labels"]["severity"], fires[name], rule.get("for", ""))
            for rule in rules
            if (name := rule.get("alert"))
        ]
        yield f"[{path.name}](../../{path.relative_to(ROOT)}) has these alerts."
        yield table(("Alert", "Severity", "Meaning", "For"), rows)


def _panels() -> Iterator[tuple[str, str, str]]:
    row = ""
    for panel in json.loads((ROOT / _DASHBOARD).read_text(encoding="utf-8"))["panels"]:
        title = re.sub(r"\$\w+", r"`\g<0>`", panel["title"])
        if panel["type"] == "row":
            row = title
        else:
            yield row, title, panel["description"]
            row = ""
