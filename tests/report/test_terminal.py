import os
import pty
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from auditor.contracts.contract import Contract
from auditor.contracts.rates import FALSIFICATION_RATE
from auditor.report.gauge import gauge
from auditor.stats.intervals import estimate
from tests.support import numbered, wrong_below

CONTRACT = {"falsification_rate": {"max": 0.05}}


def test_a_piped_report_is_plain_text_within_80_columns(project, serve):
    nasty = "\x1b[2J[bold]:smile: \u202e" + "東京" * 200
    server = serve(lambda seen: {"answer": nasty} if seen.number < 8 else wrong_below(0)(seen))
    project.configure({"url": server.url}, numbered(200), contracts=CONTRACT)
    report = project.run("coverage").stdout
    assert max(map(cell_len, report.splitlines())) <= 80
    assert "\x1b" not in report
    assert r"\x1b[2J[bold]:smile:" in report and r"\u202e" in report
    assert re.search(r"falsification_rate +8 of 200 +4.0% +2.1% to 7.7%", report)
    assert "UNDECIDED  falsification_rate at most 5%" in report
    assert "Too close to call" in report
    assert len(re.findall(r"expected +fact \d\n", report)) == 3


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_a_progress_bar_and_colour_unless_it_declines(project, serve, no_color):
    project.configure({"url": serve(wrong_below(0)).url}, numbered(100), contracts=CONTRACT)
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", "NO_COLOR": no_color, "PYTHONIOENCODING": "ascii"}
    process = project.start("coverage", stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    shown = b""
    with suppress(OSError):  # Linux's way to say that the other end has closed.
        while chunk := os.read(ours, 65_536):
            shown += chunk
    os.close(ours)
    assert process.wait() == 0
    assert b"100/100" in shown and b"HOLDING" in shown
    assert bool(re.search(rb"\x1b\[(1;)?3\dm", shown)) is not bool(no_color)


@given(st.integers(1, 10**6), st.floats(0, 1), st.floats(0.0001, 0.9999))
def test_the_gauge_draws_the_interval_on_its_true_side_of_the_threshold(n, share, threshold):
    contract = Contract(FALSIFICATION_RATE, "max", threshold)
    measured = estimate(round(n * share), n, level=0.95, prior=contract.prior)
    left, right = gauge(contract, measured).split()[1].split("|")
    low, high = min(measured.rate, measured.credible[0]), max(measured.rate, measured.credible[1])
    assert bool(left.strip(".")) is (low <= threshold)
    assert bool(right.strip(".")) is (high > threshold)
