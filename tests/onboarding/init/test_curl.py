"""A pasted curl command: what is sent in its place, and what is never kept."""

import asyncio
import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from aiohttp import web

from auditor.errors import InputError
from auditor.onboarding.credentials import Credentials
from auditor.onboarding.init.curl.target import request_from_curl
from auditor.onboarding.init.curl.words import split
from auditor.onboarding.init.exchange import send
from auditor.onboarding.init.request import TargetFlags
from auditor.settings.secrets import Secrets
from auditor.settings.targets import HttpSettings
from tests.support import Server, require, right

URL = "http://127.0.0.1:1/ask"
ASKED = "What's the café's \"best\" bike, & why?"
QUERY = "{{query}}"


class Absent:
    def tell(self, text):
        pass

    def ask(self, question):
        return None


def parse(command, credentials=None):
    flags = TargetFlags("", None, None, None, (), None, (), None)
    credentials = credentials or Credentials("bot")
    return request_from_curl(command, flags, credentials, Path("auditor.yaml"), Absent())


def posting(body, url=URL):
    return f"curl {url} --json '{json.dumps(body)}'"


class Recorder(Server):
    """Notes what each request means, whichever way it is spelt."""

    async def _handle(self, request):
        is_form = "form" in request.content_type
        body = [*(await request.post()).items()] if is_form else await request.text()
        with suppress(ValueError, TypeError):
            body = json.loads(body)
        names = ("Authorization", "Cookie", "X-Shop")
        headers = [request.headers.get(name) for name in names]
        kind = body and request.content_type
        self.seen.append(
            (request.method, request.path, [*request.query.items()], headers, kind, body)
        )
        return web.Response()


@pytest.fixture(scope="module")
def recorder():
    yield (server := Recorder(None))
    server.close()


IN_SINGLE = ASKED.replace("'", "'\\''")
IN_JSON = json.dumps(ASKED, ensure_ascii=False).replace("'", "'\\''")
COMMANDS = [
    f"""curl --location --request POST 'URL' \\\n--header 'Content-Type: application/json' \\
    --header "Authorization: Bearer $SHOP_TOKEN" \\
    --data '{{\n  "input": {{"text": {IN_JSON}}},\n  "k": 3\n}}'""",
    r"""curl 'URL' -H 'content-type: application/json' -b 'sid=abc123; theme=x' --compressed \
    --data-raw $'{"q":"What\'s the caf\xc3\xa9\'s \\"best\\" bike, \u0026 why?","a":"\\n\041"}'""",
    f"curl -sSG URL?lang=en --data-urlencode 'q={IN_SINGLE}' -d k=3 -u 'me@shop:p/a:s s'",
    f"curl -XPUT -H'X-Shop: a' --url URL --data-urlencode 'text={IN_SINGLE}' -d 'k=1&k=a+b'",
    f"curl URL -F 'question={IN_SINGLE}' --form 'mode=\"a;b\"' -u \"me:$SHOP_TOKEN\"",
    f"curl -X POST URL --url-query 'q={IN_SINGLE}' --oauth2-bearer ${{SHOP_TOKEN}} | cat",
    f"curl URL -H 'Content-Type: text/plain' --data-binary '{IN_SINGLE}'",
    "curl URL -H Content-Type:\\ application/json -d @body.json",
    f"curl URL --json @- <<EOF\n{json.dumps({'message': ASKED, 'key': '$SHOP_TOKEN'})}\nEOF",
    f"""curl URL -H 'Content-Type: multipart/form-data; boundary=--b' --data-raw \
    $'----b\\r\\nContent-Disposition: form-data; name="q"\\r\\n\\r\\n'\\
'{IN_SINGLE}'$'\\r\\n----b--\\r\\n'""",
]


@pytest.mark.parametrize("command", COMMANDS, ids=range(len(COMMANDS)))
def test_the_request_is_the_one_that_curl_sends(folder, recorder, monkeypatch, command):
    require(shutil.which("curl"), "curl")
    monkeypatch.setenv("SHOP_TOKEN", "t0ken-of-ours")
    monkeypatch.setenv("no_proxy", "*")
    Path("body.json").write_text(json.dumps({"question": ASKED}, indent=1))
    command, credentials = command.replace("URL", recorder.url), Credentials("bot")
    subprocess.run(["bash", "-c", command], check=True, capture_output=True)
    target = parse(command, credentials).target
    assert "best" not in str(target)
    with credentials.exported():
        asyncio.run(send(HttpSettings(**target), {"query": ASKED}, Secrets(Path())))
    assert recorder.seen.pop() == recorder.seen.pop()


