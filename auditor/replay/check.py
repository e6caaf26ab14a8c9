"""Works out what an audit will cost, and whether its hold-out can prove its contracts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from auditor.contracts.rates import JUDGED_RATES
from auditor.model import Expectation, Scope
from auditor.notifiers import make_notifier
from auditor.replay.audit import Audit
from auditor.replay.runner import open_runner
from auditor.settings.config import Config
from auditor.settings.target_base import LiveTarget
from auditor.settings.units import DAY_S


@dataclass(frozen=True)
class Outlook:
    """What `auditor check` reports of one audit."""

    name: str
    queries: int
    with_reference: int
    unanswerable: int
    schedule: str
    sample: int
    queries_per_day: float
    warnings: list[str]
    reserved: int
    """Set aside, beside `queries`. `status` says how many of them are unspent."""
    canaries: int


def look_ahead(audit: Audit) -> Outlook:
    settings, size = audit.settings, len(audit.holdout.queries)
    expects = Counter(query.expects for query in audit.holdout.queries)
    per_day = audit.run_size * DAY_S / settings.mean_period_s
    warnings = [*audit.holdout.warnings, *_too_small(audit, per_day * settings.window / DAY_S)]
    warnings += _too_tight(audit, per_day)
    warnings += _sends_the_reserve(audit)
    return Outlook(
        audit.name,
        size,
        expects[Expectation.ANSWER],
        expects[Expectation.DECLINE],
        settings.schedule,
        audit.run_size,
        per_day,
        warnings,
        len(audit.holdout.reserve),
        len(audit.holdout.canaries),
    )


def _too_small(audit: Audit, per_window: float) -> Iterator[str]:
    queries = audit.holdout.queries
    sizes = Counter((part, query.expects) for query in queries for part in (None, *query.slices))
    for name, group in groupby(audit.contracts, str):
        contracts = list(group)
        first = contracts[0]
        counted = set(Expectation) - {Expectation.UNKNOWN if first.rate in JUDGED_RATES else None}
        usable = {
            each.slice: sum(sizes[each.slice, kind] for kind in counted) for each in contracts
        }
        smallest = min(usable, key=usable.__getitem__)
        needed, least = first.queries_needed(), usable[smallest]
        needs = f"`{name}` needs {needed:,} queries to hold, even if none goes badly"
        if least < needed and smallest:
            short = sum(size < needed for size in usable.values())
            yield (
                f"{needs}, and {short} of its {len(usable)} slices have fewer: `{smallest.value}` "
                f"has {least:,} that count. Add queries, or merge slices."
            )
            if mute := sum(size < first.min_queries for size in usable.values()):
                whole = any(each.scope == Scope(first.rate) for each in audit.contracts)
                yield (
                    f"`{name}` can never find a breach in the {mute} of them with fewer than "
                    f"{first.min_queries:,}."
                    + ("" if whole else " Add a contract without `by`, which pools them.")
                )
        elif least < needed:
            yield f"{needs}, and the hold-out has {least:,} that count. Add queries."
        elif per_window * least / len(queries) < needed:
            yield (
                f"{needs}, and the schedule asks {int(per_window):,} in one `window`. "
                "Raise `sample` or `window`."
            )


def _too_tight(audit: Audit, per_day: float) -> Iterator[str]:
    settings, target = audit.settings, audit.settings.target
    if not isinstance(target, LiveTarget):
        return
    if (cap := settings.daily_cap) and cap.requests and cap.requests < per_day:
        yield (
            f"the schedule asks {per_day:,.0f} queries a day, and `daily_cap.requests` is "
            f"{cap.requests:,}, so the audit will go blind every day. Lower `sample`, or run it "
            "less often."
        )
    if target.rate_limit and target.rate_limit * DAY_S < per_day:
        yield (
            f"at its `rate_limit` a run takes {audit.run_size / target.rate_limit:,.0f} s, "
            "more than the schedule's period. Lower `sample`, or run it less often."
        )


def _sends_the_reserve(audit: Audit) -> Iterator[str]:
    for name in audit.peers if audit.holdout.reserve else ():
        if audit.config.settings.audits[name].holdout.reserve < audit.settings.holdout.reserve:
            yield (
                f"`{name}` reads the same hold-out and reserves less, so it sends queries of this "
                "reserve. If they reach the same system, give both the same `holdout.reserve`."
            )


async def check_connections(config: Config, audits: Iterable[Audit]) -> list[str]:
    """Open the targets and the notifiers, which reads their secrets. Return any warnings."""
    for audit in audits:
        async with open_runner(audit):
            pass
    warnings = []
    for index, notifier in enumerate(config.settings.notify):
        make_notifier(config, notifier)
        if notifier.name == f"{notifier.type}-2":
            warnings.append(
                f"{config.document.place(('notify', index))}: give each `{notifier.type}` a "
                "`name`, or removing one will hand its notices to the next."
            )
        for name in set(notifier.match.audit or ()) - set(config.settings.audits):
            place = config.document.place(("notify", index, "match", "audit"))
            warnings.append(f"{place}: there is no audit `{name}`, so it matches nothing.")
    return warnings
