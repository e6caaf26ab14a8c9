import re
from pathlib import Path

import pytest

from auditor.errors import InputError
from auditor.replay.audit import prepare
from auditor.settings.config import load_config
from tests.support import ROOT, numbered

BASE = """\
audits:
  bot:
    holdout: holdout.csv
    target:
      type: http
      url: http://127.0.0.1:9/ask
"""
CONTRACT = BASE + "    contracts:\n      falsification_rate: "
ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.fixture
def load(project):
    def load(text):
        project.config.write_text(text, encoding="utf-8")
        return load_config(project.config)

    project.write_holdout(numbered(1))
    return load


def test_the_defaults_are_the_documented_ones(load):
    bot = load(BASE).settings.audits["bot"]
    target = bot.target
    assert (target.concurrency, target.timeout, target.retries) == (8, 30, 2)
    assert (target.body, target.answer) == ({"question": "{{query}}"}, "answer")
    assert (bot.judge.type, bot.sample, bot.slots.period_s) == ("auto", 100, 300)
    assert (bot.window, bot.max_errors) == (30 * 86_400, 0.2)


def test_the_example_config_loads_with_its_holdout():
    config = load_config(ROOT / "config" / "auditor.example.yaml")
    assert all(prepare(config, name).contracts for name in config.select([]))


def test_every_key_is_in_the_reference():
    from auditor.settings.section import Section

    def keys(section):
        own = {field.alias or name for name, field in section.model_fields.items()}
        return own.union(*map(keys, section.__subclasses__()))

    reference = (ROOT / "docs" / "reference" / "config.md").read_text()
    in_tables = set(re.findall(r"^\| `(?:\w+\.)?(\w+)` \|", reference, re.MULTILINE))
    assert keys(Section) - in_tables == {"type"}


def test_words_in_a_body_stay_words(load):
    body = '      body: {q: "{{query}}", a: no, b: 007, c: 2026-01-02, d: 12:30, e: 1.5, f: true}\n'
    assert list(load(BASE + body).settings.audits["bot"].target.body.values())[1:] == [
        *("no", "007", "2026-01-02", "12:30", 1.5, True)
    ]


def test_anchors_merge_and_own_keys_win(load):
    text = BASE.replace("bot:", "bot: &bot") + "  other:\n    <<: *bot\n    holdout: b.csv\n"
    other = load("\ufeff" + text.replace("\n", "\r\n")).settings.audits["other"]
    assert (other.holdout.path.name, other.target.type) == ("b.csv", "http")


