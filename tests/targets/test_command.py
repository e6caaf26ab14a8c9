import json
import signal

import pytest

from tests.support import counts, numbered, wait_until
from tests.targets.asking import AWKWARD, ONE, TOKEN, everything_written, wait_for_the_end_of


@pytest.fixture
def script(project):
    """Writes bot.sh, and makes it the target."""

    def script(text, *arguments, rows=ONE, **target):
        (path := project.folder / "bot.sh").write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        target = {"type": "command", "command": ["./bot.sh", *arguments], **target}
        project.configure(target, rows, holdout="h.jsonl")
        return project

    return script


@pytest.mark.parametrize(
    ("text", "target", "answer"),
    [
        ("cat /dev/stdin", {}, AWKWARD),
        ('printf %s "$1"; cat', {"command": ["./bot.sh", "{{query}}"]}, AWKWARD),
        ('printf %s "$2$#"', {"command": "./bot.sh 'a | b' -q={{ query }}"}, f"-q={AWKWARD}2"),
        ('printf %s "$Q"; cat', {"env": {"Q": "{{query}}"}}, AWKWARD),
        ("cat", {"stdin": "$${X} {{topic}}: {{query}}"}, f"${{X}} 7: {AWKWARD}"),
        ("cat", {"stdin": {"answer": "{{query}}"}, "answer": "answer"}, AWKWARD),
        ("cat", {"command": "bot.sh", "env": {"PATH": ".:${PATH}"}}, AWKWARD),
    ],
)
def test_a_query_arrives_unchanged(script, text, target, answer):
    rows = [{"query": AWKWARD, "expected": "x", "topic": 7}]
    assert script(text, rows=rows, **target).trials()[0]["answer"] == answer


@pytest.mark.parametrize(
    ("text", "verdict", "answer"),
    [
        (r"printf '\357\273\277fact 0\r\n'; echo noise > /dev/stderr", "correct", "fact 0"),
        ("head -c 300000 /dev/zero >&2; ls bot.sh", "wrong", "bot.sh"),
        (r"printf 'fact 0\000'", "correct", "fact 0\\u0000"),
        ("true", "abstained", ""),
    ],
)
def test_the_output_is_the_answer(script, text, verdict, answer):
    (trial,) = script(text).trials()
    assert (trial["verdict"], trial["answer"]) == (verdict, answer)


def test_json_output_is_read_like_a_reply(script):
    output = json.dumps({"data": {"text": "fact 0"}, "used": 9, "model": "v2"})
    paths = {"answer": "data.text", "tokens": "used", "version": "model"}
    (trial,) = script(f"echo '{output}'", **paths).trials()
    assert (trial["verdict"], trial["tokens"], trial["version"]) == ("correct", 9, "v2")


@pytest.mark.parametrize(
    ("text", "target", "reason"),
    [
        ("echo fact 0; echo no index >&2; exit 3", {}, "with status 3 | no index"),
        ("seq 50000 >&2; exit 1", {}, "49999 50000"),
        ("echo fact 0; kill -9 $$", {}, "killed by signal 9"),
        ("yes", {}, "too large"),
        (r"printf 'caf\351'", {}, "not UTF-8"),
        ("echo '<html>'", {"answer": "answer"}, "is not JSON | <html>"),
        ("""echo '{"text": 1}'""", {"answer": "answer"}, "with the keys text"),
    ],
)
def test_a_failure_is_an_error_with_its_reason(script, text, target, reason):
    (trial,) = script(text, **target).trials()
    assert (trial["verdict"], trial["answer"]) == ("error", None)
    assert reason in trial["reason"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [("a\0b", "NUL"), ("a\udc80", "surrogate"), ("a" * 500_000, "too long")],
    ids=["nul", "surrogate", "long"],
)
def test_a_query_that_no_argument_can_hold_is_an_error(script, query, reason):
    (trial,) = script("echo x", "{{query}}", rows=[{"query": query}]).trials()
    assert trial["reason"].startswith("request:")
    assert reason in trial["reason"]


