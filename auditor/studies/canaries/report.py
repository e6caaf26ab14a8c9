"""What became of canaries, by their ids."""

from collections import Counter
from dataclasses import asdict
from typing import Any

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


def search_data(search: Search) -> dict[str, Any]:
    counts = search.counts
    return {
        "audit": search.audit,
        "finding": search.finding,
        "meaning": _MEANINGS[search.finding],
        **{result.value: counts[result] for result in CanaryResult},
        "canaries": [asdict(canary) for canary in search.canaries],
    }


class CanaryPrinter(Printer):
    def search(self, search: Search) -> None:
        word, style = _HEADLINES[search.finding]
        returned = [
            canary.id for canary in search.canaries if canary.result is CanaryResult.RETURNED
        ]
        total = len(search.canaries)
        counted = f"{len(returned):,} of {total:,} {'canary' if total == 1 else 'canaries'}"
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

    def minted(self, summary: str, advice: str, command: str) -> None:
        self.wrapped(summary, "", "bold")
        self.wrapped(advice, "")
        self.line("")
        self.line(f"    {command}")
