"""Says what a draft will cost, how far it has got, and what it made, as text or JSON."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Any

from auditor.onboarding.drafting.articles import Articles
from auditor.onboarding.drafting.cost import Cost, Price
from auditor.onboarding.drafting.journal import JOURNAL_NAME
from auditor.onboarding.drafting.output import is_listed
from auditor.onboarding.drafting.rows import Drop
from auditor.onboarding.drafting.run import Drafting
from auditor.printable import how_many


def estimate_text(articles: Articles, rows: int, cost: Cost, price: Price | None) -> str:
    return (
        f"Read {how_many(articles.files, 'article')}, "
        f"in {how_many(len(articles.sections), 'section')}.\n"
        f"Estimate for {how_many(rows, 'row')}: about {cost_text(cost, price)}. Dropped rows and a "
        "model's reasoning add to that."
    )


def estimate_data(articles: Articles, rows: int, cost: Cost, price: Price | None) -> dict[str, Any]:
    return {
        "articles": articles.files,
        "sections": len(articles.sections),
        "estimate": {"rows": rows, **_cost_data(cost, price)},
    }


def cost_text(cost: Cost, price: Price | None) -> str:
    used = f"{how_many(cost.calls, 'call')}, {cost.input_tokens + cost.output_tokens:,} tokens"
    if not price:
        return used
    money = cost.money(price)
    return f"{used}, costing {money:,.{2 if money >= 0.1 else 4}f}"


def progress_text(drafting: Drafting, price: Price | None) -> str:
    rows = f" ({drafting.done:,} of {drafting.wanted:,})" * drafting.step.startswith("Writing")
    return f"{drafting.step}{rows}: {cost_text(drafting.writer.spent, price)}"


def draft_text(drafting: Drafting, out: Path, price: Price | None) -> str:
    writer, rows = drafting.writer, drafting.rows
    topics = ", ".join(f"{topic} ({count:,})" for topic, count in _topics(drafting).items())
    reused = f" It reused {how_many(writer.reused, 'earlier call')}." * bool(writer.reused)
    about = "" if writer.is_counted else "about "
    used = [*_dropped(drafting), f"Used {about}{cost_text(writer.spent, price)}.{reused}"]
    if not rows:
        return "\n".join(used)
    return "\n".join(
        [
            f"Wrote {out}: {how_many(len(rows), 'row')}, {len(drafting.unanswerable):,} of them "
            f"unanswerable, model-written by {writer.model}.",
            f"Topics: {topics}.",
            *used,
            f"The replies stay in {out.with_name(JOURNAL_NAME)}, so another draft pays only for "
            "what is new.",
            "",
            "Read the rows before you trust a rate: a wrong label counts against your bot. Real",
            "customers ask other things, in other words. Then, with your bot's URL:",
            "",
            f"  {_next_command(out)}",
        ]
    )


def draft_data(drafting: Drafting, out: Path, price: Price | None) -> dict[str, Any]:
    writer = drafting.writer
    return {
        "holdout": str(out) if drafting.rows else None,
        "model": writer.model,
        "rows": len(drafting.rows),
        "unanswerable": len(drafting.unanswerable),
        "topics": _topics(drafting),
        "dropped": {cause.name.lower(): drafting.dropped[cause] for cause in Drop},
        "failed_calls": writer.failures.total(),
        "reused_calls": writer.reused,
        "used": _cost_data(writer.spent, price) | {"is_estimate": not writer.is_counted},
        "next": _next_command(out) if drafting.rows else None,
    }


def _dropped(drafting: Drafting) -> list[str]:
    dropped = drafting.dropped
    if not dropped:
        return []
    causes = (f"{count:6,}  {cause}" for cause, count in dropped.most_common())
    return [f"Dropped {how_many(dropped.total(), 'row')}:", *causes]


def notes_on(drafting: Drafting, out: Path) -> list[str]:
    plan, made = drafting.plan, len(drafting.answerable)
    notes = [
        f"gave up {how_many(count, 'call')}. {why}"
        for why, count in drafting.writer.failures.most_common(3)
    ]
    if 0 < made < plan.answerable:
        notes.append(
            f"these articles and this model gave {how_many(made, 'answerable row')}, of "
            f"{plan.answerable:,} wanted. More articles or a stronger model would give more."
        )
    if not drafting.can_check:
        notes.append(
            "no row is marked unanswerable, as this model missed answers that it was shown. "
            "A stronger one can check such rows."
        )
    elif (found := len(drafting.unanswerable)) < (wanted := plan.unanswerable(made)):
        notes.append(
            f"{how_many(found, 'unanswerable row')} passed the checks, of {wanted:,} wanted."
        )
    if any(is_listed(row.reference, out) for row in drafting.rows):
        notes.append(
            "a reference that could be taken for a formula, a list or another date is in the "
            "column `also_accepted`, with `expected` left blank."
        )
    return notes


def _next_command(out: Path) -> str:
    return f"auditor init --holdout {shlex.quote(str(out))} --url URL"


def _topics(drafting: Drafting) -> dict[str, int]:
    return dict(Counter(drafting.topics[row.section] for row in drafting.rows).most_common())


def _cost_data(cost: Cost, price: Price | None) -> dict[str, Any]:
    return cost._asdict() | {"money": price and round(cost.money(price), 6)}
