"""Random fixes to files of every format: the exported file is the hold-out with its fixes."""

import csv
import io
import json
import random
import re
from contextlib import suppress

import pytest
from openpyxl import load_workbook

from auditor.errors import InputError
from auditor.holdout.canary import Canary
from tests.holdout.workbooks import workbook
from tests.support import seeds

AWKWARD = [
    *("=1+1", "'=x", "-5, or +5?\n@you; =cmd", 'Say "é";\tthen | stop', "#N/A", "007", "a|b"),
    *('["x"]', "한글 🙂", "_x000D_ _x005F_", "a\u2028b", 'x, "=y"', "fact 0", "fact 1", "\\", "}]"),
]
CANARY = Canary("0123456789abcdef0123456789abcdef")
COLUMNS = ["id", "Question", "answer", "topic", "answerable", "must_pass", "turns", "notes"]


def some_rows():
    plain = [
        [f"q{n}", f"question {n}", f"fact {n}", "ab"[n % 2], "", "", "", "é"] for n in range(6)
    ]
    turns = ["Hello", {"query": "And?", "expected": 2.5}, {"query": "So?", "answerable": False}]
    return [
        *plain,
        plain[0],
        ["", "twin", "fact 0", "a", "", "", "", ""],
        ["", "twin", "fact 1", "b", "", "", "", ""],
        ["", "twin", "", "b", "", "", "", ""],
        ["none", "Who wins?", "", "c", "false", "", "", 'a "quote", and\na line'],
        ["must", "Is it safe?", "No", "a", "", "true", "", ""],
        ["talk", "", "", "b", "", "", turns, ""],
        ["canary", CANARY.question, CANARY.secret, "", "", "", "", ""],
    ]


def cells():
    rows = [[json.dumps(c) if isinstance(c, list) else c for c in row] for row in some_rows()]
    return [["Our questions"], COLUMNS, *rows[:3], COLUMNS, *rows[3:]]


def table(**dialect):
    csv.writer(out := io.StringIO(), **dialect).writerows(cells())
    return out.getvalue()


def objects():
    return [{k: v for k, v in zip(COLUMNS, row, strict=True) if v} for row in some_rows()]


def nested():
    rows = [each | {"answer": [{"text": each.get("answer", "")}]} for each in objects()]
    rows = [{k: v for k, v in row.items() if k != "answer" or "turns" not in row} for row in rows]
    return json.dumps({"data": [{"title": "t", "qas": rows[n::4]} for n in range(4)]}, indent=1)


FILES = {
    "csv": ({"path": "h.csv"}, table),
    "separator": ({"path": "h.csv", "separator": "|", "reserve": 0.3}, table),
    "cp1252": ({"path": "h.csv", "encoding": "cp1252"}, lambda: table(delimiter=";")),
    "utf-16": ({"path": "h.txt", "encoding": "utf-16"}, lambda: table(delimiter="\t")),
    "plain": (
        {"path": "h.tsv"},
        lambda: "\n".join("\t".join(r).replace("\n", " ").replace('a "q', '"q') for r in cells()),
    ),
    "xlsx": ({"path": "h.xlsx"}, lambda: workbook(cells())),
    "jsonl": ({"path": "h.jsonl"}, lambda: "\ufeff" + "\r\n".join(map(json.dumps, objects()))),
    "json": ({"path": "h.json", "separator": "|"}, lambda: json.dumps(objects(), indent=2)),
    "index": (
        {"path": "h.json", "records": "$.*"},
        lambda: json.dumps({f"k{n}": each for n, each in enumerate(objects())}),
    ),
    "nested": (
        {"path": "h.json", "records": "data[*].qas[*]", "fields": {"expected": "answer[*].text"}},
        nested,
    ),
}


def facts(holdout):
    parts = holdout.queries, holdout.reserve, holdout.must_pass, holdout.canaries
    return [[(q.key, q.text, q.references, q.slices) for q in each] for each in parts]


def act(desk, chance):
    row, text = chance.choice([*desk.fixed.holdout]), chance.choice(AWKWARD)
    standing = [each.action.id for each in desk.listed() if not each.action.undone]
    match chance.choice(["accept"] * 4 + ["flag", "add", "add", "undo"]):
        case "accept":
            desk.accept(row, text, turn=chance.randint(1, len(row.parts)))
        case "flag":
            desk.flag(row)
        case "add":
            reference = chance.choice([*AWKWARD, "", ""])
            desk.add(text, reference, answerable=bool(reference), columns={"topic": "=d"})
        case "undo" if standing:
            desk.undo(chance.choice(standing))


@seeds(2, quick=1)
@pytest.mark.parametrize("kind", FILES)
def test_the_exported_file_loads_as_the_fixes_do_and_they_then_change_nothing(desk, kind, seed):
    (settings, write), chance = FILES[kind], random.Random(f"{kind} {seed}")
    content = write()
    desk.configure(
        content if kind == "xlsx" else content.encode(settings.get("encoding", "utf-8")),
        holdout=settings,
        body={"session": "{{uuid}}"},
        contracts={"falsification_rate": {"max": 0.5, "by": "topic"}},
    )
    for _ in range(2):
        for _ in range(12):
            with suppress(InputError):
                act(desk, chance)
        before, states = desk.fixed.holdout, desk.states()
        assert "applied" in states

        data = desk.put_in_place()

        after = desk.fixed.holdout
        assert facts(desk.audit.holdout) == facts(before) == facts(after)
        assert desk.audit.holdout.text_keys == before.text_keys == after.text_keys
        assert after.fixed == before.fixed
        assert desk.states() == [each.replace("applied", "in the file") for each in states]
        assert desk.export() == data
    if kind == "xlsx":
        written = [c for row in load_workbook(desk.path).active.iter_rows() for c in row]
        assert {each.data_type for each in written if each.value} == {"s"}
    elif "json" not in settings["path"]:
        text = data.decode(settings.get("encoding", "utf-8"))
        assert not re.search(r'[,;|\t\n] *"* *[-+=@]', text)
