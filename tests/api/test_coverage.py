"""`auditor.coverage`, called as a user's program would call it."""

import asyncio
import json
import os
import signal
import threading
from functools import partial

import numpy as np
import pandas as pd
import pytest

import auditor
from tests.support import needs_model, numbered, on_both_databases, wrong_below

AT_MOST_10 = {"falsification_rate": {"max": "10%"}}


def bot(query, wrong=0):
    number = int(query.split()[-1])
    return "Something else." if number < wrong else f"It is fact {number}."


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    (folder := tmp_path / "working").mkdir()
    monkeypatch.chdir(folder)
    return folder


def test_rows_and_a_function_give_a_typed_report_and_no_file(in_an_empty_folder):
    report = auditor.coverage(
        holdout=numbered(100), judge="match", target=partial(bot, wrong=30), contracts=AT_MOST_10
    )
    wrong = report.rates["falsification_rate"]
    assert (report.state, report.run) == ("breached", None)
    assert (wrong.k, wrong.n, wrong.rate, wrong.level) == (30, 100, 0.3, 0.95)
    assert wrong.interval == pytest.approx((0.2190, 0.3961), abs=1e-4)  # Beta(31, 71)
    assert report.rates["cache_hit_rate"] == auditor.MeasuredRate(0, 0, None, None, 0.95)
    (contract,) = report.contracts
    assert (contract.rate, contract.state, contract.measured) == (
        "falsification_rate",
        "breached",
        wrong,
    )
    table = pd.DataFrame(report.trials)
    assert list(table.position) == list(range(100))
    assert set(table[table.verdict == "wrong"].id) == {f"q{n}" for n in range(30)}
    assert not list(in_an_empty_folder.iterdir())


def test_a_config_gives_what_the_command_gives_and_stores_nothing(project, serve):
    project.configure({"url": serve(wrong_below(7)).url}, numbered(60), contracts=AT_MOST_10)
    project.database.unlink()
    found = auditor.coverage(config=project.config, seed=1, sample=50).to_dict()
    assert not project.database.exists()
    printed = project.standing("coverage", "--no-store", "--seed", "1", "--sample", "50")
    for key in ("name", "state", "reason", "rates", "contracts", "seed", "errors"):
        assert found[key] == printed[key]


def test_keywords_replace_the_configs_keys(project, in_an_empty_folder):
    project.configure({"type": "recorded", "answer": "id"}, numbered(40), contracts=AT_MOST_10)
    assert auditor.coverage(config=project.config).state == "breached"
    assert auditor.coverage(config=project.config, target=bot).state == "holding"
    (in_an_empty_folder / "few.jsonl").write_text(json.dumps(numbered(1)[0]))
    few = auditor.coverage(config=project.config, target=bot, holdout="few.jsonl")
    assert len(few.trials) == 1


@needs_model
def test_a_dataframe_reads_as_its_file_would():
    rows = pd.DataFrame(
        {
            "Question": ["question 1", "question 2", "question 3"],
            "truth": [np.array(["fact 1", "one"]), np.int64(7), pd.NA],
            "topic": ["a", "b", "a"],
            "added": [pd.Timestamp("2026-01-01"), pd.NaT, pd.NaT],
        }
    )
    for given in (rows, rows.to_dict("records"), iter(rows.to_dict("records"))):
        report = auditor.coverage(
            holdout={"rows": given, "fields": {"expected": "truth"}},
            target=bot,
            contracts={"correct_rate": {"min": 0.5, "by": "topic"}},
        )
        verdicts = {each["query"][-1]: each["verdict"] for each in report.trials}
        assert verdicts == {"1": "correct", "2": "wrong", "3": "unjudged"}
        assert [(c.by, c.slice, c.measured.k) for c in report.contracts] == [
            ("topic", "a", 1),
            ("topic", "b", 0),
        ]


