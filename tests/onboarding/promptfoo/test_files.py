"""What an import reads, what it refuses, and what it writes."""

import os

import pytest

from tests.onboarding.promptfoo.conftest import case

KEY = "sk-" + "A1b2" * 8
HAS_A = {"type": "icontains", "value": "a"}


def test_tests_come_from_every_kind_of_file(folder):
    folder.write("t/one.yaml", "- vars: vars.yaml\n  assert: [{$ref: 'shared.yaml#/has'}]")
    folder.write("t/vars.yaml", "q: from vars")
    folder.write("t/shared.yaml", "has: {type: equals, value: 'file://text.txt'}")
    folder.write("t.json", [case("file://text.txt")])
    folder.write("t.jsonl", '{"vars": {"q": "line"}}\n\n')
    folder.write("t.csv", '\ufeffq;__expected;__metadata:topic\r\n"a; b";similar(0.8): c;geo\r\n')
    folder.write("text.txt", "Lima\n")
    folder.write("default.yaml", {"vars": {"city": "Quito"}, "metadata": {"topic": "any"}})
    folder.imports(
        defaultTest="file://default.yaml",
        tests=["file://t/o*.yaml", "file://t.{json,jsonl}", "t.csv", case(["x", "in {{city}}"])],
        scenarios=[{"config": [{"vars": {"n": 1}}, {"vars": {"n": 2}}], "tests": [case("{{n}}")]}],
    )
    rows = folder.rows()
    queries = ["from vars", "Lima", "line", "a; b", "x", "in Quito", "1", "2"]
    assert [row["query"] for row in rows] == queries
    assert [row["expected"] for row in rows[:4]] == [["Lima"], [], [], ["c"]]
    assert [row["topic"] for row in rows[2:4]] == ["any", "geo"]
    assert [row["source"] for row in rows[2:4]] == ["t.jsonl:1", "t.csv:2"]


def test_default_assertions_come_first_unless_they_are_turned_off(folder):
    own = {"type": "icontains", "value": "b"}
    tests = [case("x", own), case("y", own, options={"disableDefaultAsserts": True})]
    folder.imports(defaultTest={"assert": [{"$ref": "#/kept/0"}]}, kept=[HAS_A], tests=tests)
    patterns = [row["checks"]["assertions"]["regex"] for row in folder.rows()]
    assert [[each[-1] for each in own] for own in patterns] == [["a", "b"], ["b"]]


def test_audits_that_ask_other_tests_get_a_holdout_each(folder):
    providers = [folder.bot() | {"label": name} for name in ("old", "new")]
    folder.imports(providers=providers, tests=[case("a"), case("b", providers=["new"])])
    assert folder.audits["new"]["holdout"] == "holdout-2.jsonl"
    assert (len(folder.rows()), len(folder.rows("holdout-2.jsonl"))) == (1, 2)


@pytest.mark.parametrize(("size", "is_sliced"), [(5, False), (120, True)])
def test_metadata_slices_a_contract_once_each_slice_could_hold(folder, size, is_sliced):
    tests = [
        case([f"a {topic} {n}" for n in range(size)], HAS_A, metadata={"topic": topic})
        for topic in ("fees", "hours")
    ]
    [audit] = folder.imports(tests=tests)["audits"]
    sliced = [{"max": 0.05}, {"max": 0.05, "by": "topic"}]
    wanted = sliced if is_sliced else {"max": 0.05, "min_queries": 10}
    assert (audit["contracts"], audit["slices"]) == ({"assertions_failure_rate": wanted}, ["topic"])
    assert folder.project.run("coverage", "--no-store").exit_code == (0 if is_sliced else 4)


def test_what_cannot_be_carried_is_listed_with_its_place(folder):
    folder.write("make.py", "open('ran', 'w')")
    found = folder.imports(
        prompts=["{{q}}", "file://make.py:prompt", "{% for x in q %}{{x}}{% endfor %}"],
        providers=[
            folder.bot(retry=True),
            "file://ask.js",
            folder.bot(transformResponse="json.a + json.b"),
        ],
        tests=[case("a"), "file://make.py", case("file://make.py"), "https://127.0.0.1:9/t.csv"],
        extensions=["file://make.py:hook"],
    )
    places = {place.split(": ")[1] for note in found["left_out"] for place in note["places"]}
    assert places == {
        *("prompts.1", "prompts.2", "providers.0", "providers.1", "providers.2"),
        *("tests.1", "tests.2", "tests.3", "extensions"),
    }
    assert all(note["remedy"] for note in found["left_out"])
    assert len(found["audits"]) == len(folder.rows()) == 1
    assert not (folder.path / "ran").exists()