def test_any_setting_may_come_from_the_environment(load, monkeypatch):
    monkeypatch.setenv("DATA", "/data")
    monkeypatch.setenv("LIMIT", "5%")
    bot = load(CONTRACT.replace("holdout.csv", "${DATA}/$${h}.csv") + '{max: "${LIMIT}"}')
    bot = bot.settings.audits["bot"]
    assert bot.holdout.path == Path("/data/${h}.csv")
    assert bot.contracts["falsification_rate"][0].max == 0.05


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no settings"),
        ("audits: {}", ":1: audits: "),
        (BASE + "      timeuot: 5s", ":7: audits.bot.target.timeuot: unknown key. Did you mean `t"),
        (BASE + "      url: http://127.0.0.1:9/", ":7: the key `url` is already on line 6"),
        (BASE + "      timeout: 30", ":7: audits.bot.target.timeout: `30` is not a duration"),
        (BASE + "      concurrency: 0", ":7: audits.bot.target.concurrency: this must be greater"),
        (BASE + "      concurrency: true", "write a number"),
        (BASE + "      answer: 'a[?'", "is not a JSONPath"),
        (BASE + "      body: {question: {{query}}}", ":7: a key must be text. Put quotes"),
        (BASE + '      body: \'{"q": "{{query}}"}\'', "remove the quotes around the body"),
        (BASE + "      body: {question: hello}", "nothing from the hold-out is sent"),
        (BASE + "      cache_hit: {in: [HIT]}", "either `header` or `path`"),
        (BASE + "      headers: {'X A': b}", "no name for a header"),
        (BASE + "\tsample: 3", ":7: not valid YAML"),
        (BASE + "    sample: '3\n\n", ":7: not valid YAML"),
        (BASE + "    sample: \0", ":7: holds a control character"),
        (BASE + "    schedule: hourly", "is not a schedule"),
        (BASE + "    schedule: 0 0 31 2 *", "is not a schedule"),
        (BASE + "    timezone: Mars/Base", "is not a time zone"),
        (BASE + "    judge: fuzzy", "one of 'auto', 'match', 'exact'"),
        (BASE + "    window: ${NOT_SET_ANYWHERE}", ":7: audits.bot.window: the environment var"),
        (BASE + "    window: ${file:~nobody-at-all/x}", "no such file"),
        (BASE + "    window: ${A:-1d}", "write ${NAME} or ${file:PATH}"),
        (BASE + "    contracts: {wrong_rate: {max: 0.1}}", "are: falsification_rate, correct_r"),
        (CONTRACT + "{max: 5}", ":8: audits.bot.contracts.falsification_rate.max: 5 must lie"),
        (CONTRACT + "{max: 0}", "strictly between 0 and 1"),
        (CONTRACT + "{max: nan}", "finite"),
        (CONTRACT + "{max: 0,05}", "unknown key"),
        (CONTRACT + "{max: 0.1, min: 0.01}", "either `max` or `min`"),
        (CONTRACT + "{max: 0.1, prior: [0, 1]}", "prior.0"),
        (CONTRACT + "0.05", "write keys and values"),
        (BASE.replace("type: http", "type: grpc"), "`type: grpc` is unknown. Use one of 'http'"),
        (BASE.replace("      type: http\n", ""), ":4: audits.bot.target: `type` is required"),
        (
            BASE.replace("    holdout: holdout.csv\n", ""),
            ":2: audits.bot.holdout: this is required",
        ),
        (BASE.replace("bot", "a/b"), "rename `a/b`"),
        ("a: " + "[" * 5000, "past the limits"),
        ("a: &a [*a]", "past the limits"),
        (ALIAS_BOMB, "past the limits"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_bad_config_is_refused_with_its_place_and_a_remedy(load, text, message):
    with pytest.raises(InputError, match=r"auditor\.yaml") as caught:
        load(text)
    assert message in str(caught.value)


def test_an_error_quotes_no_secret(load, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2hunter2")
    for line in (
        "      headers: {Authorization: [hunter2hunter2}",
        "      timeout: ${TOKEN}",
        "      headers: {Authorization:Bearer hunter2hunter2}",
    ):
        with pytest.raises(InputError) as caught:
            load(BASE + line)
        assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        (BASE + "      timeout: 5s\n      concurrency: 2\n      version: model", True),
        (BASE + "      answer: answer\n      method: post\n    judge: match", True),
        (BASE + "      headers: {Authorization: Bearer abc, X-Api-Key: '${UNSET}'}", True),
        (BASE + "      body: {question: '{{query}}', apiKey: abc}", True),
        (BASE.replace("//", "//me:${UNSET}@").replace("/ask", "/ask?token=${UNSET}"), True),
        (CONTRACT + "{max: 0.5}", True),
        (BASE.replace("/ask", "/ask${UNSET_TOKEN}"), True),
        (BASE + "      body: {question: '{{query}}', bot_key: billing}", False),
        (BASE.replace(":9/", ":10/"), False),
        (BASE.replace("/ask", "/ask?model=b"), False),
        (BASE + "      body: {question: '{{query}}', max_tokens: '5'}", False),
        (BASE + "      headers: {X-Tenant: b}", False),
        (BASE + "      answer: text", False),
        (BASE + "    judge: exact", True),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_the_setup_is_what_is_asked_of_whom_and_how_it_is_read(load, text, same):
    # Stored trials are found by this value, so no release may change it.
    assert (prepare(load(text), "bot").fingerprint == "6ed98eea1a7e338e") is same
