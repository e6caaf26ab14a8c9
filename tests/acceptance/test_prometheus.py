"""The files in config/, on real programs."""

import json
import math
import re
import time
from collections import defaultdict

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from auditor.report import metric_definitions
from auditor.settings.address import DEFAULT_ADDRESS
from tests.acceptance.monitoring import (
    CONFIG,
    SECRET,
    Alertmanager,
    Prometheus,
    Receiver,
    check,
    dashboard,
    dashboard_queries,
    program,
)
from tests.daemons import Daemon
from tests.ingest import traffic
from tests.support import ROOT, numbered, right, wait_until, wrong_below

BREACH = "AuditorContractBreached"
RUNBOOK = "https://wiki.example/bot"
METRICS = {each.exposed for each in metric_definitions.METRICS.values()}


def wrong_in_100(wrong):
    return lambda seen: wrong_below(wrong)(seen) | {"cached": seen.number % 2 == 0}


def configure(project, target, notify, schedule="every 1s", rows=None, **settings):
    """Every rate has a contract. At 60 wrong in 100, only the first is breached."""
    project.configure(
        {"url": target.url, "cache_hit": "cached"},
        rows or numbered(100),
        top={"notify": notify},
        schedule=schedule,
        labels={"team": 'the "support" team\\'},
        runbook=RUNBOOK,
        **settings,
        contracts={
            "falsification_rate": {"max": 0.2},
            "correct_rate": {"min": 0.05},
            "i_dont_know_rate": {"max": 0.5},
            "cache_hit_rate": {"min": 0.05},
            "error_rate": {"max": 0.5},
        },
    )


@pytest.fixture
def receiver(serve):
    return Receiver(serve)


@pytest.fixture
def alertmanager(receiver, project):
    return Alertmanager(project, receiver)


@pytest.mark.waits
def test_the_rules_page_through_an_outage_and_the_dashboard_has_data(
    project, serve, receiver, alertmanager
):
    target = serve(wrong_in_100(0))
    # This notifier sends nothing. It gives the dashboard's panels of notices their series.
    idle = {"type": "webhook", "url": f"{receiver.url}/idle", "match": {"kind": "blind"}}
    configure(project, target, [idle])
    daemon = Daemon(project)
    prometheus = Prometheus(project, daemon, alertmanager)
    wait_until(lambda: prometheus.values('auditor_audit_state{state="holding"}') == [1], 60)
    assert not receiver.alerts(BREACH)

    target.reply = wrong_in_100(60)
    (fired,) = wait_until(lambda: receiver.alerts(BREACH), 60)
    assert fired["labels"] == {
        "alertname": BREACH,
        "audit": "bot",
        "rate": "falsification_rate",
        "kind": "breach",
        "severity": "critical",
    }
    assert fired["annotations"]["runbook_url"] == RUNBOOK
    assert receiver.seen("/webhook")[0].request.headers["Authorization"] == f"Bearer {SECRET}"

    def rule():
        return next(each for each in prometheus.rules() if each["name"] == BREACH)

    def rule_says(pattern):
        (alert,) = rule()["alerts"]
        return re.fullmatch(pattern, alert["annotations"]["summary"])

    assert "auditor probe 'bot'" in fired["annotations"]["description"]
    wait_until(lambda: rule_says(r"bot: falsification_rate is [\d.]+%, against a threshold of 20%"))

    for title, query in dashboard_queries("bot"):
        if re.search("reserve|memorization|must_pass|_failure_rate|_live_|complaint", query):
            continue  # This audit has none of these. Other tests give them data.
        try:
            wait_until(lambda query=query: any(map(math.isfinite, prometheus.values(query))))
        except AssertionError as error:
            pytest.fail(f"{title}: {query}: {error}")
    assert prometheus.get("/api/v1/label/audit/values", **{"match[]": "auditor_audit_info"}) == {
        "status": "success",
        "data": ["bot"],
    }

    daemon.stop()
    stopped_at = time.time()
    wait_until(lambda: rule_says(r".* no current figure"))
    wait_until(lambda: prometheus.values(f'timestamp(ALERTS{{kind="breach"}}) > {stopped_at + 2}'))
    assert receiver.statuses(BREACH) == ["firing"]

    target.reply = wrong_in_100(0)
    Daemon(project, listen=daemon.address)
    wait_until(lambda: "resolved" in receiver.statuses(BREACH), 60)
    assert project.standing("status")["contracts"][0]["paging"] is False
    assert receiver.statuses(BREACH) == ["firing", "resolved"]
    assert {each["health"] for each in prometheus.rules()} == {"ok"}

    def pagerduty_events():
        events = [each.body for each in receiver.seen("/pagerduty")]
        return [each for each in events if "falsification_rate" in each["payload"]["summary"]]

    wait_until(lambda: len(pagerduty_events()) >= 2)
    trigger, resolve = pagerduty_events()
    assert (trigger["event_action"], resolve["event_action"]) == ("trigger", "resolve")
    assert (trigger["routing_key"], trigger["dedup_key"]) == (SECRET, resolve["dedup_key"])


