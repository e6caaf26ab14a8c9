"""The sentences that lead an explanation. They claim no more than its tests show."""

from auditor.contracts.rates import JUDGED_RATES, MUST_PASS_RATE, Count, rate_named
from auditor.printable import one_line, timestamp
from auditor.stats.intervals import wilson
from auditor.stats.mixes import VersionChange
from auditor.stats.percent import percent, setting_percent
from auditor.studies.explain.contrast import CauseShift, SliceShift, is_beyond_chance, shifts
from auditor.studies.explain.findings import Explanation
from auditor.studies.explain.sources import SourceShift

_HOW_EXACT = {"since": "since", "halfway": "since", "incident": "at about", "search": "at about"}
_SLICE_LEVEL = 0.999
"""The worst of many slices is picked, so it takes strong evidence to blame it."""


def when(moment: float) -> str:
    return timestamp(moment, "seconds")


def share(counted: Count) -> str:
    return percent(counted.k / counted.n) if counted.n else "-"


def describe_version(found: Explanation, change: VersionChange) -> str:
    old, new = (one_line(text, 120) for text in (change.before, change.after))
    return f"from {old} to {new} " + (
        f"at {when(change.at)}" if found.is_live else f"in run {change.run}"
    )


def describe_runs(first: int, last: int) -> str:
    return f"run {first}" if first == last else f"runs {first} to {last}"


def conclusion(found: Explanation) -> list[str]:
    """Return two sentences: what happened, and then what points to a cause."""
    what, clues = _findings(found)
    return [what, _capitalized("; ".join(clues) + ".")]


def conclusion_in_points(found: Explanation) -> tuple[str, list[str]]:
    """Return what happened, and each thing that points to a cause as a sentence of its own."""
    what, clues = _findings(found)
    return what, [_capitalized(f"{each}.") for each in clues]


def _findings(found: Explanation) -> tuple[str, list[str]]:
    if not (found.onset and found.last):
        what, more = _without_trials(found)
        return what, [more.removesuffix(".")]
    start = when(found.began_at) + ("" if found.is_live else f" (run {found.onset.place.run})")
    return _what(found, start, found.onset.basis), _clues(found)


def _capitalized(sentence: str) -> str:
    """Begin with a capital, unless the first word may be someone's name for a column."""
    return sentence[0].upper() + sentence[1:] if sentence.startswith(("the ", "it ")) else sentence


def _without_trials(found: Explanation) -> list[str]:
    if incident := found.incident:
        ended = incident.closing and f" The page closed at {when(incident.closed_at or 0)}."
        return [
            f"{found.audit.name} paged at {when(incident.opened_at)} for a lack of traffic, so "
            "there are no answers to compare.",
            incident.opening.reason + (ended or ""),
        ]
    if found.is_live:
        return [
            f"{found.audit.name} has no assessed answers, so there is nothing to explain.",
            "Send some to `auditor serve`, or `auditor ingest` a log.",
        ]
    return [
        f"{found.audit.name} has no runs yet, so there is nothing to explain.",
        "`auditor coverage` makes one.",
    ]


def _what(found: Explanation, start: str, basis: str) -> str:
    shift, notice = found.shift, found.incident and found.incident.opening
    subject = str(notice.topic) if notice and notice.rate else found.rate
    if notice and not notice.rate:
        return f"The audit went blind at {start}. {notice.reason.rstrip('.')}."
    if found.rate == MUST_PASS_RATE:
        return f"{shift.after.k:,} of {len(found.after):,} must-pass rows failed at {start}."
    if found.is_live and notice and found.rate in JUDGED_RATES and not shift.after.n:
        return f"{notice.summary}. That rests on people's marks, which don't date a change."
    if found.is_live and not found.after:
        return f"No answer has counted since {start}."
    if not found.after and found.last:
        return f"Run {found.last.id} made no trials: {found.last.failure or 'it was cut off.'}"
    if shift.is_significant:
        moved = "rose" if (shift.difference or 0) > 0 else "fell"
        figures = f"from {share(shift.before)} to {share(shift.after)}"
        if shift.is_paired and shift.paired.pairs < min(shift.before.n, shift.after.n):
            n = shift.paired.pairs
            old, new = (percent(k / n) for k in (shift.paired.k_a, shift.paired.k_b))
            figures = f"from {old} to {new} on the {n:,} queries asked on both sides,"
        at = _HOW_EXACT.get(basis, "at")
        return f"{subject} {moved} {figures} {at} {start}."
    if notice:
        limit = f"{notice.bound} {setting_percent(notice.threshold or 0)}"
        state = f"{subject} is {share(shift.after)}, against {limit}"
        if not found.before:
            first = "answer" if found.is_live else "run"
            return f"{state}, and has been so since the first {first}, at {start}."
        return f"{state}. It was {share(shift.before)} before {start}: no significant change."
    if not found.before:
        return f"There is nothing before {start} to compare with."
    return f"Nothing changed significantly: no rate since {start} differs from before."