@pytest.mark.parametrize(
    "command",
    [
        f'curl ^"{URL}^" ^\r\n  -H ^"accept: */*^" ^\r\n'
        '  --data-raw ^"^{^\\^"q^\\^":^\\^"A ^& b?^\\^"^}^"',
        f'curl.exe "{URL}" ^\n--data "{{\\"q\\": ^\n\\"A & b?\\"}}"',
        f'```sh\n# Ask it.\n$ curl {URL} \\ \r\n  -d "{{\\"q\\": \\"A & b?\\"}}"\n```',
        f"""\ufeffcurl {URL.removeprefix("http://")} \\   -d '{{"q":\xa0"A & b?"}}' # Ask.""",
    ],
)
def test_a_command_is_read_as_windows_and_docs_give_it(command):
    request = parse(command)
    assert request.target == {"type": "http", "url": URL, "body": {"q": QUERY}}
    assert '"A & b?"' in request.notes[-1]


USER = {"role": "user", "content": QUERY}
SYSTEM = {"role": "system", "content": "Is it in the articles?"}
EARLIER = [{"role": "user", "content": "Hello?"}, {"role": "assistant", "content": "Hello."}]


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({"prompt": "Be brief, please.", "question": "hi"}, {"question": QUERY}),
        ({"frage": "Wie lange?", "stil": "kurz und gut"}, {"frage": QUERY}),
        (
            {"a": {"query": "How long"}, "b": {"q2": "How long"}},
            {"a": {"query": QUERY}, "b": {"q2": QUERY}},
        ),
        ({"query": "query { ask }", "variables": {"text": "hi"}}, {"variables": {"text": QUERY}}),
        ({"messages": [SYSTEM, *EARLIER, USER | {"content": "hi"}]}, {"messages": [SYSTEM, USER]}),
        ({"q": "hi", "chat_history": EARLIER}, {"q": QUERY, "chat_history": "{{history}}"}),
        ({"q": "hi", "history": [["Hello?", "Hello."]]}, {"q": QUERY, "history": []}),
        ({"q": "hi", "config": {"threadId": 4}}, {"q": QUERY, "config": {"threadId": "{{uuid}}"}}),
        ({"q": "hi", "conversation_id": "", "chat_id": "c1", "user": "u1"}, {"q": QUERY}),
        ({"sender": "user", "text": "hi"}, {"text": QUERY}),
        ({"q": "hi", "parent_message_id": "m1"}, {"q": QUERY, "parent_message_id": None}),
        ({"q": "hi", "form": "${name} ${file:a}"}, {"q": QUERY, "form": "$${name} $${file:a}"}),
        ({"a": "Why?", "b": f"Say: {QUERY}"}, {}),
    ],
)
def test_only_the_question_and_its_conversation_change(given, written):
    assert parse(posting(given)).target["body"] == given | written


def test_a_session_in_the_url_or_a_header_is_renewed_too():
    target = parse(f"curl '{URL}/threads/t-1/runs?q=hi&session_id=7' -H 'X-Session-Id: 7'").target
    assert target["url"] == URL + "/threads/{{uuid}}/runs?q={{query}}&session_id={{uuid}}"
    assert target["headers"] == {"X-Session-Id": "{{uuid}}"}


def test_a_request_to_a_model_becomes_a_target_of_its_protocol():
    body = {"model": "m", "messages": [SYSTEM, *EARLIER[:1]], "stream": True, "temperature": 0}
    assert parse(posting(body, url := f"{URL}/chat/completions")).target == {
        **{"type": "openai", "url": url, "headers": {"Accept": "application/json"}},
        **{"model": "m", "system": SYSTEM["content"], "stream": True, "body": {"temperature": 0}},
    }


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("-d q=hi --aws-sigv4 s3cr3t", "--aws-sigv4 can't be honoured"),
        ("-d q=hi --frobnicate=s3cr3t", "--frobnicate can't be honoured"),
        ("-d q=hi -H Authorization: Bearer s3cr3t", "3 words that would be URLs"),
        ("-d q=hi -H 'Bearer s3cr3t'", "'Name: value'"),
        ("-d q=hi -u s3cr3t", "user:password"),
        ('-d q=hi -H "Key: $(touch ran)"', "nothing in it is run"),
        ("-d q=`touch ran`", "nothing in it is run"),
        ("-d q=hi -H 'Authorization: Bearer <your key>'", "stand-in .* header Authorization"),
        ("-d q=hi -b jar.txt", "names a file"),
        ("-F q=hi -F file=@a.pdf", "uploads a file"),
        ("-d @~absent.json", "no such file"),
        ("--data-urlencode q=caf\udce9", "not UTF-8"),
        ("""-d '{"key": "s3cr3t",}'""", "not JSON"),
        ("-d 'q=s3cr3t", "breaks off"),
        ("-d ‘q=hi’", "curly quotes"),
        ("`\n -d q=hi", "PowerShell"),
        ("-d '<q>hi</q>' -H 'Content-Type: text/xml'", "a target can't send"),
        ("-d a=1", "where the curl command has its question"),
        pytest.param("-d " + "x" * 200_000, "limit of 200,000", id="long"),
    ],
)
def test_what_cannot_be_honoured_is_named_and_no_value_shown(folder, rest, cause):
    with pytest.raises(InputError, match=cause) as raised:
        parse(f"curl {URL} {rest}")
    assert "s3cr3t" not in str(raised.value) and not Path("ran").exists()


