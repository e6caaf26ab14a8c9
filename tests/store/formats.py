"""One small history, as each format holds it. A new migration needs its function in `FORMATS`.

Two queries are asked under two setups. Each function changes the rows of the format before.
"""

import json

from auditor.store.text import key_of_text

RATE = "falsification_rate"
NOTICE = json.dumps(
    {"status": "firing", "kind": "breach", "key": "k1", "audit": "bot", "slice": None}
    | {"rate": RATE, "summary": "s", "reason": "r", "opened_at": "t", "link": "l"}
)
# By run: its setup, and the verdicts of the two queries.
RUNS = {
    1: (2, "correct", "error"),
    2: (1, "error", "correct"),
    3: (2, "wrong", "error"),
    4: (1, "abstained", "wrong"),
    5: (1, "wrong", "correct"),
}
# By setup and query: the run of its first ask, and whether its very first trial was an error.
FIRST_ASKS = {(1, 0): (4, True), (1, 1): (2, False), (2, 0): (1, False), (2, 1): (3, True)}


def _row(names, *values):
    return dict(zip(names.split(), values, strict=True))


def _trial(run, place, now):
    names = "run_id position asked_at verdict cache_hit"
    return _row(names, run, place, now - 10 + run, RUNS[run][1 + place], run > 2)


def _run(run, now):
    kind, slot = ("scheduled", now) if run == 5 else ("coverage", None)
    return (
        _row("id audit_id setup_id kind slot seed", run, 1, RUNS[run][0], kind, slot, 2**40)
        | _row("status started_at lease_until ended_at", "finished", *[now - 10 + run] * 3)
        | _row("trials failed answerable declined failure version", 2, 0, 2, 0, None, "v1")
    )


def _0001(tables, audit, now):
    keys = [query.key for query in audit.holdout.queries]
    reply = _row("reason confidence version tokens attempts latency_s", "why", 0.5, "v1", 7, 1, 0.1)
    tables["audits"] = [
        _row("id name config scheduled_since last_run_at", 1, "bot", "/a.yaml", now - 9, now - 5)
        | _row("paused_until reset_at blind_streak revision", now - 20, now - 30, 0, 9)
    ]
    tables["setups"] = [
        _row("id audit_id fingerprint", 1, 1, audit.fingerprint),
        _row("id audit_id fingerprint", 2, 1, "another"),
    ]
    tables["queries"] = [
        _row("audit_id key file_id text", 1, key, f"q{n}", f"question {n}")
        | _row("expected answerable sent", f'["fact {n}"]', True, None)
        for n, key in enumerate(keys)
    ]
    tables["runs"] = [_run(run, now) for run in RUNS]
    tables["trials"] = [
        _trial(run, n, now) | reply | {"query_key": key, "answer": f"é {run} {n}"}
        for run in RUNS
        for n, key in enumerate(keys)
    ]
    tables["latest"] = [
        _trial(run, n, now) | _row("setup_id query_key passes", setup, key, 1)
        for setup, run in ((1, 5), (2, 3))
        for n, key in enumerate(keys)
    ]
    tables["watches"] = [_row("setup_id rate slice state", 1, RATE, "", '{"cut": [2, 0]}')]
    tables["history"] = [_row("run_id rate slice k n", 5, RATE, "", 1, 2)]
    tables["totals"] = [_row("audit_id name value", 1, "wrong", 3)]
    tables["incidents"] = [
        _row("key audit_id kind rate", "k1", 1, "breach", RATE)
        | _row("opened_at closed_at opening closing", now - 5, None, NOTICE, None)
    ]
    tables["outbox"] = [
        _row("id incident_key notifier status", 1, "k1", "webhook", "firing")
        | _row("created_at claimed_until delivered_at", now - 5, None, None)
    ]


def _add(rows, **columns):
    for row in rows:
        row.update(columns)


