"""Assertions pass and fail the answers that they do in promptfoo, or are listed as left out."""

import pytest

from tests.onboarding.promptfoo.conftest import case
from tests.support import counts

SAME = [
    ("equals", 42, "42", "42."),
    ("equals", {"a": [1]}, '{"a":[1]}', '{"a":[2]}'),
    ("not-equals", "Lima", "lima", "Lima"),
    ("contains", "Lima", "In Lima", "In lima"),
    ("contains", "\n", "a\nb", "a b"),
    ("contains", "{{q}}!", None, "Lima"),
    ("icontains", " is ", "It IS so", "This"),
    ("icontains", "it's", "IT'S", "it’s"),
    ("contains-any", ["a.b", 7], "17", "axb"),
    ("contains-all", '"1,000", x', "x 1,000", "x 000"),
    ("not-icontains-any", ["x", "LIMA"], "Quito", "lima"),
    ("starts-with", "It", "It is", "Is it"),
    ("regex", r"^\d+$", "12", "١٢"),
    ("regex", r"(?<c>o)[^]\k<c>", "o\no", "o\na"),
    ("word-count", {"min": 2, "max": 3}, "a\nb c", "a b c d"),
    ("is-json", "required: [a]", '{"a": 1}', '{"b": 1}'),
    ("contains-json", None, 'See {"a": 1}.', "See a."),
    ("javascript", "output.length < 3 && !output.includes('x')", "ab", "abc"),
    ("javascript", "JSON.parse(output).a.b === true", '{"a": {"b": true}}', '{"a": {"b": 1}}'),
    ("python", "'lima' in output.lower()", "LIMA", "Quito"),
]


def test_assertions_pass_and_fail_as_in_promptfoo(folder):
    wanted, tests = {}, []
    for kind, value, *answers in SAME:
        for answer, passes in zip(answers, (True, False), strict=True):
            if answer:
                wanted[name := f"{kind} {value!r} of {answer!r}"] = passes
                tests.append(case(answer, {"type": kind, "value": value}, description=name))
    assert folder.imports(tests=tests)["left_out"] == []
    assert folder.passes() == wanted


@pytest.mark.parametrize(
    ("assertion", "fields", "reason"),
    [
        ({"type": "javascript", "value": "require('fs').x()"}, {}, "is a script"),
        ({"type": "python", "value": "file://check.py"}, {}, "is a script"),
        ({"type": "equals", "value": "file://value.js"}, {}, "comes from a script"),
        ({"type": "cost", "threshold": 1}, {}, "`tokens` check"),
        ({"type": "regex", "value": "("}, {}, "Correct its value"),
        ({"type": "contains", "value": "{{unset}}"}, {}, "is blank"),
        ({"type": "contains", "value": "{{ range(9) }}"}, {}, "never run"),
        ({"type": "contains", "value": "{{env.HOME}}"}, {}, "no row may"),
        ({"type": "contains", "value": "a", "transform": "output[0]"}, {}, "`transform`"),
        (
            {"type": "contains", "value": "a"},
            {"options": {"transform": "f(output)"}},
            "`transform`",
        ),
        ({"type": "contains", "value": "a", "weight": 0}, {}, "a score decides"),
        ({"type": "contains", "value": "a"}, {"assertScoringFunction": "file://s.js"}, "a score"),
        ({"type": "llm-rubric", "value": "Is kind"}, {}, "--grader"),
        ({"type": "tool-call-f1", "value": ["f"]}, {}, "`tool_calls`"),
    ],
)
def test_a_row_that_lost_its_assertion_is_not_checked(folder, assertion, fields, reason):
    found = folder.imports(tests=[case("a", assertion, **fields)])
    [note], [row] = found["left_out"], folder.rows()
    assert reason in note["what"] + note["remedy"]
    assert note["places"][0].endswith("tests.0.assert.0")
    assert (row["expected"], row["not_imported"]) == ([], [assertion["type"]])
    assert "checks" not in row
    assert found["tests"]["unchecked"] == 1
    assert "can't tell a right answer" in found["advice"][0]