def test_a_token_for_each_test_is_refused_for_every_provider(folder):
    bot = folder.bot(headers={"Authorization": "Bearer {{token}}"})
    tests = [{"vars": {"q": name, "token": f"{name}-hunter2"}} for name in "ab"]
    said = folder.refuses(providers=[bot, bot | {"label": "two"}], tests=tests)
    assert all(each in said for each in ("providers.0", "providers.1", "several users"))
    assert "hunter2" not in said


def test_no_credential_is_written_or_shown(folder):
    secrets = [KEY, *(f"{each}-hunter2" for each in ("env", "head", "url", "body", "var", "model"))]
    bot = folder.bot(
        url=f"{folder.server.url}?api_key=url-hunter2",
        headers={"Authorization": "Bearer head-hunter2", "X-Secret": "{{pin}}"},
        body={"q": "{{prompt}}", "password": "body-hunter2"},
    )
    result = folder.run(
        env={"ANTHROPIC_API_KEY": "env-hunter2"},
        prompts=[f"{KEY} model-hunter2 {{{{q}}}}"],
        providers=[
            bot,
            "anthropic:small",
            {"openai:small": {"config": {"apiKey": "model-hunter2"}}},
        ],
        defaultTest={"vars": {"pin": "var-hunter2"}},
        tests=[
            case("a", {"type": "not-contains", "value": "head-hunter2"}, description=KEY),
            case(f"Is {KEY} yours?"),
            case("Is it body-hunter2?"),
        ],
    )
    assert result.exit_code == 0, result.stderr
    everything = result.output + folder.project.config.read_text() + str(folder.rows())
    assert [each for each in secrets if each in everything] == []
    assert folder.audits["small"]["target"]["api_key"] == "${ANTHROPIC_API_KEY}"
    assert result.stdout.count("export ") == len(secrets)
    assert not [name for name in os.environ if name.startswith("BOT_")]


@pytest.mark.parametrize("name", ["auditor.yaml", "holdout.jsonl", "holdout-2.jsonl"])
def test_nothing_is_overwritten_or_left_behind(folder, name):
    folder.write(name, "mine")
    providers = [folder.bot() | {"label": each} for each in "ab"]
    said = folder.refuses(providers=providers, tests=[case("a"), case("b", providers=["b"])])
    assert f"{name}" in said
    assert "never overwritten" in said
    assert (folder.path / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"providers": ["bedrock:x"]}, "the kind `bedrock` has nothing like it here"),
        ({"providers": None}, "Name one with --provider"),
        ({"providers": [{"config": {}, "label": "a"}]}, "providers.0: give the provider an `id`"),
        ({"providers": ["http"]}, "no fixed address"),
        ({"tests": None}, "no `tests`"),
        ({"tests": "file://gone.csv"}, "tests: no such file as gone.csv"),
        ({"tests": [{"vars": {"Q": "a"}}]}, "it takes `q`, and the tests set `Q`"),
        ({"tests": [7]}, "tests.0: write keys and values here"),
        ({"tests": [case("a", {"value": 1})]}, "tests.0.assert.0: give the assertion a `type`"),
        ({"tests": [{"$ref": "#/tests/0"}]}, "leads back to itself"),
        ({"tests": [{"$ref": "#/none"}]}, "points at nothing"),
        ({"tests": [{"$ref": "http://127.0.0.1:9/a"}]}, "fetches nothing"),
        ({"tests": [{"vars": {"q": {"a": {"$ref": "#/tests/0/vars/q"}}}}]}, "past the limits"),
        ({"tests": [{"vars": {name: [*"0123456789"] for name in "qrstuv"}}]}, "100,000 tests"),
        ({"tests": [{"vars": {"q": "{{q}}" * 100}}]}, "hold each other"),
    ],
)
def test_a_config_that_gives_no_audit_is_refused_with_the_remedy(folder, config, message):
    assert message in folder.refuses(**config)


def test_a_config_that_is_a_script_is_refused(folder):
    folder.write("promptfooconfig.ts", "export default {}")
    result = folder.project.run("import", "promptfoo", "promptfooconfig.ts")
    assert result.exit_code == 2
    assert "never runs one. Write what it exports to a .json or .yaml file" in result.stderr


def test_another_provider_and_another_folder_can_be_named(folder):
    folder.write("out/bot.yaml", folder.bot())
    flags = "--provider", "file://out/bot.yaml", "-c", "out/a.yaml"
    found = folder.imports(*flags, providers=["file://ask.js"])
    assert (found["next"], found["left_out"]) == ("auditor coverage -c out/a.yaml", [])
    assert len(folder.rows("out/holdout.jsonl")) == 1
    assert folder.project.run("check", "-c", "out/a.yaml").exit_code == 0
