"""What can be checked of the Dockerfile and the Compose file with no container engine."""

import json
import re
import shutil
import subprocess
import sys

import click
import pytest
import yaml

from auditor.cli import main
from tests.acceptance.monitoring import CONFIG, check
from tests.daemons import Daemon, Worker
from tests.support import ROOT, needs_model, wait_until

TEXT = (CONFIG / "compose.yaml").read_text()
SERVICES = yaml.safe_load(TEXT)["services"]
DOCKERFILE = (CONFIG / "Dockerfile").read_text().replace("\\\n", "")
HEALTH, COMMAND = map(json.loads, re.findall(r"CMD (\[.*\])", DOCKERFILE))


def mounts(service):
    """By its place in the container, each path of ours, with the variables at their defaults."""
    volumes = (re.sub(r"\$\{\w+:-(.*?)\}", r"\1", each) for each in service.get("volumes", []))
    pairs = (each.split(":") for each in volumes if each.startswith("."))
    return {inside: CONFIG / outside for outside, inside, _ in pairs}


def test_each_service_is_confined_and_has_its_files():
    for name, service in SERVICES.items():
        user = service.get("user") or ("build" in service and re.search("USER (.*)", DOCKERFILE)[1])
        assert user and not user.startswith(("root", "0")), name
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", [])), name
        assert "test" in service.get("healthcheck", {}) or name.startswith("daemon"), name
        assert all(path.exists() for path in mounts(service).values()), name
        if "build" in service:
            assert int(service["stop_grace_period"].removesuffix("s")) > 28


def test_no_secret_has_a_default_and_the_example_lists_them_all():
    assert set(re.findall(r"\$\{\w+(?:PASSWORD|TOKEN)(:-}|..)", TEXT)) == {":?", ":-}"}
    needed = re.findall(r"\$\{(\w+):\?", TEXT) + re.findall(r"\{environment: (\w+)", TEXT)
    example = re.findall(r"(?m)^\w+=.*", (CONFIG / "stack/example.env").read_text())
    assert set(example) == {f"{name}=" for name in needed}
    files = re.findall(r"_file: (\S+)", (CONFIG / "alertmanager/alertmanager.yml").read_text())
    assert {each["target"] for each in SERVICES["alertmanager"]["secrets"]} == set(files)


def test_the_image_gets_the_whole_package_and_nothing_else():
    first, *rest = re.findall(r"(?m)^[^#\n].*", (ROOT / ".dockerignore").read_text())
    assert first == "*" and all(line.startswith("!") for line in rest)
    sent = {path for line in rest for path in ROOT.glob(line[1:])}
    sources = [word for line in re.findall(r"COPY (\w.*) \S+", DOCKERFILE) for word in line.split()]
    copied = {path for word in sources for path in [ROOT / word, *(ROOT / word).rglob("*")]}
    assert sent == {path for path in copied if path.is_file() and "__pycache__" not in path.parts}
    # A pattern for data would also let in what a user saves there.
    assert all(line.endswith((".py", ".html", ".css", ".js")) for line in rest if "*" in line)


@pytest.mark.parametrize("words", [COMMAND, SERVICES["worker"]["command"]])
def test_the_commands_parse(words):
    name, *arguments = words
    command = main.get_command(click.Context(main), name)
    assert command.make_context(name, arguments).params["log_format"] == "json"


def test_prometheus_scrapes_each_daemon_and_loads_every_rule():
    path = CONFIG / "prometheus/prometheus.compose.yml"
    assert f"--config.file=/etc/prometheus/{path.name}" in SERVICES["prometheus"]["command"]
    assert mounts(SERVICES["prometheus"])["/etc/prometheus"] == path.parent
    check("promtool", "check", "config", "--lint-fatal", path)
    config, port = yaml.safe_load(path.read_text()), re.search(r"EXPOSE (\d+)", DOCKERFILE)[1]
    daemons = [f"{name}:{port}" for name in SERVICES if name.startswith("daemon")]
    assert config["scrape_configs"][0]["static_configs"] == [{"targets": daemons}]
    assert set(config["rule_files"]) == {each.name for each in path.parent.glob("*.rules.yml")}


@pytest.mark.slow
@pytest.mark.waits
@pytest.mark.parametrize("engine", ["postgres"], indirect=True)
@needs_model
def test_the_stacks_config_runs_and_its_health_checks_pass(project, serve, redis, monkeypatch):
    shutil.copytree(mounts(SERVICES["worker"])["/etc/auditor"], project.folder, dirs_exist_ok=True)
    ours = {
        "DATABASE_URL": project.database.whole,
        "BROKER_URL": redis.url,
        "PAGES_TOKEN": "sesame",
    }
    assert set(ours) <= set(SERVICES["worker"]["environment"])
    for name, value in (ours | {"BOT_URL": serve(lambda _: {"answer": "42"}).url}).items():
        monkeypatch.setenv(name, value)
    Worker(project)
    daemon = Daemon(project)
    wait_until(lambda: daemon.metric("trials_total", verdict="correct"))
    assert daemon.get("/")[0] == 401

    def passes(test):
        assert test[-3:-1] == ["python", "-c"]
        code = test[-1].replace("127.0.0.1:19687", daemon.address)
        return subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0

    assert passes(HEALTH) and passes(SERVICES["worker"]["healthcheck"]["test"])