@pytest.mark.slow
@pytest.mark.waits
def test_a_check_and_a_must_pass_row_page_and_show_on_the_dashboard(
    project, serve, receiver, alertmanager
):
    rate, target = "No-gifts_failure_rate", serve(right)
    project.configure(
        {"url": target.url},
        [row | {"must_pass": row["id"] in ("q0", "q1")} for row in numbered(100)],
        schedule="every 1s",
        checks={"No-gifts": {"type": "text", "not_contains": "free gift"}},
        contracts={rate: {"max": 0.2}},
    )
    prometheus = Prometheus(project, Daemon(project), alertmanager)
    wait_until(lambda: prometheus.values('auditor_audit_state{state="holding"}') == [1], 60)

    def paged(status):
        return {a["labels"]["rate"] for a in receiver.alerts(BREACH) if a["status"] == status}

    target.reply = lambda seen: {"answer": "Take a free gift."} if seen.number else right(seen)
    wait_until(lambda: paged("firing") == {rate, "must_pass"}, 60)

    def summaries():
        (rule,) = (each for each in prometheus.rules() if each["name"] == BREACH)
        return {alert["annotations"]["summary"] for alert in rule["alerts"]}

    expected = {
        f"bot: {rate} is 100%, against a threshold of 20%",
        "bot: must_pass has an open incident, with 1 of 2 rows not passing",
    }
    wait_until(lambda: summaries() == expected, 60)

    (variable,) = (each for each in dashboard()["templating"]["list"] if each["name"] == "check")
    selector = re.fullmatch(r"label_values\((.+), rate\)", variable["query"])[1]
    match = {"match[]": selector.replace("$audit", "bot")}
    assert prometheus.get("/api/v1/label/rate/values", **match)["data"] == [rate]
    shown = defaultdict(list)
    for title, query in dashboard_queries("bot", rate):
        shown[title] += prometheus.values(query)
    assert shown["$check"][2:] == [1, 0.2]
    assert sorted(shown["Must-pass rows"]) == [0, 0, 1, 1]
    assert shown["Open breaches"] == [2]

    target.reply = right
    wait_until(lambda: paged("resolved") == {rate, "must_pass"}, 60)


@pytest.mark.slow
@pytest.mark.waits
def test_complaints_page_and_live_traffic_shows_on_the_dashboard(project, receiver, alertmanager):
    traffic.configure(project, schedule="every 1s", contracts={"complaint_rate": {"max": 0.02}})
    prometheus = Prometheus(project, daemon := Daemon(project), alertmanager)
    sent = traffic.answers(100)
    thumbs = [{"id": each["id"], "thumbs": "down"} for each in sent[:50]]
    for route, records in (("feedback", thumbs), ("answers", sent)):
        assert traffic.post(f"{daemon.url}/api/v1/audits/bot/{route}", records)[0] == 200
    (fired,) = wait_until(lambda: receiver.alerts(BREACH), 60)
    assert (
        fired["annotations"]["summary"] == "bot: complaint_rate is 50%, against a threshold of 2%"
    )
    assert fired["annotations"]["description"].endswith("Look with `auditor explain 'bot'`.")
    shown = defaultdict(list)
    for title, query in dashboard_queries("bot"):
        if re.search("_live_|complaint", query):
            shown[title] += wait_until(lambda query=query: prometheus.values(query))
    assert (len(shown), shown["complaint_rate"][2:]) == (5, [0.5, 0.02])
    assert shown["Live answers in the window"] == [100]


@pytest.mark.waits
def test_the_notifier_pages_through_alertmanager_alone(project, serve, receiver, alertmanager):
    target = serve(wrong_in_100(0))
    configure(project, target, [{"type": "alertmanager", "url": alertmanager.url}])
    daemon = Daemon(project)
    daemon.wait_for_runs(1)
    assert (BREACH, "bot") not in alertmanager.states()

    target.reply = wrong_in_100(60)
    (fired,) = wait_until(lambda: receiver.alerts(BREACH), 60)
    assert (fired["labels"]["audit"], fired["labels"]["rate"]) == ("bot", "falsification_rate")
    assert fired["annotations"]["runbook_url"] == RUNBOOK

    target.reply = wrong_in_100(0)
    wait_until(lambda: "resolved" in receiver.statuses(BREACH), 60)
    assert receiver.statuses(BREACH) == ["firing", "resolved"]
    assert receiver.alerts(BREACH)[1]["fingerprint"] == fired["fingerprint"]

    result = project.run("notify", "--test")
    assert result.exit_code == 0, result.output
    assert wait_until(lambda: receiver.statuses("AuditorTest")) == ["firing"]


