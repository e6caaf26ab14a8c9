"""A pytest plugin that fails, in CI, a test that would be skipped.

PYTEST_DONT_REWRITE: tests.support imports it before pytest does.
"""

import os

import pytest

NO_DATA = "the folder ../shared/data is absent"


def fail_if_skipped(report):
    if not (os.environ.get("CI") and report.skipped) or hasattr(report, "wasxfail"):
        return report
    *_, reason = report.longrepr
    if not (reason.endswith(NO_DATA) and os.environ.get("AUDITOR_TEST_WITHOUT_DATA")):
        report.outcome, report.longrepr = "failed", f"CI must skip no test. {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