def _clues(found: Explanation) -> list[str]:
    shift, noun, clues = found.shift, found.noun, []
    is_story = shift.is_worse or found.incident is not None
    if found.setup_changed:
        clues.append("the setup changed (what is asked, of whom, or how it is judged)")
    if is_story and (blamed := _blame_version(found)):
        clues.append(blamed)
    elif change := _version_at_split(found):
        clues.append(f"the {_whose(found)} version went {describe_version(found, change)}")
    if shift.is_significant and (flips := shift.paired).pairs:
        clues.append(f"{len(flips.worse):,} queries got worse and {len(flips.better):,} better")
        if shift.is_worse and not shift.is_paired and not flips.worse:
            clues.append("the change is in queries that only one side asked")
    if is_story and found.sources:
        clues.append(_about_sources(found.sources))
    if is_story and not found.part and (worst := _carrier(found)):
        column, value = worst.part
        clues.append(f"{column}={value} has {percent(worst.share or 0)} of the {found.failures}")
    if top := _rising_cause(found):
        clues.append(f"{top.after:,} of {len(found.after):,} {noun} failed with `{top.cause}`")
    if found.blind:
        runs = describe_runs(found.blind[0].id, found.blind[-1].id)
        clues.append(f"the audit was blind in {runs}, left out here, so a change may be older")
    if found.recovery_run:
        clues.append(f"it has improved since {_run(found, found.recovery_run)}")
    if not clues:
        k, n, *_ = shift.after
        clues.append(f"{k:,} of {n:,} {noun} count as {rate_named(found.rate).word}")
    if run := found.dropped_through:
        older = "" if found.changed or found.incident else ", so a change may be older"
        lost = f"runs up to {run} are left out, as `retention` has dropped trials"
        clues.append(("`retention` has dropped older answers" if found.is_live else lost) + older)
    return clues


def _whose(found: Explanation) -> str:
    return "service's" if found.is_live else "target's"


def _run(found: Explanation, run: int) -> str:
    """Name the run that follows "after". A live audit's is known better by its time."""
    return f"about {when(found.last.started_at)}" if found.is_live and found.last else f"run {run}"


def _rising_cause(found: Explanation) -> CauseShift | None:
    """Find the commonest cause that has grown. Live sides differ in size, so it takes a test."""
    if not found.is_live:
        return next((top for top in found.causes[:1] if top.after > top.before), None)
    old, new = len(found.before), len(found.after)
    return next((c for c in found.causes if _rose(Count(c.before, old), Count(c.after, new))), None)


def _rose(before: Count, after: Count) -> bool:
    """Say whether a share is clearly higher than before, or there at all if nothing came before."""
    if not before.n:
        return after.k > 0
    return after.k * before.n > before.k * after.n and is_beyond_chance(before, after)


def _about_sources(sources: SourceShift) -> str:
    failing, changed, others, others_changed, *_ = sources
    if failing == 1:
        return f"the answer that got worse has {'other' if changed else 'the same'} sources"
    if not changed:
        order = f", {sources.reordered:,} in another order" if sources.reordered else ""
        return f"the {failing:,} answers that got worse have the same sources as before{order}"
    said = f"the sources changed for {changed:,} of the {failing:,} answers that got worse"
    beside = (
        f"{'against' if sources.is_telling else 'and for'} {others_changed:,} of {others:,} others"
    )
    return f"{said}, {beside}" if others else said


def _version_at_split(found: Explanation) -> VersionChange | None:
    """Find the change of version between the two sides, unless the trials speak against it."""
    if not (found.onset and found.previous) or found.onset.by_version is False:
        return None
    split = found.onset.place.run
    between = range(min(found.previous.id + 1, split), split + 1)
    change = next((each for each in found.versions if each.run in between), None)
    if change and not found.onset.by_version:
        old = [seen for seen in found.after if seen.version in change.waning]
        if shifts(found.before, old, found.audit.contracts, found.rate)[found.rate].is_worse:
            return None  # The old version got worse too.
    return change


def _blame_version(found: Explanation) -> str | None:
    """Name the version with most of the new failures, if that is more than its fair share."""
    total = sum(each.new_failures for each in found.version_shares)
    if not total:
        return None
    worst, replies = found.version_shares[0], sum(each.after for each in found.version_shares)
    is_heavy = wilson(worst.new_failures, total, _SLICE_LEVEL)[0] > worst.after / replies
    if not (is_heavy and 2 * worst.new_failures > total):
        return None
    return (
        f"the {_whose(found)} version {one_line(worst.version, 40)} gave {worst.after:,} of "
        f"{replies:,} replies and {worst.new_failures:,} of {total:,} {found.failures}"
    )


def _bad(found: Explanation, counted: Count) -> Count:
    k, n, *_ = counted
    return Count(k if found.shift.paired.event_is_bad else n - k, n)


def _carrier(found: Explanation) -> SliceShift | None:
    """Find the slice with the most new failures, if that is clearly more than its fair share."""
    total = len(found.new_failures)
    heavy = [
        each
        for each in found.slices
        if total and wilson(each.new_failures, total, _SLICE_LEVEL)[0] > each.share_of_queries
    ]
    if found.is_live:  # Its failures are all of them, and a slice may always have had the most.
        heavy = [each for each in heavy if _rose(_bad(found, each.before), _bad(found, each.after))]
    return max(heavy, key=lambda each: each.new_failures, default=None)
