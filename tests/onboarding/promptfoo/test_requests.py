"""Each row sends what promptfoo sent for its test."""

from base64 import b64encode

import pytest

from tests.onboarding.promptfoo.conftest import case

USER = [{"role": "user", "content": "SAY Lima"}]
USUAL = {"max_tokens": 1024, "temperature": 0}


@pytest.fixture
def models(folder, monkeypatch):
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "AZURE_API_BASE_URL", "OLLAMA_BASE_URL"):
        monkeypatch.setenv(name, folder.base)
    for name in ("OPENAI", "ANTHROPIC", "AZURE"):
        monkeypatch.setenv(f"{name}_API_KEY", f"key-for-{name}")
    return folder


@pytest.mark.parametrize(
    ("provider", "config", "path", "body"),
    [
        ("openai:small", {}, "/v1/chat/completions", {"messages": USER, **USUAL}),
        (
            "openai:chat:gpt-5-mini",
            {"temperature": 1, "reasoning_effort": "low", "passthrough": {"n": 1}},
            "/v1/chat/completions",
            {"model": "gpt-5-mini", "messages": USER, "reasoning_effort": "low", "n": 1},
        ),
        (
            "openai:responses:small",
            {"omitDefaults": True, "tools": [{"type": "function", "function": {"name": "f"}}]},
            "/v1/responses",
            {"input": USER, "store": False, "tools": [{"type": "function", "name": "f"}]},
        ),
        ("anthropic:messages:small", {}, "/v1/messages", {"messages": USER, **USUAL}),
        (
            "azure:chat:small",
            {"apiVersion": "7"},
            "/openai/deployments/small/chat/completions?api-version=7",
            {"messages": USER, **USUAL},
        ),
        (
            "ollama:chat:small",
            {"num_ctx": 512},
            "/api/chat",
            {"messages": USER, "stream": False, "options": {"num_ctx": 512}},
        ),
    ],
)
def test_a_model_is_asked_with_promptfoos_settings(models, provider, config, path, body):
    assert models.imports(providers=[{"id": provider, "config": config}])["left_out"] == []
    [seen] = models.sent()
    assert (seen.request.path_qs, seen.body) == (path, {"model": "small"} | body)


def test_a_compatible_service_has_its_own_address_and_key(folder):
    found = folder.imports(providers=["groq:maker/small"])
    target = folder.audits["small"]["target"]
    assert (target["url"], target["model"]) == ("https://api.groq.com/openai/v1", "maker/small")
    assert [*found["export"]] == ["GROQ_API_KEY"]


def test_an_address_in_dotenv_is_not_replaced_by_the_public_one(folder):
    folder.write(".env", "OPENAI_BASE_URL=http://127.0.0.1:9/v1\n")
    assert "OPENAI_BASE_URL" in folder.imports(providers=["openai:small"])["export"]
    assert folder.audit["target"]["url"] == "${OPENAI_BASE_URL}"


def test_each_provider_with_each_prompt_is_an_audit(models):
    models.write("two.txt", "One {{q}}\n---\nTwo\n{{ q | upper }}\n")
    models.write(
        "chat.json",
        '[{"role": "system", "content": "In {{lang}}"}, {"role": "user", "content": {{q | dump}}}]',
    )
    models.write("shots.yaml", "- {role: assistant, content: Hi}\n- {role: user, content: '{{q}}'}")
    models.imports(
        prompts=["file://two.txt", "file://chat.json", {"id": "file://shots.yaml", "label": "few"}],
        providers=["openai:small"],
        tests=[{"vars": {"q": 'a "b"', "lang": "Dutch"}}],
    )
    assert [*models.audits] == ["small-prompt-1", "small-prompt-2", "small-chat", "small-few"]
    assert models.audits["small-chat"]["target"]["system"] == "In {{lang}}"
    sent = [[each["content"] for each in seen.body["messages"]] for seen in models.sent()]
    assert sorted(sent) == [["Hi", 'a "b"'], ["In Dutch", 'a "b"'], ['One a "b"'], ['Two\nA "B"']]


@pytest.mark.parametrize("is_model", [False, True])
def test_imported_text_never_becomes_our_syntax(models, monkeypatch, is_model):
    monkeypatch.setenv("SIGN", "EUR")
    prompt = "${{n}} ${HOME} $${HOME} {% raw %}{{query}}{% endraw %} ${{env.SIGN}} { {{q}}}\n\n end"
    provider = "openai:small" if is_model else models.bot()
    variables = {"q": "${HOME} {{uuid}}", "n": 2.0}
    models.imports(prompts=[prompt], providers=[provider], tests=[{"vars": variables}])
    [seen] = models.sent()
    text = seen.body["messages"][0]["content"] if is_model else seen.body["q"]
    assert text == "$2 ${HOME} $${HOME} {{query}} $EUR { ${HOME} {{uuid}}}\n\n end"