def test_alertmanager_sends_warnings_to_chat_and_inhibits_only_symptoms(receiver, alertmanager):
    def add(name, *labels):
        check("amtool", f"--alertmanager.url={alertmanager.url}", "alert", "add", name, *labels)

    def suppressed():
        return {alert for alert, state in alertmanager.states().items() if state == "suppressed"}

    add("AuditorReloadFailed", "severity=warning", "--annotation=summary=Unusable")
    (message,) = wait_until(lambda: receiver.seen("/slack"))
    assert "Unusable" in message.body["attachments"][0]["text"]
    assert not receiver.seen("/webhook")

    add("AuditorMemorizing", "audit=bot", "severity=warning")
    assert wait_until(lambda: receiver.statuses("AuditorMemorizing")) == ["firing"]

    add("AuditorBrokerDown", "severity=warning")
    for name in (BREACH, "AuditorBlind", "AuditorOverdue"):
        add(name, "audit=bot")
    add("AuditorOverdue", "audit=other")
    symptoms = {("AuditorOverdue", "bot")}
    wait_until(lambda: suppressed() == symptoms)

    add("AuditorDown")
    symptoms |= {("AuditorOverdue", "other"), ("AuditorReloadFailed", None)}
    symptoms |= {("AuditorBrokerDown", None)}
    wait_until(lambda: suppressed() == symptoms)


def test_promtool_finds_nothing_wrong_in_a_scrape(project, serve, receiver):
    program("promtool")
    notify = [{"type": kind, "url": receiver.url} for kind in ("webhook", "slack")]
    rows = [row | {"must_pass": row["id"] == "q100"} for row in numbered(101)]
    target = serve(wrong_in_100(0))
    configure(project, target, notify, "0 0 29 2 *", rows, daily_cap={"requests": 500})
    config = json.loads(project.config.read_text())
    config["audits"]["bot"]["holdout"] = {"path": "holdout.csv", "reserve": 0.2}
    project.config.write_text(json.dumps(config))
    daemon = Daemon(project)
    assert daemon.metric("window_queries", rate="falsification_rate") == 0
    assert check("promtool", "check", "metrics", stdin=daemon.get("/metrics")[1]) == ""

    project.standing()
    project.run("memorization", "bot")
    sheet = project.folder / "review.csv"
    project.run("review", "bot", "--out", str(sheet))
    sheet.write_text(re.sub(r",,(correct|wrong),", r",\1,\1,", sheet.read_text()))
    project.run("review", "bot", "--read", str(sheet))
    wait_until(lambda: daemon.metric("window_queries", rate="falsification_rate") == 100)
    scrape = daemon.get("/metrics")[1]
    absent = {"auditor_broker_up", "auditor_paging_again"}
    absent |= {each for each in METRICS if each.startswith("auditor_live_")}
    assert set(re.findall(r"# TYPE (auditor_\w+)", scrape)) == METRICS - absent
    assert check("promtool", "check", "metrics", stdin=scrape) == ""
    for family in text_string_to_metric_families(scrape):
        if defined := metric_definitions.METRICS.get(family.name.removeprefix("auditor_")):
            seen = {re.sub("^label_.*", "label_NAME", n) for s in family.samples for n in s.labels}
            sometimes = {"slice", "label_NAME"}
            assert set(defined.labels) - sometimes <= seen - {"le"} <= set(defined.labels), defined


def test_promtool_accepts_the_config_which_scrapes_the_default_address():
    path = CONFIG / "prometheus/prometheus.yml"
    check("promtool", "check", "config", "--lint-fatal", path)
    (job,) = yaml.safe_load(path.read_text())["scrape_configs"]
    assert job["static_configs"] == [{"targets": [str(DEFAULT_ADDRESS)]}]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["paging", "daemon"])
def test_the_rules_pass_their_unit_tests(name):
    check("promtool", "test", "rules", CONFIG / f"prometheus/{name}.test.yml")


def test_amtool_accepts_the_config():
    check("amtool", "check-config", CONFIG / "alertmanager/alertmanager.yml")


def test_the_dashboard_styles_only_series_that_it_draws():
    for panel in dashboard()["panels"]:
        legends = {target["legendFormat"] for target in panel.get("targets", [])}
        if "threshold" in legends:
            styled = {each["matcher"]["options"] for each in panel["fieldConfig"]["overrides"]}
            assert styled == legends == {"upper", "lower", "rate", "threshold"}


def test_the_rules_use_real_metrics_and_the_reference_lists_them_all():
    rules = "".join(path.read_text() for path in CONFIG.glob("prometheus/*.rules.yml"))
    panels = " ".join(query for _, query in dashboard_queries("bot")).replace("_bucket", "")
    assert set(re.findall(r"auditor_\w+", rules + panels)) <= METRICS
    page = (ROOT / "docs/reference/metrics.md").read_text()
    assert set(re.findall(r"`(auditor_\w+)`", page)) == METRICS
    assert set(re.findall(r"alert: (\w+)", rules)) == set(re.findall(r"`(Auditor\w+)`", page))
