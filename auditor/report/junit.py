"""A run as JUnit XML: a suite for each audit, and a case for each contract and must-pass row."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from auditor.contracts.contract import State
from auditor.printable import one_line, printable, timestamp
from auditor.replay.coverage import Coverage
from auditor.replay.run_log import WRONG_ANSWERS_SHOWN
from auditor.report.examples import Fields, answer_fields, examples_of
from auditor.report.words import contract_figures, contract_name, describe_run

_COUNTED = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(coverages: Sequence[Coverage], *, allow_undecided: bool) -> str:
    """A case fails just when its state would make the exit code other than 0."""
    tags = {
        State.BREACHED: "failure",
        State.BLIND: "error",
        State.UNDECIDED: "skipped" if allow_undecided else "failure",
    }
    root = Element("testsuites", name="auditor")
    root.extend(_suite(coverage, tags) for coverage in coverages)
    for element in (root, *root):
        element.attrib |= {key: str(len(element.findall(f".//{t}"))) for key, t in _COUNTED.items()}
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode") + "\n"


def _suite(coverage: Coverage, tags: dict[State, str]) -> Element:
    standing = coverage.standing
    suite = Element(
        "testsuite",
        name=standing.name,
        time=f"{coverage.summary.ended_at - coverage.started_at:.3f}",
        timestamp=timestamp(coverage.started_at, "seconds").removesuffix("Z"),
    )

    def case(name: str, state: State, reason: str, details: str) -> None:
        element = SubElement(suite, "testcase", classname=standing.name, name=printable(name))
        if tag := tags.get(state):
            message = printable(f"{state}: {reason}")
            SubElement(element, tag, type=state, message=message).text = f"{message}\n{details}"
        else:
            SubElement(element, "system-out").text = printable(f"{reason}\n{details}")

    for each in standing.contracts:
        details = "{}: {} ({})".format(*contract_figures(each))
        case(contract_name(each.contract), each.state, each.reason, details)
    for key, name, state, reason in standing.must_pass:
        trial = coverage.log.must_pass.get(key)
        # Its number would name another row once one is added above it.
        name = one_line(trial.query.text, 80) if trial and not trial.query.id else name
        case(
            f"must pass: {name}",
            state,
            f"It {reason}.",
            _lines(answer_fields(trial)) if trial else "",
        )
    if not standing.contracts and all(
        row.state is not standing.state for row in standing.must_pass
    ):
        case("the target answers", standing.state, standing.reason, describe_run(coverage))
    if coverage.is_cut_off:
        case("the run ends", State.BLIND, "It was cut off.", describe_run(coverage))
    lines = [describe_run(coverage)]
    for title, _, trials, check in examples_of(coverage):
        lines += ["", f"{title}:"]
        lines += [f"\n{_lines(answer_fields(t, check))}" for t in trials[:WRONG_ANSWERS_SHOWN]]
    SubElement(suite, "system-out").text = "\n".join(lines)
    return suite


def _lines(fields: Fields) -> str:
    return "\n".join(f"{name:9} {value}" for name, value in fields)
