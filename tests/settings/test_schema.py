"""The schema and the loader are given the same configs, and must agree."""

import json
import re
from copy import deepcopy

import pytest
import yaml
from jsonschema import Draft7Validator
from pydantic import TypeAdapter

from auditor.errors import InputError
from auditor.settings.audits import AuditSettings
from auditor.settings.config import load_config
from auditor.settings.schema import DEFAULT, config_schema
from auditor.settings.section import Section
from tests.support import ROOT

SHIPPED = [
    ROOT / "config" / "auditor.example.yaml",
    ROOT / "auditor" / "demo" / "auditor.yaml",
    *sorted((ROOT / "config" / "recipes").glob("*.yaml")),
]
URL = "http://127.0.0.1:1/ask"
BASE = {"audits": {"bot": {"holdout": "h.csv", "target": {"type": "http", "url": URL}}}}
CHAT = f"type: openai, url: '{URL}', model: m"

GOOD = f"""
holdout = {{path: h.json, records: 'data[*]', fields: {{query: q, id: null}}}}
judge = exact
judge = {{decline_phrases: [Nope]}}
judge = {{type: number, tolerance: 1%}}
judge = {{type: number, tolerance: 0.5}}
judge = {{type: choice, column: options, numbered_from: 0}}
judge = {{type: choice, choices: [1, true, b]}}
judge = {{type: llm, endpoint: {{{CHAT}}}}}
judge = ${{JUDGE}}
contracts = null
contracts.error_rate = {{max: 5%, min: null, prior: [0.5, 0.5], false_page_every: 1y}}
contracts.error_rate = [{{max: 0.1}}, {{max: '0.2', by: topic}}]
contracts.error_rate = {{min: '${{SHARE}}', min_queries: '${{COUNT}}'}}
window = 1h30m
window = ${{COUNT}}d
schedule = 0 9 * * 1-5
schedule = '@daily'
max_errors = 0
labels = {{tier: 1}}
daily_cap = null
daily_cap = {{tokens: 10}}
target.type = ${{KIND}}
target.method = put
target.rate_limit = 10/30s
target.max_reply_size = 512kib
target.concurrency = '4'
target.cache_hit = cached
target.cache_hit = null
target.error = {{header: X-Error, in: [a, 1, null], not: [], missing: '${{FLAG}}'}}
target.stream = sse
target.stream = {{format: ndjson, done: done, only: [a, b], replace: {{path: x, in: [y]}}}}
target = {{{CHAT}, stream: true}}
target = {{type: command, command: ./bot --quiet}}
target = {{type: command, command: [./bot, 3]}}
target = {{type: python, function: 'bot:ask'}}
target = {{type: recorded, answer: said}}
/listen = '[::1]:80'
/pages = false
/pages = {{token: '${{TOKEN}}'}}
/notify = [{{type: pagerduty, routing_key: k, match: {{kind: breach, audit: [bot]}}}}]
"""
BAD = f"""
holdot = h.csv
holdout = 3
holdout = {{path: h.csv, fields: {{question: q}}}}
judge = fuzzy
judge = llm
judge = {{type: llm}}
judge = {{tolerance: 1}}
judge = {{type: number, tolerance: close}}
judge = {{type: choice, choices: a}}
contracts.wrong_rate = {{max: 0.05}}
contracts.error_rate = 0.05
contracts.error_rate = {{}}
contracts.error_rate = []
contracts.error_rate = {{max: 5}}
contracts.error_rate = {{max: 0}}
contracts.error_rate = {{max: 150%}}
contracts.error_rate = {{max: true}}
contracts.error_rate = {{max: 0.1, min: 0.01}}
contracts.error_rate = {{max: 0.1, prior: [1]}}
contracts.error_rate = {{max: 0.1, prior: [0, 1]}}
window = 30
window = 30 days
window = null
schedule = 5m
sample = 0
sample = 1.5
sample = many
max_errors = 1
runbook = wiki
daily_cap = {{}}
target = {{url: '{URL}'}}
target = {{type: http}}
target = {{type: openai, url: '{URL}'}}
target = {{{CHAT}, answer: text}}
target = {{type: python, function: bot.py}}
target.type = grpc
target.model = m
target.method = DELETE
target.retries = 11
target.rate_limit = 5
target.max_reply_size = 8M
target.headers = {{'Bad Name': x}}
target.headers = [a]
target.cache_hit = true
target.cache_hit = {{in: [HIT]}}
target.cache_hit = {{path: a, among: [HIT]}}
target.stream = true
target.stream = json
/audits = {{}}
/listen = 8080
/pages = {{password: x}}
/notify = {{type: slack}}
/notify = [{{type: slack}}]
/notify = [{{type: slack, url: u, match: {{kind: all}}}}]
"""


