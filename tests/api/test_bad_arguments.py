"""Every bad argument raises InputError, which starts with the keyword, before a query is asked."""

import pytest

import auditor
from tests.support import numbered

ITSELF = {}
ITSELF["again"] = ITSELF
HTTP = {"type": "http", "url": "http://127.0.0.1:1/"}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"holdout": None}, "holdout: this is required"),
        ({"holdout": 7}, "holdout: "),
        ({"holdout": "absent.csv"}, r"holdout: .*absent.csv: no such file"),
        ({"holdout": []}, "holdout: .*no queries"),
        ({"holdout": ["a question"]}, r"holdout: .*\[0\]"),
        ({"holdout": [{"query": "q"}, {"query": " "}]}, r"holdout: .*\[1\]"),
        ({"holdout": [{"query": object()}]}, "holdout: .* of type object"),
        ({"holdout": [ITSELF]}, "holdout: "),
        ({"holdout": {"query": ["q"], "expected": ["a"]}}, "holdout.query: unknown key"),
        ({"holdout": {"rows": [], "path": "a.csv"}}, "holdout: give either"),
        ({"holdout": {"rows": 7}}, "holdout: "),
        ({"target": None}, "target: this is required"),
        ({"target": "http://127.0.0.1:1/"}, "target: "),
        ({"target": lambda: ""}, r"target: .*function of \(query\)"),
        ({"target": {"type": "smoke"}}, "target: `type: smoke` is unknown"),
        ({"target": HTTP | {"timeuot": "1s"}}, "target.timeuot: .*Did you mean `timeout`"),
        ({"target": HTTP | {"body": {"q": {1}}}}, "target.body.q: .* of type set"),
        ({"target": HTTP | {"body": ITSELF}}, "target: nests deeper"),
        ({"target": HTTP | {"headers": {"Key": "${NOT_SET}"}}}, "target: .*NOT_SET is not set"),
        ({"target": {"type": "python", "function": "absent:ask"}}, "target: can't load"),
        ({"judge": "kind"}, "judge: `type: kind` is unknown"),
        ({"judge": lambda answer: True}, "judge: .*query, answer, references"),
        ({"contracts": {"wrong_rate": {"max": 0.1}}}, "contracts.wrong_rate: unknown key"),
        ({"contracts": {"error_rate": {"max": 5}}}, "contracts.error_rate.max: .*write 0.05"),
        ({"contracts": {"error_rate": 0.1}}, "contracts.error_rate: "),
        ({"contracts": [0.1]}, "contracts: "),
        ({"contract": {}}, "contract: .*Did you mean `contracts`"),
        ({"max_errors": 3}, "max_errors: "),
        ({"sample": 0}, "sample: "),
        ({"sample": True}, "sample: "),
        ({"seed": "any"}, "seed: "),
        ({"until_decided": True}, "until_decided: .*no contract"),
        ({"database": 7}, "database: "),
        ({"database": "mysql://me:hunter2@host/db"}, "database: mysql:// .*not supported"),
        ({"config": "absent.yaml"}, "config: absent.yaml: no such file"),
        ({"config": 7}, "config: "),
        ({"audit": "a/b"}, "audit: rename"),
        ({"audit": 7}, "audit: "),
    ],
)
def test_coverage_names_the_keyword(keywords, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    asked = []
    with pytest.raises(auditor.InputError, match=f"^{message}") as caught:
        auditor.coverage(**{"holdout": numbered(3), "target": asked.append} | keywords)
    assert "hunter2" not in str(caught.value)
    assert (asked, list(tmp_path.iterdir())) == ([], [])


def test_one_of_several_audits_must_be_named(project):
    project.write_holdout(numbered(3))
    audit = "{holdout: holdout.csv, target: {type: recorded, answer: expected}}"
    project.config.write_text(f"audits:\n  one: {audit}\n  two: {audit}\n")
    with pytest.raises(auditor.InputError, match=r"^audit: name one of one, two"):
        auditor.coverage(config=project.config)
    with pytest.raises(auditor.InputError, match=r"^audit: .* no audit `three`"):
        auditor.status(config=project.config, audit="three")
    assert auditor.coverage(config=project.config, audit="two").to_dict()["name"] == "two"


def test_status_needs_to_know_the_database():
    with pytest.raises(auditor.InputError, match=r"^database: "):
        auditor.status(holdout=numbered(3), target=str)


@pytest.mark.parametrize(
    ("sides", "keywords", "keyword"),
    [
        ((), {}, "sides"),
        ((1.5, 2.5), {}, "sides"),
        ((1, 2), {}, "database"),
        ((1, 2), {"database": "absent.db"}, "sides"),
        ((1, 2), {"rate": "wrong"}, "rate"),
        ((1, 2), {"levle": 0.9}, "levle"),
        ((1, 2), {"level": 0.05}, "level"),
        ((1, 2), {"margin": 2}, "margin"),
        ((1, 2, 3), {"margin": 0.02}, "margin"),
    ],
)
def test_compare_names_the_keyword(sides, keywords, keyword):
    with pytest.raises(auditor.InputError, match=f"^{keyword}: "):
        auditor.compare(*sides, **keywords)
