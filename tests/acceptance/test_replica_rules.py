"""The dashboard under replicas. The alerts' own tests of this are beside the rules."""

import json
import re

from tests.acceptance.monitoring import check, dashboard_queries

# They describe processes, so a second daemon should show.
PER_PROCESS = re.compile(r"up\{|process_|notice_failures|internal_errors")
MINUTES = 21
ALWAYS = range(MINUTES)
# For each daemon, the minute of the database that it reports at each minute, or None while away.
FLEETS = {
    "both answer": [ALWAYS, ALWAYS],
    "each restarts": [[None if m in away else m for m in ALWAYS] for away in ({5, 6}, {19, 20})],
    "both are replaced": [
        [m if start <= m < end else None for m in ALWAYS]
        for start, end in [(0, 11), (0, 13), (12, MINUTES), (14, MINUTES)]
    ],
    "one restarts while the other lags": [
        [None if m == 13 else m for m in ALWAYS],
        [max(m - 2, 0) for m in ALWAYS],
    ],
    "one has lost the database": [ALWAYS, [0] * MINUTES],
}


def history(name):
    """Its series by their labels. A run ends every four minutes, after a long past."""
    runs = [1000 + minute // 4 for minute in ALWAYS]
    if name.endswith("_bucket"):  # The target slows down, so the span matters to a quantile.
        fast = [min(100 * run, 100_200 + 10 * (run - 1002)) for run in runs]
        every = [100 * run for run in runs]
        return {',le="1"': fast, ',le="10"': every, ',le="+Inf"': every}
    if name.endswith("_state"):
        return {',state="holding"': [0] * MINUTES, ',state="breached"': [1] * MINUTES}
    return {"": [1] * MINUTES if name.endswith(("_up", "_successful")) else runs}


def series(name, instance, minutes, prefix=""):
    labels = f'instance="{instance}",audit="bot",rate="falsification_rate",notifier="slack"'
    for more, values in history(name).items():
        written = " ".join("stale" if m is None else str(values[m]) for m in minutes)
        yield {"series": f"{prefix}{name}{{{labels}{more}}}", "values": written}


def same_as_for_one(query):
    single = query.replace("auditor_", "single_auditor_")
    expression = f"count((({query}) != 0) == ({single}))"
    return {"expr": expression, "eval_time": f"{MINUTES - 1}m", "exp_samples": [{"value": 1}]}


def test_the_dashboard_gives_for_replicas_what_it_gives_for_one_daemon(tmp_path):
    queries = {
        re.sub(r'rate=~?"\w+"', 'rate="falsification_rate"', query)
        for _, query in dashboard_queries("bot")
        if not PER_PROCESS.search(query)
    }
    names = {name for query in queries for name in re.findall(r"auditor_\w+", query)}
    tests = []
    for title, fleet in FLEETS.items():
        inputs = [each for name in names for each in series(name, "only", ALWAYS, "single_")]
        for instance, minutes in enumerate(fleet):
            inputs += [each for name in names for each in series(name, instance, minutes)]
        test = {"name": title, "interval": "1m", "input_series": inputs}
        tests.append(test | {"promql_expr_test": [*map(same_as_for_one, sorted(queries))]})
    (tmp_path / "test.yml").write_text(json.dumps({"tests": tests}))
    check("promtool", "test", "rules", tmp_path / "test.yml")
