"""A bot with passages, tools and conversations, for tests of checks."""

import json

from tests.support import numbered

EVIDENCE = {"context": "sources[*].text", "tool_calls": "calls", "keep": {"trace": "trace_id"}}


def questions(size):
    """Rows with no reference."""
    return [{"id": row["id"], "query": row["query"]} for row in numbered(size)]


def lookup(number):
    return {"name": "find_order", "arguments": {"id": number}}


def configure(project, server, rows, target=(), **audit):
    target = {"url": server.url, "retries": 0, **EVIDENCE, **dict(target)}
    project.configure(target, rows, holdout="holdout.jsonl", **audit)


def graded(project, serve, check, replies, rows=None, **target):
    """Run one check on these replies. Give each one's outcome and reason, in their order."""
    replies = [each if isinstance(each, dict) else {"answer": each} for each in replies]
    server = serve(lambda seen: replies[seen.number])
    given = [
        row | own for row, own in zip(questions(len(replies)), rows or [{}] * 999, strict=False)
    ]
    configure(project, server, given, target, checks={"it": check})
    found = {trial["id"]: trial["checks"]["it"] for trial in project.trials()}
    ordered = (found[row["id"]] for row in given)
    return [(each["outcome"], each["reason"]) for each in ordered]


def outcomes(findings):
    return [outcome for outcome, _ in findings]


def grader(serve, verdict):
    """Serve a model that grades by `verdict(prompt)`. Give the server, and its endpoint."""

    def reply(seen):
        said = verdict(seen.body["messages"][-1]["content"])
        if not isinstance(said, str | tuple):
            return said
        text = (
            said if isinstance(said, str) else json.dumps({"reason": said[1], "verdict": said[0]})
        )
        choice = {"message": {"content": text}, "finish_reason": "stop"}
        return {"choices": [choice], "usage": {"total_tokens": 11}}

    server = serve(reply)
    return server, {"type": "openai", "url": server.url, "model": "m", "retries": 0}