def _0002(tables, audit, now):
    key, ended = audit.holdout.queries[0].key, now - 5
    _add(tables["incidents"], slice=None, by=None)
    _add(tables["runs"], judge_down=False)
    tables["spending"] = [
        _row("audit_id day requests tokens target_asked_at judge_asked_at", 1, 9, 10, 2**40, now, 0)
    ]
    tables["reviews"] = [
        _row("key setup_id query_key run_id position verdict", "r1", 1, key, 5, 0, "wrong")
        | _row("drawn_at window_k window_n marked marked_at", now, 1, 2, "wrong", now)
    ]
    tables["evidence"] = [_row("incident_key run_id position", "k1", 5, 0)]
    tables["changes"] = [
        _row("audit_id subject at before after", 1, subject, ended, None, value)
        for subject, value in (("setup", "1"), ("version", "v1"))
    ]
    point = {"at": ended, "k": 1, "n": 2}
    tables["trend"] = [
        _row("audit_id width_s bucket slice rate", 1, 2, int(ended // 2), "", RATE)
        | _row("kind began_at", "scheduled", ended)
        | {f"{end}_{name}": point[name] for end in ("low", "high", "last") for name in point}
    ]


def _0003(tables, audit, now):
    _add(tables["audits"], memorization_slot=now)
    _add(tables["setups"], endpoint="e")
    for row in tables["latest"]:
        run, erred = FIRST_ASKS[row["setup_id"], row["position"]]
        first = _trial(run, row["position"], now) | {"erred": erred}
        row.update({f"first_{name}": value for name, value in first.items()})
    tables["imports"] = [_row("audit_id text_key imported_at reserved", 1, -(2**62), now, True)]
    sides = ("exposed", "reserved", "others")
    tables["findings"] = [
        _row("setup_id run_id ended_at margin level", 2, 3, now, 0.1, 0.95)
        | {f"{side}_{name}": n for side in sides for n, name in enumerate(("failed", "k", "n"))}
    ]


def _0004(tables, audit, now):
    _add(tables["audits"], swept_run_id=1, swept_position=0)
    _add(tables["latest"], spared_run_id=None, spared_position=None)
    _add(tables["runs"], holder=2**62, dropped=None)
    _add(tables["trials"], screened=False)
    tables["draws"] = [
        _row("run_id query_keys passes_done first_pass limits", 5, "[1]", 0, True, "0a1b")
    ]
    tables["batches"] = [
        _row("run_id start stop holder lease_until ended halt", 5, 0, 1, 2**62, now, True, None)
    ]


def _0005(tables, audit, now):
    del tables["history"]
    _add(tables["runs"], cause=None, by_judge=None)
    _add(tables["incidents"], cause=None, recovered=None)
    for row in tables["batches"]:
        row.update(failure=row.pop("halt"), cause=None, by_judge=None)
    _add(tables["trials"], cause=None, quote_key=None)
    _add(tables["trials"], withheld=False, abstained=False, cut_short=False)
    texts = {}
    for row in tables["trials"]:
        for name in ("answer", "reason"):
            row[f"{name}_key"] = key = key_of_text(1, row[name])
            texts[key] = row.pop(name)
        if row["verdict"] == "error":
            row["cause"] = "other"
    tables["texts"] = [_row("key text", *each) for each in texts.items()]


def _0006(tables, audit, now):
    _add(tables["setups"], asking=None)
    _add(tables["runs"], judge=None)
    _add(tables["reviews"], judge=None, window_unsure=None)
    answer_key = tables["trials"][0]["answer_key"]
    tables["judgements"] = [
        _row("answer_key query_key judge audit_id", answer_key, -(2**62), "0a1b", 1)
        | _row("verdict reason", "unsure", "It leaves out a clause.")
    ]


def _0007(tables, audit, now):
    for row in tables["audits"]:
        del row["blind_streak"]
    _add(tables["audits"], memory=None)
    _add(tables["batches"], asker=None)
    _add(tables["incidents"], orphaned=None)


def _0008(tables, audit, now):
    _add(tables["queries"], further=None)
    _add(tables["trials"], checks="speed:0a1b2.c3d4e:pass", evidence_key=None, details_key=None)
    _add(tables["latest"], checks="speed:0a1b2.c3d4e:pass", first_checks=None)
    _add(tables["judgements"], turn=2)
    _add(tables["reviews"], check_name=None)


def _0009(tables, audit, now):
    _add(tables["audits"], ledger=None)
    _add(tables["runs"], first_answer=None, versions=None)
    first = _row("audit_id number", 1, 2**40)
    tables["answers"] = [
        first
        | _row("key session received_at counted leads", -(2**62), 2**62, now, True, False)
        | _row("verdict is_judged cache_hit complained", "wrong", True, None, True)
        | _row("checks sampled slices", "speed:0a1b2.c3d4e:pass", None, ",1,")
        | _row("version latency_s tokens feedback_id", "v1", 0.5, 7, 2**40)
    ]
    tables["answer_texts"] = [first | _row("said comment reasons", '{"id":"a"}', "No.", None)]
    tables["answer_aliases"] = [first | _row("key", 2**62)]
    tables["feedback"] = [
        _row("id audit_id key is_complaint comment received_at waits", 1, 1, 5, True, "", now, True)
    ]
    tables["trace_pieces"] = [
        _row("id audit_id trace session received_at is_root piece", 1, 1, 5, None, now, True, "{}")
    ]
    tables["slice_values"] = [_row("id audit_id by value first_answer", 1, 1, "plan", "pro", 2**40)]
    tables["check_jobs"] = [first | _row("lease_until grades", now, None)]
    tables["answer_marks"] = [
        first
        | _row("key drawn_at stratum sizes marked marked_at", "r2", now, 0, "[1,0,9]", "wrong", now)
    ]


def _0010(tables, audit, now):
    _add(tables["incidents"], acknowledged_by="on call", acknowledged_at=now)
    _add(tables["reviews"], picked=None, action_id=1)
    _add(tables["answer_marks"], picked=True, action_id=1, check_name="tone", check_version="0a")
    tables["actions"] = [
        _row("id audit_id at who kind what", 1, 1, now, "on call", "mark", "marked q0 wrong")
        | _row("subject note form undone", "5-0", "Why.", "f1", False)
    ]
    tables["fixes"] = [
        _row("action_id audit_id details", 1, 1, '{"kind": "add", "row_id": "live-1"}')
    ]
    tables["queue"] = [
        _row("key audit_id check_name drawn_at position", "r2", 1, "tone", now, 0)
        | _row("holder held_at skipped_by", "b1", now, "b2")
    ]


_STEPS = _0001, _0002, _0003, _0004, _0005, _0006, _0007, _0008, _0009, _0010
FORMATS = {add.__name__[1:]: add for add in _STEPS}


def rows_at(revision, audit, now):
    """Return each table's rows, as that format holds them."""
    assert revision in FORMATS, f"add what migration {revision} stores to {__file__}"
    tables = {}
    for each, add_rows in FORMATS.items():
        if each <= revision:
            add_rows(tables, audit, now)
    return tables


def rows_after_upgrade(revision, audit, now):
    """Return what the newest format must hold of a history that was written in an older one."""
    tables = rows_at(min(revision, "0004"), audit, now)
    tables.setdefault("batches", [])
    _0005(tables, audit, now)
    _0007(tables, audit, now)
    return {name: rows for name, rows in tables.items() if rows}