@needs_model
def test_a_row_is_text_and_never_a_reference_to_a_secret(monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2-hunter2")
    rows = [{"query": "What is ${TOKEN}?", "expected": "${TOKEN}"}]
    (trial,) = auditor.coverage(holdout=rows, target=lambda query: query).trials
    assert trial["answer"] == "What is ${TOKEN}?"


@needs_model
def test_a_function_that_fails_or_hangs_is_an_error_with_its_cause():
    released = threading.Event()

    def flaky(query):
        if query.endswith(" 0"):
            raise KeyError("no such topic")
        return released.wait() if query.endswith(" 1") else bot(query)

    target = {"type": "python", "function": flaky, "timeout": "1s"}
    report = auditor.coverage(holdout=numbered(20), target=target)
    released.set()
    causes = {each["id"]: each["cause"] for each in report.trials if each["cause"]}
    assert causes == {"q0": "exception", "q1": "timeout"}
    assert report.rates["error_rate"].k == 2


def test_a_judge_may_be_a_function():
    async def judge(query, answer, references):
        return query.endswith("3"), f"beside {references[0]}"

    report = auditor.coverage(holdout=numbered(5), target=bot, judge=judge)
    right = [each["reason"] for each in report.trials if each["verdict"] == "correct"]
    assert right == ["beside fact 3"]


@needs_model
def test_it_blocks_inside_a_running_loop_and_an_async_client_outlives_a_call():
    loops = set()

    async def target(query):
        loops.add(asyncio.get_running_loop())
        return bot(query)

    async def cell():
        return [auditor.coverage(holdout=numbered(3), target=target) for _ in range(2)]

    assert [each.rates["correct_rate"].k for each in asyncio.run(cell())] == [3, 3]
    assert [loop.is_closed() for loop in loops] == [False]


@needs_model
def test_the_async_form_asks_on_the_callers_loop():
    async def main():
        mine = asyncio.get_running_loop()

        async def target(query):
            return bot(query) if asyncio.get_running_loop() is mine else "Elsewhere."

        return await auditor.coverage_async(holdout=numbered(5), target=target)

    assert asyncio.run(main()).rates["correct_rate"].k == 5


def stuck_after_ten(on_stuck):
    asked = []

    async def target(query):
        asked.append(query)
        if len(asked) > 10:
            on_stuck()
            await asyncio.sleep(60)
        return bot(query)

    target = {"type": "python", "function": target, "concurrency": 1}
    return {"holdout": numbered(50), "target": target, "database": "kept.db"}


@needs_model
def test_a_cancelled_run_keeps_its_trials():
    async def main():
        task = asyncio.create_task(auditor.coverage_async(**keywords))
        tasks.append(task)
        await task

    tasks = []
    keywords = stuck_after_ten(lambda: tasks[0].cancel())
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(main())
    assert len(auditor.status(**keywords).trials) == 10


@needs_model
def test_ctrl_c_keeps_the_trials_and_does_not_wait_for_the_target():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A command may have left its own.
    keywords = stuck_after_ten(lambda: os.kill(os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        auditor.coverage(**keywords)
    assert len(auditor.status(**keywords).trials) == 10


@on_both_databases
def test_a_stored_run_is_what_status_and_export_find(project, serve, engine):
    project.configure({"url": serve(wrong_below(2)).url}, numbered(40), contracts=AT_MOST_10)
    named = {"database": project.database} if engine == "sqlite" else {}  # Else the config has it.
    auditor.coverage(config=project.config, database=False)
    assert auditor.status(config=project.config).trials == []
    report = auditor.coverage(config=project.config, **named)
    standing = auditor.status(config=project.config)
    assert standing.to_dict() | {"exit": 4} == project.standing("status")
    assert (standing.state, standing.rates) == (report.state, report.rates)
    assert standing.trials == report.trials
    for exported, record in zip(project.export(), report.trials, strict=True):
        assert exported["run"] == report.run
        assert record.items() <= exported.items()


def test_the_notebook_view_shows_answers_as_text():
    report = auditor.coverage(
        holdout=numbered(1), judge="match", target=lambda _: "<img src=x> [red] {code}"
    )
    assert "&lt;img src=x&gt; [red] {code}" in report._repr_html_()
    assert "<img src=x> [red] {code}" in str(report)


def test_only_a_holding_audit_passes_its_assertion():
    def report(size, target=bot):
        return auditor.coverage(
            holdout=numbered(size), judge="match", target=target, contracts=AT_MOST_10
        )

    report(40).assert_holding()
    report(5).assert_holding(allow_undecided=True)
    with pytest.raises(AssertionError, match="UNDECIDED"):
        report(5).assert_holding()
    with pytest.raises(AssertionError, match="BLIND"):
        report(40, lambda _: 1 / 0).assert_holding(allow_undecided=True)
