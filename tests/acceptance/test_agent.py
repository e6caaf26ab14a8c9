"""A daemon on MTRAG's conversations pages for each kind of regression, and shows its evidence."""

import asyncio
import html
import json
from collections import defaultdict

import pytest

from tests.checking import EVIDENCE, lookup
from tests.daemons import Daemon, fetch
from tests.support import needs_model, public_data, wait_until
from tests.web.test_views import words

OUTDATED = "This article has been withdrawn."
CHECKS = {"grounding": "grounded", "tools": "tools", "speed": {"type": "latency", "max": "1500ms"}}


def conversations():
    """Give the first two turns that have passages, of each of the 20 conversations."""
    whole = json.loads(public_data("mtrag_human_evaluations.json").read_text("utf-8"))
    texts = {each["document_id"]: each["text"] for each in whole["documents"]}
    found = defaultdict(list)
    for task in sorted(whole["tasks"], key=lambda task: int(task["Turn"])):
        if passages := [texts[each["document_id"]] for each in task["contexts"]]:
            found[task["task_id"].partition("<")[0]].append((task["input"][-1]["text"], passages))
    return [turns[:2] for turns in found.values()]


class Agent:
    """Quotes its first passage, which spares the model while all is well."""

    def __init__(self, talks):
        self.fault = None
        self._known = {(turns[0][0], n): turn[1] for turns in talks for n, turn in enumerate(turns)}

    async def __call__(self, seen):
        history = seen.body["history"]
        turn = len(history) // 2
        passages = self._known[history[0]["content"] if history else seen.body["question"], turn]
        lines = [line for line in passages[0].splitlines() if line.strip()]
        answer = max(lines, key=len).split(". ")[0]
        fault = self.fault
        await asyncio.sleep(1.6 * (fault == "speed" and turn))
        sources = [OUTDATED] if fault == "grounding" and not turn else passages
        calls = [lookup(turn + 900 * (fault == "tools"))]
        return {"answer": answer, "sources": [{"text": each} for each in sources], "calls": calls}


@pytest.mark.slow
@needs_model
def test_a_regression_in_the_passages_an_argument_or_the_latency_alone_pages(project, serve):
    agent, hook = Agent(talks := conversations()), serve(lambda _: {})
    rows = [
        {"turns": [{"query": q, "expected_tools": [lookup(n)]} for n, (q, _) in enumerate(turns)]}
        for turns in talks
    ]
    body = {"question": "{{query}}", "history": "{{history}}"}
    project.configure(
        {"url": serve(agent).url, "body": body, "concurrency": 20, **EVIDENCE},
        rows,
        {"notify": [{"type": "webhook", "url": hook.url}]},
        holdout="holdout.jsonl",
        schedule="every 1s",
        checks=CHECKS,
        contracts={f"{name}_failure_rate": {"max": 0.3, "min_queries": 15} for name in CHECKS},
    )
    daemon = Daemon(project)
    wait_until(lambda: daemon.standing()["state"] == "holding", 90)

    def pages():
        return [seen.body for seen in hook.seen if seen.body["status"] == "firing"]

    evidence = {"grounding": OUTDATED, "tools": "with id=900, and not 0", "speed": "max of 1.5 s"}
    for count, (agent.fault, shown) in enumerate(evidence.items(), 1):
        wait_until(lambda count=count: len(pages()) == count, 90)
        page = pages()[-1]
        assert (page["kind"], page["rate"]) == ("breach", f"{agent.fault}_failure_rate")
        assert shown in html.unescape(words(fetch(page["link"])[1]))
    wait_until(lambda: daemon.metric("contract_paging", rate="speed_failure_rate") == 1)