def test_what_follows_the_command_is_no_part_of_it():
    assert split("curl a?b=1&c=2 -s; touch ran") == (["a?b=1&c=2", "-s"], None, True)


BROWSER = """curl 'URL?key=s3cr3t-1' -k \\
  -H 'accept: */*' -H 'sec-ch-ua: "Chromium";v="140"' -H 'user-agent: Mozilla/5.0' \\
  -H 'referer: http://127.0.0.1/?t=s3cr3t-2' -H 'Idempotency-Key: 1' -b "a=$HOME; b=s3cr3t-3" \\
  --data-raw '{
    "question": "Do you ship abroad?",

    "session_id": "s-1", "token": "s3cr3t-4"}'
"""


@pytest.mark.parametrize("way", ["flag", "stdin", "prompt"])
def test_a_browsers_command_gives_a_config_with_no_secret_or_session(
    folder, serve, monkeypatch, way
):
    server = serve(right)
    command = BROWSER.replace("URL", server.url)
    flags = {"flag": ["--curl", command], "stdin": ["--curl", "-"], "prompt": []}[way]
    result = folder.run("init", *flags, typing=command * (way != "flag") + "holdout.csv\n")
    assert result.exit_code == 0, result.output
    assert "s3cr3t" not in result.output + Path("auditor.yaml").read_text()
    assert "--insecure" in result.stdout and list(folder.saved["target"]["headers"]) == ["Cookie"]
    for name, value in {"KEY": "s3cr3t-1", "COOKIE": "b=s3cr3t-3", "TOKEN": "s3cr3t-4"}.items():
        assert f"export BOT_{name}=" in result.stdout
        monkeypatch.setenv(f"BOT_{name}", value)
    if way == "flag":
        assert folder.run("probe", "bot", "--query", "question 1").exit_code == 0
        assert len({"s-1", *(seen.body["session_id"] for seen in server.seen)}) == 3
        assert server.seen[1].request.headers["Cookie"].endswith("; b=s3cr3t-3")


def test_a_doubt_about_the_question_is_put_to_the_user(folder, serve):
    server = serve(lambda _: {"answer": "fact 0"})
    command = posting(
        {"thema": "my bike", "frage": "how long", "auth": {"x": "s3cr3t b"}}, server.url
    )
    refusal = folder.refused(server.url, "--curl", command, code=2)
    assert "--field KEY" in refusal and "s3cr3t" not in refusal and not server.seen
    folder.made(server.url, "--curl", command, typing="2\n")
    folder.made(server.url, "--curl", command, "-c", "b.yaml", "--field", "frage")
    assert [(s.body["thema"], s.body["frage"]) for s in server.seen] == [
        ("my bike", "question 0")
    ] * 2


@pytest.mark.parametrize("key", ["conversation_id", "chat_id"])
def test_a_made_up_session_that_is_refused_is_left_out_unless_it_may_name_the_bot(
    folder, serve, key
):
    server = serve(
        lambda s: right(s) if s.body.get(key, "c1") == "c1" else web.Response(status=404)
    )
    made = folder.made(server.url, "--curl", posting({"question": "hi", key: "c1"}))
    stays = key == "chat_id"
    assert (key in made["target"]["body"], "example's stays" in made["warnings"][0]) == (
        stays,
        stays,
    )


def test_a_service_that_needs_its_own_session_gets_none_by_default(folder, serve):
    server = serve(lambda s: right(s) if s.body.get("thread") == "t1" else web.Response(status=400))
    flags = ["--curl", posting({"question": "hi", "thread": "t1"})]
    assert "session of its own making" in folder.refused(server.url, *flags)
    folder.made(server.url, *flags, "--field", "thread=t1")


def test_a_terminal_takes_long_lines_and_hides_all_but_the_first():
    script = """
from auditor.cli.prompts import Prompts
text = Prompts().require_lines("URL", "--url", lambda text: text.strip().endswith("+"))
print("got", text.count("x"), text.count("y"))"""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=theirs, stdout=theirs, stderr=theirs
    ):
        os.close(theirs)
        shown = b""
        for prompt, typed in ((b"URL: ", b"x" * 5000 + b"+\r"), (b"Enter.", b"y" * 5000 + b"\r")):
            while prompt not in shown:
                shown += os.read(ours, 65536)
            os.write(ours, typed)
        while b"got " not in shown or not shown.endswith(b"\n"):
            shown += os.read(ours, 65536)
    os.close(ours)
    assert b"got 5000 5000" in shown and b"yy" not in shown


def test_a_prompt_around_the_question_is_not_dropped_unasked():
    with pytest.raises(InputError, match="several lines"):
        parse(posting({"prompt": "Use our plans.\n\nQuestion: What does Pro cost?"}))
    template = {"prompt": "Use our plans.\n\nQuestion: {{query}}"}
    assert parse(posting(template)).target["body"] == template
