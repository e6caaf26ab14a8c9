"""Canaries that were minted or asked for, as text and as JSON. Only their ids are shown."""

import shlex
from collections import Counter
from pathlib import Path

from auditor.printable import printable
from auditor.report.data import Json
from auditor.report.printer import Printer
from auditor.studies.canaries.search import CanaryResult, LeakFinding, Search

_LISTED = 10
_HEADLINES = {
    LeakFinding.LEAKED: ("LEAKED", "bold red"),
    LeakFinding.BLIND: ("BLIND", "bold magenta"),
    LeakFinding.NONE_RETURNED: ("NONE RETURNED", "bold"),
}
_MEANINGS = {
    LeakFinding.LEAKED: (
        "This proves a leak: a code is 128 random bits, and no request held one. The target has "
        "read, or was trained on, a place where these were planted."
    ),
    LeakFinding.BLIND: (
        "This is no all-clear: a canary with no reply was not tested. Look with `auditor probe`, "
        "and ask again."
    ),
    LeakFinding.NONE_RETURNED: (
        "This proves nothing: a target can have seen the data and still not repeat a code."
    ),
}


def search_data(search: Search) -> Json:
    counts = search.counts
    return {
        "audit": search.audit,
        "finding": search.finding,
        "meaning": _MEANINGS[search.finding],
        **{result.value: counts[result] for result in CanaryResult},
        "canaries": [canary._asdict() for canary in search.canaries],
    }


class CanaryPrinter(Printer):
    def search(self, search: Search) -> None:
        word, style = _HEADLINES[search.finding]
        returned = [each.id for each in search.canaries if each.result is CanaryResult.RETURNED]
        counted = f"{len(returned):,} of {_canaries(len(search.canaries))}"
        self.wrapped(f"{search.audit}  {word}  {counted} came back", "", style)
        self.line("")
        for name in returned[:_LISTED]:
            self.field("returned", name)
        if len(returned) > _LISTED:
            self.field("", f"and {len(returned) - _LISTED:,} more, which --json lists")
        untested = Counter((each.result, each.reason) for each in search.canaries if each.reason)
        for (result, reason), count in untested.most_common(_LISTED):
            self.field(result, f"{count:,} ({reason})")
        if returned or untested:
            self.line("")
        self.wrapped(_MEANINGS[search.finding], "  ")

    def minted(self, count: int, path: Path, audit: str | None, *, as_rows: bool) -> None:
        command = ["auditor", "canary", "ask", audit or "AUDIT"]
        if as_rows:
            advice = "Add its rows to the hold-out, where they count toward no rate."
        else:
            advice = "Put its lines in the private documents, and keep this file from the target."
            command += ["--file", str(path)]
        advice += " Once the target has had time to be trained or indexed again, run:"
        self.wrapped(f"Wrote {_canaries(count)} to {path}.", "", "bold")
        self.wrapped(advice, "")
        self.line(f"\n    {printable(shlex.join(command))}")


def _canaries(count: int) -> str:
    return f"{count:,} {'canary' if count == 1 else 'canaries'}"
