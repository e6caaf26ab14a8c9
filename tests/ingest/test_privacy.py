"""What is kept of users' text, and for how long."""

import asyncio
import json
import time

from auditor.ingest.expiry import expire
from tests.ingest.traffic import DECLINED, answers, configure
from tests.support import on_both_databases, on_sqlite, slow_on_postgres

PRIVATE = "ann@example.com, 4111 1111 1111 1111 or +44 20 7946 0958"
MASKED = "[email], [card] or [phone]"


def on_disk(project):
    return b"".join(file.read_bytes() for file in project.folder.glob("auditor.db*"))


def ingest(project, records, *arguments):
    (log := project.folder / "log.jsonl").write_text("\n".join(map(json.dumps, records)))
    return project.run("ingest", "bot", str(log), *arguments)


def sweep(service):
    async def swept():
        return [what async for _, what, _ in expire(service.database, lambda: service.audit.config)]

    return asyncio.run(swept())


@on_sqlite
def test_every_field_is_masked_before_it_is_stored(project):
    contracts = {"i_dont_know_rate": {"max": 0.5, "by": "who"}}
    checks = {"shape": {"type": "json", "schema": {"properties": {"to": {"enum": ["x"]}}}}}
    configure(project, contracts=contracts, checks=checks)
    call = {"name": "mail", "arguments": {"to": PRIVATE, "api_key": "hunter2"}, "result": PRIVATE}
    record = {"query": PRIVATE, "answer": json.dumps({"to": PRIVATE}), "context": [PRIVATE]}
    record |= {"tool_calls": [call], "columns": {"who": PRIVATE}, "session": "ann@example.com"}
    record |= {"id": "ann@example.com/1", "thumbs": "down", "comment": PRIVATE}
    assert ingest(project, [record, {"id": 2, "query": "q", "error": PRIVATE}]).exit_code == 0
    first, failed = project.export()
    assert (first["query"], first["comment"], first["columns"]["who"]) == (MASKED,) * 3
    assert MASKED in failed["reason"]
    for secret in (b"ann@", b"4111", b"7946", b"hunter2"):
        assert secret not in on_disk(project)
    assert project.run("forget", "--session", "ann@example.com").stdout.startswith("Deleted")


def test_masking_can_be_narrowed(project):
    configure(project, live={"mask": ["card"]})
    ingest(project, answers(1, PRIVATE))
    assert project.export()[0]["answer"] == "ann@example.com, [card] or +44 20 7946 0958"


@on_sqlite
def test_without_stored_answers_only_the_counts_and_the_id_are_kept(project):
    configure(project, store_answers=False)
    ingest(
        project,
        [{"id": "a", "query": "my rash", "answer": DECLINED, "thumbs": "down", "comment": "itchy"}],
    )
    [row] = project.export()
    assert (row["id"], row["query"], row["verdict"], row["thumbs"]) == (
        "a",
        None,
        "abstained",
        "down",
    )
    assert b"rash" not in on_disk(project)
    assert b"itchy" not in on_disk(project)


@on_both_databases
def test_forget_deletes_a_sessions_text_wherever_it_is_and_keeps_the_counts(service):
    service.configure()
    own = answers(40, "My rash " * 900, session="s1", trace_id="t1")
    other, single = answers(1, session="s2"), answers(1, "A secret.")
    service.thumbs([own[0]["id"]], comment="It is itchy.")
    service.run(own + other + single)
    service.thumbs([own[1]["id"], "t1"], comment="Still itchy.")
    project = service.project
    assert json.loads(project.run("forget", "bot", "--session", "s1", "--json").stdout) == {
        "forgotten": 40
    }
    assert "1 answer." in project.run("forget", "--id", single[0]["id"]).stdout
    for word in (b"rash", b"itchy", b"secret"):
        assert word not in on_disk(project)
    service.run()
    rows = project.export()
    assert [row["answer"] for row in rows if row["answer_stored"]] == [other[0]["answer"]]
    assert [row["comment"] for row in rows if row["thumbs"]] == [None, None]
    assert service.standing().traffic[:2] == (42, 3)
    assert project.run("forget", "--session", "s1").stdout.startswith("No stored text")
    assert project.run("forget").exit_code == 2


@slow_on_postgres
def test_text_expires_after_30_days_also_once_its_audit_has_left_the_config(service):
    service.now = time.time() - 31 * 86_400
    service.configure(window="90d")
    service.run(answers(2500, DECLINED), after_s=2 * 86_400)
    service.run(answers(3))
    service.audit.config.settings.audits.clear()
    assert sweep(service) == ["the text of 2,500 answers"]
    service.configure(window="90d")
    assert sum(row["answer_stored"] for row in service.project.export()) == 3
    assert service.count() == (2500, 2503)


@on_both_databases
def test_retention_drops_whole_answers_but_none_of_the_window(service):
    service.now = time.time() - 10 * 86_400
    service.configure(window="8d", retention="1d")
    service.run(answers(5), after_s=5 * 86_400)
    service.run(answers(3), after_s=4 * 86_400)
    assert sweep(service) == ["5 old answers"]
    service.run(answers(1))
    assert [row["position"] for row in service.project.export()] == [6, 7, 8, 9]
    assert service.count() == (0, 4)