@pytest.fixture(scope="module")
def validator():
    Draft7Validator.check_schema(schema := config_schema())
    return Draft7Validator(schema)


def changed(line):
    """`a.b = value` sets a key of the audit, and `/a = value` one of the file."""
    keys, _, value = line.partition(" = ")
    config = deepcopy(BASE)
    holder = config if keys.startswith("/") else config["audits"]["bot"]
    *parents, key = keys.lstrip("/").split(".")
    for parent in parents:
        holder = holder.setdefault(parent, {})
    holder[key] = yaml.safe_load(value)
    return config


@pytest.mark.parametrize("line", [*GOOD.strip().splitlines(), *BAD.strip().splitlines()])
def test_the_schema_and_the_loader_agree(line, validator, tmp_path, monkeypatch):
    variables = {"JUDGE": "exact", "SHARE": "5%", "COUNT": "3", "KIND": "http", "FLAG": "false"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    (path := tmp_path / "auditor.yaml").write_text(json.dumps(config := changed(line)))
    if line in GOOD.splitlines():
        load_config(path)
        validator.validate(config)
    else:
        with pytest.raises(InputError):
            load_config(path)
        assert not validator.is_valid(config)


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_every_shipped_config_is_valid(path, validator):
    validator.validate(yaml.safe_load(path.read_text()))


def test_the_examples_in_the_manual_are_valid(validator):
    pages = "\n".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    top_keys = validator.schema["properties"].keys()
    audit_keys = {*AuditSettings.model_fields, "live"} - top_keys
    base, checked = BASE["audits"]["bot"], 0
    for block in map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", pages, re.DOTALL)):
        # One known key makes it ours, so that a misspelt one beside it is found.
        if isinstance(block, dict) and block.keys() & audit_keys:
            block = {"audits": {"bot": block}}
        if isinstance(block, dict) and block.keys() & top_keys:
            audits = block.get("audits", BASE["audits"])
            whole = {name: each if "live" in each else base | each for name, each in audits.items()}
            validator.validate(block | {"audits": whole})
            checked += 1
    assert checked >= 5


def test_every_key_has_a_description(validator):
    sections = [validator.schema, *validator.schema["definitions"].values()]
    keys = [pair for section in sections for pair in section.get("properties", {}).items()]
    lacking = {key for key, value in keys if not value["description"].partition(DEFAULT)[0]}
    assert not lacking, "describe them in auditor/settings/descriptions.py"


def test_a_default_that_is_shown_reads_back_as_the_real_one(validator):
    def family(section):
        return {section}.union(*map(family, section.__subclasses__()))

    shown = {"Settings": validator.schema, **validator.schema["definitions"]}
    written = []
    for section in family(Section):
        properties = shown.get(section.__name__, {}).get("properties", {})
        for name, field in section.model_fields.items():
            if (default := properties.get(name, {}).get("default")) is not None:
                read = TypeAdapter(field.rebuild_annotation()).validate_python(default)
                assert read == field.default, f"{section.__name__}.{name}"
                written.append(default)
    assert all(each in written for each in ("30s", "2m", "30d", "8MiB", "127.0.0.1:19687", [1, 1]))


def test_the_command_prints_the_schema(project, validator):
    assert json.loads(project.run("schema").stdout) == validator.schema