def test_a_variable_named_as_a_role_gets_none(folder):
    names = ("expected", "answer", "id", "must_pass", "history", "turns", "contexts", "messages")
    prompt = "{{question}} " + " ".join(f"{{{{{each}}}}}" for each in names)
    variables = {"question": "Why?"} | {each: each[0] for each in names}
    folder.imports(prompts=[prompt], tests=[{"vars": variables}])
    assert folder.sent()[0].body == {"q": "Why? e a i m h t c m"}
    [row] = folder.rows()
    assert (row["query"], row["expected"], "id" in row) == ("Why?", [], False)


def test_a_blank_variable_and_a_prefix_are_sent(folder):
    tests = [case(""), case("a", options={"prefix": "Now ", "suffix": "!"})]
    folder.imports(tests=tests)
    assert {seen.body["q"] for seen in folder.sent()} == {"SAY ", "Now SAY a!"}


def test_an_http_body_keeps_its_types(folder, monkeypatch):
    monkeypatch.setenv("BOT_TEAM", "blue")
    provider = folder.bot(
        body='{"q": {{ prompt | dump }}, "n": {{n}}, "docs": {{ docs | dump }}, "s": "{{n}}"}',
        headers={"content-type": "application/json", "X-Team": "{{ env.BOT_TEAM }}"},
        queryParams={"for": "{{q}}"},
        auth={"type": "basic", "username": "ann", "password": "p@ss word"},
        transformResponse="(reply) => reply?.data[0]['the text']",
    )
    test = {"vars": {"q": 'a & "b"', "n": 3, "docs": [{"t": 1}]}, "description": "it"}
    test["assert"] = [{"type": "equals", "value": 'a & "b"'}]
    assert [*folder.imports(providers=[provider], tests=[test])["export"]] == ["BOT_PASSWORD"]
    monkeypatch.setenv("BOT_PASSWORD", "p@ss word")
    assert folder.passes() == {"it": True}
    [seen] = folder.server.seen
    assert seen.body == {"q": 'SAY a & "b"', "n": 3, "docs": [{"t": 1}], "s": "3"}
    assert (seen.request.query["for"], seen.request.headers["X-Team"]) == ('a & "b"', "blue")
    assert seen.request.headers["Authorization"] == f"Basic {b64encode(b'ann:p@ss word').decode()}"


def test_a_raw_request_is_taken_apart(folder):
    head = f"PUT /v2 HTTP/1.1\nHost: 127.0.0.1:{folder.server.port}\nContent-Type: application/json"
    config = {"request": head + '\n\n{"q": "{{prompt}}"}', "transformResponse": "json.answer"}
    folder.imports(providers=[{"id": "http", "config": config}])
    [seen] = folder.sent()
    assert (seen.request.method, seen.request.path, seen.body) == ("PUT", "/v2", {"q": "SAY Lima"})


def test_fields_that_every_test_picks_are_read_by_the_target(folder):
    faithful = {"type": "context-faithfulness", "contextTransform": "output.docs.map(d => d.text)"}
    found = folder.imports(
        providers=[folder.bot(transformResponse="json.data")],
        defaultTest={"options": {"transform": "output.said"}},
        tests=[case("a", faithful, {"type": "contains", "value": "a"}), case("b")],
    )
    target = folder.audit["target"]
    assert (target["answer"], target["context"]) == ("data.said", "data.docs[*].text")
    assert found["assertions"]["left_out"] == {}
    assert [row["checks"].get("grounding") for row in folder.rows()] == [None, False]


PROGRAM = """
import json, pathlib, sys
pathlib.Path("ran").touch()
def call_api(text, given, about):
    return {"output": f"{text} {given['config']['k']} {about['vars']['n'] + 1}"}
if __name__ == "__main__":
    print(call_api(sys.argv[1], *map(json.loads, sys.argv[2:]))["output"])
"""


@pytest.mark.parametrize("provider", ["file://ask.py", "exec:python3 ask.py"])
def test_a_program_gets_promptfoos_three_arguments_and_only_in_a_run(folder, provider):
    folder.write("ask.py", PROGRAM)
    test = case("x", {"type": "equals", "value": "SAY x ${K} 2"}, description="it")
    test["vars"]["n"] = 1
    folder.imports(providers=[{"id": provider, "config": {"k": "${K}"}}], tests=[test])
    assert not (folder.path / "ran").exists()
    assert folder.passes() == {"it": True}