def test_an_unchecked_row_counts_toward_no_rate_and_need_not_pass(folder):
    tests = [case("a", {"type": "equals", "value": "b"}), case("c", {"type": "moderation"})]
    assert "1 UNCHECKED" in folder.run(tests=tests).stdout
    standing = folder.project.standing()
    assert counts(standing) == counts(standing, "assertions_failure_rate") == (1, 1)
    assert standing["exit"] == 3
    folder.run("--must-pass", "-c", "b.yaml", "--holdout", "b.jsonl", tests=tests)
    assert [row.get("must_pass") for row in folder.rows("b.jsonl")] == [True, None]


@pytest.mark.parametrize(("value", "exit_code"), [("a", 0), ("b", 3)])
def test_must_pass_rows_decide_a_run_as_promptfoo_does(folder, value, exit_code):
    folder.imports("--must-pass", tests=[case("a", {"type": "contains", "value": value})])
    assert folder.project.run("coverage").exit_code == exit_code


@pytest.mark.parametrize(("threshold", "kept"), [(0.9, ["a", "b"]), (0.5, ["a"]), (0.2, None)])
def test_only_what_a_threshold_cannot_excuse_is_demanded(folder, threshold, kept):
    both = [{"type": "icontains", "value": "a", "weight": 3}, {"type": "icontains", "value": "b"}]
    folder.imports(
        tests=[case("q", {"type": "assert-set", "assert": both, "threshold": threshold})]
    )
    assert folder.rows()[0].get("checks", {}).get("assertions", {}).get("contains") == kept


def test_references_are_never_widened(folder):
    given = [("equals", "Lima"), ("factuality", "3/4/2019"), ("similar", "Peru")]
    found = folder.imports(tests=[case("When?", *({"type": k, "value": v} for k, v in given))])
    assert folder.rows()[0]["expected"] == ["3/4/2019"]
    assert (folder.audit["judge"], folder.audit["holdout"]["dates"]) == ("auto", "as_written")
    assert found["assertions"]["left_out"] == {"similar": 1}
    assert "factuality" in found["changed"][0]["what"]


def test_a_rubric_is_graded_by_the_configs_grader(folder):
    grader = {"id": "openai:chat:grader", "config": {"apiBaseUrl": folder.base}}
    rubric = {"type": "llm-rubric", "value": "Is {{tone}}, unlike {% raw %}{{x}}{% endraw %}"}
    folder.imports(
        defaultTest={
            "vars": {"tone": "polite"},
            "assert": [rubric],
            "options": {"provider": grader},
        },
        tests=[case("please", description="kind"), case("go", description="curt")],
    )
    assert folder.passes() == {"kind": True, "curt": False}
    graded = [seen.body for seen in folder.server.seen if seen.body.get("model") == "grader"]
    assert len(graded) == 2
    assert "Is polite" in str(graded[0])


def test_tests_of_tool_calls_become_expected_tools(folder):
    model = {"id": "openai:small", "config": {"apiBaseUrl": folder.base}}
    name = {"type": "equals", "value": "weather", "transform": "output[0].function.name"}
    city = "JSON.parse(output[0].function.arguments).city === '{}'".format
    tests = [
        case("CALL weather", {"type": "tool-call-f1", "value": "weather"}, description="named"),
        case("CALL time", name, description="another"),
        case("CALL weather", name, {"type": "javascript", "value": city("Rome")}, description="in"),
        case(
            "CALL weather", name, {"type": "javascript", "value": city("Oslo")}, description="out"
        ),
    ]
    folder.imports(providers=[model], tests=tests)
    assert folder.passes() == {"named": True, "another": False, "in": True, "out": False}


def test_a_file_of_tests_is_a_holdout_as_it_is(folder):
    lists = {"type": "contains-any", "value": ["Lima", "x"]}
    tests = [case(f"SAY {city}", lists, {"type": "python"}) for city in ("Lima", "Quito")]
    contracts = {"assertions_failure_rate": {"max": 0.5}}
    target = {"url": folder.server.url, "body": {"q": "{{query}}"}}
    folder.project.configure(target, tests, holdout="t.jsonl", contracts=contracts)
    assert counts(folder.project.standing(), "assertions_failure_rate") == (1, 2)
    assert "`python` assertions are left out" in folder.project.run("check").output
