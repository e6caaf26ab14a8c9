"""What a failed trial keeps of its failure."""

import asyncio
import json

import pytest
from aiohttp import web

from tests.support import numbered, on_both_databases, right

GRADER = """
def grade(query, answer, references):
    if query == "question 2":
        raise ValueError("x" * 1000)
    return True, "timeout: a reason may say anything"
"""


async def reply(seen):
    if seen.number == 0:
        await asyncio.sleep(600)
    return web.Response(status=400, text="timeout") if seen.number == 1 else right(seen)


def run(project, server, timeout, **settings):
    (project.folder / "grader.py").write_text(GRADER)
    target = {"url": server.url, "timeout": timeout, "retries": 0}
    judge = {"type": "python", "function": "grader:grade"}
    project.configure(target, numbered(4), judge=judge, **settings)
    project.run("coverage")


@on_both_databases
@pytest.mark.parametrize("store_answers", [True, False])
def test_export_gives_the_cause_of_each_failure(project, serve, store_answers):
    run(project, serve(reply), "1s", store_answers=store_answers)
    for flags in ([], ["--json"]):
        rows = map(json.loads, project.run("export", "bot", *flags).stdout.splitlines())
        assert {row["id"]: (row["verdict"], row["cause"]) for row in rows} == {
            "q0": ("error", "timeout"),
            "q1": ("error", "status"),
            "q2": ("unjudged", "exception"),
            "q3": ("correct", None),
        }


def test_a_long_failure_is_cut_at_400_characters(project, serve):
    run(project, serve(right), "30s")
    (reason,) = (row["reason"] for row in project.export() if row["cause"])
    assert reason.startswith("judge exception") and reason.endswith("x [cut]")
    assert len(reason.removeprefix("judge ").removesuffix(" [cut]")) == 400
