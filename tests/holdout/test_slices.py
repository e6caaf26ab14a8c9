import json

import pytest

from auditor.errors import InputError
from auditor.holdout import Needs

ROWS = "query,answer,Topic,lang\na,1,Billing,en\nb,2, Billing ,en\nc,3,,de\n"


def by(*columns):
    return Needs(slices=columns)


def jsonl(*extras):
    return "".join(json.dumps({"query": f"q{n}", **e}) + "\n" for n, e in enumerate(extras))


def test_slices_are_sorted_shared_and_no_part_of_the_key(load):
    a, b, c = load(ROWS, needs=by("topic", "lang")).queries
    assert a.slices == (("lang", "en"), ("topic", "Billing"))
    assert b.slices is a.slices
    assert c.slices == (("lang", "de"), ("topic", "(blank)"))
    assert [q.key for q in load(ROWS).queries] == [a.key, b.key, c.key]


def test_a_value_is_safe_text_and_no_query_lacks_one(load):
    values = ["e\u0301 \n b\x1b", 2.5, True, None]
    text = jsonl(*({"meta": {"kind": value}} for value in values), {})
    queries = load(text, "h.jsonl", by("meta.kind")).queries
    assert [q.slices[0].value for q in queries] == ["é b\\x1b", "2.5", "true", *["(blank)"] * 2]


def test_likely_slips_are_warned_of(load):
    repeated, alike = load(ROWS + "d,4,billing,en\na,1,Sales,en", needs=by("topic")).warnings
    assert "count only in the first (1 in all, the first on line 6" in repeated
    assert "letter case" in alike and "`Billing` and `billing`" in alike


@pytest.mark.parametrize(
    ("extras", "column", "message"),
    [
        ([{"topic": "a"}], "topics", "nothing matches `by: topics`.*found are: query, topic"),
        ([{"topic": ["a"]}], "topic", r"1: .*a list or an object.*`topic\[0\]`"),
        ([{"topic": "x" * 101}], "topic", "limit of 100 characters"),
        ([{"topic": n} for n in range(200)], "topic", ":101: .*limit of 100 values"),
        ([{}], "Query", "put the query into metric labels"),
        ([{"ideal": "a"}], "expected", "put the reference into"),
        ([{"ideal": ["a"]}], "ideal[0]", "put the reference into"),
    ],
)
def test_a_column_unfit_for_slices_is_refused(load, extras, column, message):
    with pytest.raises(InputError, match=message):
        load(jsonl(*extras), "h.jsonl", by(column))


def test_a_slice_may_lie_beside_the_reference(load):
    text = jsonl({"gold": {"text": "a", "kind": "date"}})
    (query,) = load(text, "h.jsonl", by("gold.kind"), fields={"expected": "gold.text"}).queries
    assert query.slices == (("gold.kind", "date"),)


def test_the_judge_gets_its_columns_and_the_target_does_not(load):
    text = jsonl({"Choices": ["x", "y"], "answer": "x"}, {"answer": "y"})
    first, second = load(text, "h.jsonl", Needs(for_judge=["choices"])).queries
    assert (first.for_judge, second.for_judge) == ({"choices": ["x", "y"]}, {})
    assert first._replace(for_judge={}) == load(text, "h.jsonl").queries[0]
    with pytest.raises(InputError, match="nothing matches the judge's `options`"):
        load(text, "h.jsonl", Needs(for_judge=["options"]))
