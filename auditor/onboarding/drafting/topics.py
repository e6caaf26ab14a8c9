"""Gives each section a topic, from few enough that a contract can be `by` them."""

from collections import Counter
from collections.abc import Callable, Sequence
from os.path import commonpath
from pathlib import PurePosixPath

from auditor.holdout.promoted import escaped
from auditor.onboarding.drafting import prompts
from auditor.onboarding.drafting.articles import Section
from auditor.onboarding.drafting.writer import Writer, together
from auditor.printable import one_line

MOST_TOPICS = 15
OTHER = "other"
TITLES_A_CALL = 20
_MOST_TOPICS_NAMED = 10
_MOST_TITLES_SHOWN = 100
_LONGEST_TOPIC = 60
_SHARE_COVERED = 0.7

Topics = dict[Section, str]


def own_topics(sections: Sequence[Section]) -> Topics | None:
    """Take the articles' categories, folders, titles or headings: the first that sorts them."""
    shared = len(PurePosixPath(commonpath([each.file for each in sections])).parts)
    labels: list[Callable[[Section], str]] = [
        lambda each: each.category,
        lambda each: "".join(each.file.split("/")[:-1][shared : shared + 1]),
        lambda each: each.headings[0],
        lambda each: "".join(each.headings[1:2]),
    ]
    for label in labels:
        found = {each: _tidy(label(each)) for each in sections}
        commonest = dict(Counter(filter(None, found.values())).most_common(MOST_TOPICS))
        # Topics of one section each would be slices of a row or two.
        is_coarse = label is not labels[-1] or len(commonest) * 3 <= len(sections)
        covers = sum(commonest.values()) >= _SHARE_COVERED * len(sections)
        if len(commonest) > 1 and covers and is_coarse:
            return {each: topic if topic in commonest else OTHER for each, topic in found.items()}
    if len(sections) <= MOST_TOPICS:
        return {each: _tidy(each.headings[0]) or OTHER for each in sections}
    return None


async def model_topics(sections: Sequence[Section], writer: Writer) -> Topics:
    """Have the model name some topics, and then sort the sections into them by their titles."""
    depth = 1 if len({each.headings[0] for each in sections}) > 1 else 2
    title_of = {each: one_line(" > ".join(each.headings[:depth]), 100) for each in sections}
    titles = sorted({*title_of.values()})
    shown = titles[:: len(titles) // _MOST_TITLES_SHOWN + 1]
    named = await writer.ask(prompts.name_topics(shown, _MOST_TOPICS_NAMED)) or {"topics": []}
    tidied = (_tidy(each) for each in named["topics"] if isinstance(each, str))
    topics = [*dict.fromkeys(filter(None, tidied))][:MOST_TOPICS]
    sorted_into: dict[str, str] = {}

    async def sort(some: list[str]) -> None:
        reply = await writer.ask(prompts.sort(some, [*dict.fromkeys([*topics, OTHER])])) or {}
        for title, said in zip(some, reply.values(), strict=False):
            if (topic := _tidy(str(said))) in topics:
                sorted_into[title] = topic

    if topics:
        starts = range(0, len(titles), TITLES_A_CALL)
        await together(sort(titles[start : start + TITLES_A_CALL]) for start in starts)
    return {each: sorted_into.get(title, OTHER) for each, title in title_of.items()}


def _tidy(label: str) -> str:
    """Write a topic as a metric's label, with nothing in it that could start a formula."""
    topic = one_line(label.lower().replace("_", " "), _LONGEST_TOPIC)
    if escaped(topic) != topic:
        return " ".join("".join(c if c.isalnum() else " " for c in topic).split())
    return topic