@pytest.mark.parametrize(("text", "answer"), [("wc -c", "500000"), ("echo unread", "unread")])
def test_a_long_query_goes_through_standard_input(script, text, answer):
    assert script(text, rows=[{"query": "a\0" * 250_000}]).trials()[0]["answer"] == answer


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ({"command": "no-such-program"}, "can't find a program `no-such-program`"),
        ({"command": "./h.jsonl"}, "make it executable"),
        ({"command": ["{{query}}"]}, "may not choose the program"),
        ({"command": "./bot.sh | head"}, "no shell runs this"),
        ({"command": "./bot.sh 'a"}, "quote is left open"),
        ({"command": ["./bot.sh", "{{qeury}}"]}, "{{qeury}}"),
        ({"stdin": "{{expected}}"}, "is the reference"),
        ({"cache_hit": "cached"}, "Set `answer` too"),
        ({"env": {"A=b": "c"}}, "`NAME: value`"),
    ],
)
def test_a_bad_command_is_refused_before_it_runs(script, target, message):
    project = script("touch ran", **target)
    assert message in project.refusal("check")
    assert message in project.refusal("coverage")
    assert not (project.folder / "ran").exists()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("trap '' TERM; sleep 60 & echo $$ $! >> pids; wait", "did not end within 0.5 s"),
        ("sleep 60 & echo $! >> pids; echo fact 0", "still held its output"),
        ("echo $$ >> pids; while :; do echo .; sleep 0.1; done", "did not end"),
    ],
)
def test_a_command_that_never_ends_is_killed_with_all_it_started(script, text, reason):
    project = script(text, timeout="500ms")
    (trial,) = project.trials()
    assert trial["reason"].startswith("timeout:")
    assert reason in trial["reason"]
    wait_for_the_end_of(project.folder)


def test_an_interrupted_run_leaves_no_process(script):
    project = script("sleep 60 & echo $$ $! > draft; mv draft pids; wait")
    auditor = project.fork("coverage")
    wait_until((project.folder / "pids").exists)
    auditor.send_signal(signal.SIGINT)
    auditor.wait(20)
    wait_for_the_end_of(project.folder)


def test_waiting_in_our_own_queue_is_not_a_timeout_and_nothing_is_cached(script):
    options = {"rows": numbered(12), "concurrency": 2, "timeout": "1s"}
    project = script('sleep 0.2; echo "$1" >> ids', "{{uuid}}", **options)
    assert counts(project.standing(), "error_rate") == (0, 12)
    project.run("coverage", "--sample", "2")
    assert len(set((project.folder / "ids").read_text().split())) == 14


@pytest.mark.parametrize(
    "target",
    [
        {"env": {"API_KEY": TOKEN}},
        {"env": {"API_KEY": "${file:token}"}},
        {"command": ["./bot.sh", "--token", TOKEN]},
        {"command": ["./bot.sh", f"--api-key={TOKEN}"]},
    ],
)
def test_a_token_that_comes_back_is_written_nowhere(script, target):
    project = script(f'echo "refused $API_KEY $* {"." * 285}" >&2; exit 1', **target)
    (project.folder / "token").write_text(TOKEN)
    written = everything_written(project)
    assert "refused" in written
    assert "s3cr3t" not in written
    assert "+value" not in written


def test_a_new_token_keeps_the_window_and_a_new_argument_does_not(script):
    script("echo x", "--token", "first", env={"API_KEY": "a"}).run("coverage")
    project = script("echo x", "--token", "second", env={"API_KEY": "b"}, timeout="9s")
    assert counts(project.standing("status")) == (1, 1)
    assert counts(script("echo x", "--token", "first", "-v").standing("status")) == (0, 0)


@pytest.mark.parametrize(
    "shell", [["sh", "-c"], ["env", "A=1", "/bin/bash", "-o", "pipefail", "-ec"]]
)
def test_a_query_may_be_a_shells_argument_but_not_its_code(project, shell):
    project.configure({"type": "command", "command": [*shell, "echo {{query}}"]}, ONE)
    assert "would run the query as code" in project.refusal("check")
    project.configure(
        {"type": "command", "command": [*shell, 'echo "$2"', "sh", "-c", "{{query}}"]}
    )
    assert project.trials()[0]["answer"].strip() == "question 0"
