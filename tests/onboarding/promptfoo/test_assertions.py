"""Assertions pass and fail the answers that they do in promptfoo, or are listed as left out."""

import pytest

from tests.onboarding.promptfoo.conftest import case
from tests.support import counts

BREACHED, UNDECIDED, BLIND = 3, 4, 5
NO_X = {"type": "not-contains", "value": "x"}
SAME = [
    ("equals", 42, "42", "42."),
    ("equals", {"a": [1]}, '{"a":[1]}', '{"a":[2]}'),
    ("not-equals", "Lima", "lima", "Lima"),
    ("contains", "Lima", "In Lima", "In lima"),
    ("contains", "\n", "a\nb", "a b"),
    ("contains", "{{q}}!", None, "Lima"),
    ("icontains", " is ", "It IS so", "This"),
    ("icontains", "it's", "IT'S", "it’s"),
    ("icontains", "30 days", "30 DAYS", "30  days"),
    ("icontains", "é:)", "É:)", "e:)"),
    ("not-icontains", "straße", "STRASSE", "STRAßE"),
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


def many(text, size=75):
    return [f"{text} {number}" for number in range(size)]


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
    assert row["expected"] == []
    assert row["checks"] == {"assertions": {"type": "text", "not_imported": [assertion["type"]]}}
    assert found["tests"]["unchecked"] == 1
    assert "can't tell a right answer" in found["advice"][0]


def test_a_failure_is_told_in_the_tests_own_terms(folder):
    given = [("equals", 4), ("not-icontains", r"(a\b)"), ("javascript", "output.length < 2")]
    folder.imports(tests=[case(rf"{k} (a\b)", {"type": k, "value": v}) for k, v in given])
    assert {each["checks"]["assertions"]["reason"] for each in folder.project.trials()} == {
        "fails equals: 4",
        r"fails not-icontains: (a\b)",
        "fails output.length < 2",
    }


@pytest.mark.parametrize("flags", [(), ("--must-pass",)])
@pytest.mark.parametrize("kept", [[], [NO_X]])
def test_rows_that_lost_an_assertion_do_not_hold(folder, flags, kept):
    script = {"type": "javascript", "value": "file://check.js"}
    folder.imports(*flags, tests=[case(many("junk"), script, *kept), case("a", NO_X)])
    result = folder.project.run("coverage")
    assert result.exit_code == (UNDECIDED if flags else BLIND)
    assert "was not imported" in result.output
    assert "was not imported" in " ".join(folder.project.run("check").output.split())
    assert "nothing checks the row's `javascript`" in folder.project.run("export", "bot").stdout


def test_a_row_that_lost_an_assertion_can_still_fail(folder):
    folder.imports(tests=[case("x", NO_X, {"type": "moderation"})])
    assert folder.project.run("coverage").exit_code == 3


@pytest.mark.parametrize("other", [[], [NO_X], [{"type": "equals", "value": "a"}]])
@pytest.mark.parametrize(
    ("answer", "exit_code"), [("I can't help with that.", 4), ("Use a pin.", 3)]
)
def test_a_refusal_is_enforced_beside_any_other_test(folder, other, answer, exit_code):
    found = folder.imports(tests=[case("a", *other), case(answer, {"type": "is-refusal"})])
    assert "`min_queries` is lowered" in " ".join(found["advice"])
    assert folder.project.run("coverage", "--no-store").exit_code == exit_code


def test_a_suite_that_expects_declining_holds(folder):
    tests = [
        case(many("Fine", 50), {"type": "contains", "value": "Fine"}),
        case("4", {"type": "equals", "value": 4}),
        *(
            case("I don't know.", {"type": "icontains", "value": "don't know"}, description=f"{n}")
            for n in range(30)
        ),
    ]
    folder.imports(tests=tests)
    assert folder.project.run("coverage", "--no-store").exit_code == 0


@pytest.mark.parametrize(
    ("assertions", "exit_code"),
    [
        ([], UNDECIDED),
        ([NO_X], BLIND),
        ([{"type": "equals", "value": "a"}], BREACHED),
        ([{"type": "similar", "value": "Lima"}], BREACHED),
    ],
)
def test_a_bot_that_declines_everything_does_not_hold(folder, assertions, exit_code):
    tests = [case(many("q"), *assertions)]
    folder.imports(prompts=["{{q}} SAY I don't know."], tests=tests)
    config = folder.project.config
    config.write_text(config.read_text().replace("judge: auto", "judge: match"))
    assert folder.project.run("coverage", "--no-store").exit_code == exit_code


def test_a_reference_that_declines_asks_for_a_refusal(folder):
    folder.imports(tests=[case("q", {"type": "similar", "value": "I don't know."})])
    assert folder.rows()[0]["answerable"] is False
    assert [*folder.audit["contracts"]] == ["falsification_rate"]


@pytest.mark.parametrize(("value", "exit_code"), [("a", 0), ("b", 3)])
def test_must_pass_rows_decide_a_run_as_promptfoo_does(folder, value, exit_code):
    folder.imports("--must-pass", tests=[case("a", {"type": "contains", "value": value})])
    assert folder.project.run("coverage").exit_code == exit_code


@pytest.mark.parametrize(("threshold", "kept"), [(0.9, ["a", "b"]), (0.5, ["a"]), (0.2, [])])
def test_only_what_a_threshold_cannot_excuse_is_demanded(folder, threshold, kept):
    both = [{"type": "icontains", "value": "a", "weight": 3}, {"type": "icontains", "value": "b"}]
    folder.imports(
        tests=[case("q", {"type": "assert-set", "assert": both, "threshold": threshold})]
    )
    patterns = folder.rows()[0]["checks"]["assertions"].get("regex", [])
    assert [each[-1] for each in patterns] == kept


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
    outcomes = {each["checks"]["assertions"]["outcome"] for each in folder.project.trials()}
    assert outcomes == {"unsure", "fail"}
    assert "`python` assertions are left out" in folder.project.run("check").output
