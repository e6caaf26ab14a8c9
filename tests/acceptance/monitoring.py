"""Real Prometheus and Alertmanager on 127.0.0.1, run on the files in config/.

Only addresses, paths and intervals are rewritten.
"""

import json
import re
import shutil
import subprocess
from urllib.parse import urlencode

import yaml
from aiohttp import web

from tests.daemons import fetch
from tests.support import ROOT, require, wait_until

CONFIG = ROOT / "config"
SECRET = "not-a-real-secret"
_INTERVAL = "500ms"


def program(*names):
    """The path of the first one that is installed."""
    return require(next(filter(None, map(shutil.which, names)), None), names[0])


def check(name, *arguments, stdin=""):
    """Runs a checker, which must pass, and gives all that it printed."""
    command = [program(name), *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def dashboard():
    return json.loads((CONFIG / "grafana/dashboards/auditor.json").read_text())


def dashboard_queries(audit, check="tone_failure_rate"):
    """Each query with its panel's title, and with the variables filled in."""
    board = dashboard()
    (span,) = (each for each in board["templating"]["list"] if each["name"] == "span")
    values = {"audit": audit, "check": check, "span": span["current"]["value"]}
    return [
        (panel["title"], re.sub(r"\$(\w+)", lambda name: values[name[1]], target["expr"]))
        for panel in board["panels"]
        for target in panel.get("targets", [])
    ]


class Receiver:
    """Stands in for each service that the shipped Alertmanager config sends to."""

    def __init__(self, serve):
        self._server = serve(lambda _: web.Response(text="ok"))
        self.url = f"http://127.0.0.1:{self._server.port}"

    def seen(self, path):
        return [each for each in self._server.seen if each.request.path == path]

    def alerts(self, name):
        """Those of this name that the webhook got, in order."""
        alerts = [alert for each in self.seen("/webhook") for alert in each.body["alerts"]]
        return [alert for alert in alerts if alert["labels"]["alertname"] == name]

    def statuses(self, name):
        return [alert["status"] for alert in self.alerts(name)]


class _Program:
    """The project ends the process when the test does."""

    def __init__(self, project, command, config):
        name = type(self).__name__.lower()
        path, log = project.folder / f"{name}.yml", project.folder / f"{name}.log"
        path.write_text(yaml.safe_dump(config))
        command = [*command, f"--config.file={path}", "--web.listen-address=127.0.0.1:0"]
        with log.open("w") as file:
            process = subprocess.Popen(command, cwd=project.folder, stdout=file, stderr=file)
        project.processes.append(process)

        def listening():
            text = log.read_text()
            assert process.poll() is None, text
            return re.search(r'msg="Listening on".* address=(127\.0\.0\.1:[1-9]\d*)\s', text)

        self.address = wait_until(listening, 60)[1]
        self.url = f"http://{self.address}"
        wait_until(lambda: fetch(f"{self.url}/-/ready")[0] == 200, 60)

    def get(self, path, **parameters):
        status, text = fetch(f"{self.url}{path}?{urlencode(parameters)}")
        assert status == 200, text
        return json.loads(text)


class Alertmanager(_Program):
    def __init__(self, project, receiver):
        def secret_file(name, text):
            (project.folder / name).write_text(text)
            return str(project.folder / name)

        config = yaml.safe_load((CONFIG / "alertmanager/alertmanager.yml").read_text())
        config["route"] |= {"group_wait": _INTERVAL, "group_interval": _INTERVAL}
        for each in config["receivers"]:
            known = {"name", "pagerduty_configs", "slack_configs", "webhook_configs"}
            assert set(each) <= known, "point the new kind of receiver at 127.0.0.1 here"
            for pagerduty in each.get("pagerduty_configs", []):
                pagerduty["url"] = f"{receiver.url}/pagerduty"
                pagerduty["routing_key_file"] = secret_file("routing-key", SECRET)
            for slack in each.get("slack_configs", []):
                slack["api_url_file"] = secret_file("slack-url", f"{receiver.url}/slack")
            for webhook in each.get("webhook_configs", []):
                webhook["url"] = f"{receiver.url}/webhook"
                authorization = webhook["http_config"]["authorization"]
                authorization["credentials_file"] = secret_file("token", SECRET)
        command = [
            program("prometheus-alertmanager", "alertmanager"),
            "--cluster.listen-address=",
            f"--storage.path={project.folder / 'alertmanager'}",
        ]
        super().__init__(project, command, config)

    def states(self):
        """`active` or `suppressed` for each firing alert, by its name and audit."""
        return {
            (alert["labels"]["alertname"], alert["labels"].get("audit")): alert["status"]["state"]
            for alert in self.get("/api/v2/alerts")
        }


class Prometheus(_Program):
    def __init__(self, project, daemon, alertmanager):
        folder = CONFIG / "prometheus"
        config = yaml.safe_load((folder / "prometheus.yml").read_text())
        config["global"] |= {"scrape_interval": "1s", "evaluation_interval": _INTERVAL}
        config["rule_files"] = [str(folder / name) for name in config["rule_files"]]
        (job,), (alerting,) = config["scrape_configs"], config["alerting"]["alertmanagers"]
        job["static_configs"] = [{"targets": [daemon.address]}]
        alerting["static_configs"] = [{"targets": [alertmanager.address]}]
        command = [program("prometheus"), f"--storage.tsdb.path={project.folder / 'prometheus'}"]
        super().__init__(project, command, config)

    def values(self, query):
        result = self.get("/api/v1/query", query=query)["data"]["result"]
        return [float(series["value"][1]) for series in result]

    def rules(self):
        groups = self.get("/api/v1/rules")["data"]["groups"]
        return [rule for group in groups for rule in group["rules"]]
