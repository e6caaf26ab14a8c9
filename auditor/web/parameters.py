"""Reads a page's parameters. Unknown ones are ignored, since mail and chat tools add their own."""

import re
from collections.abc import Mapping

from auditor.errors import InputError
from auditor.model import Verdict
from auditor.replay.base import BaseAudit
from auditor.web.browse import RANGES_S, PageOptions
from auditor.web.listing import ALL, Filters, NotFoundError
from auditor.web.pages.links import MOST_SEARCH_CHARS, slice_name


def read_choice(given: Mapping[str, str], audit: BaseAudit) -> PageOptions:
    slices = {slice_name(each.slice): each.slice for each in audit.contracts if each.slice}
    if (name := given.get("slice", "")) and name not in slices:
        raise NotFoundError("This audit has no such slice. Its page lists those that it has.")
    filters = read_filters(given)
    return PageOptions(
        _one_of(given, "range", [*RANGES_S, ALL]),
        slices.get(name),
        filters,
        _page(given, "incidents"),
        picks_verdict=not any(map(given.get, ("verdict", "check", "thumbs"))) and not filters.text,
    )


def read_filters(given: Mapping[str, str]) -> Filters:
    if len(text := given.get("q", "").strip()) > MOST_SEARCH_CHARS:
        raise InputError(f"Search for {MOST_SEARCH_CHARS} characters at most.")
    # The form sends back what the page picked, and so says which values those were.
    pairs = (each.partition(":") for each in given.get("picked", "").split())
    picked = tuple(name for name, _, value in pairs if given.get(name) == value)
    if text:
        given, picked = {name: given[name] for name in given if name not in picked}, ()
    verdict = _one_of(given, "verdict", [*Verdict, ALL]) or ALL
    asks = _one_of(given, "asks", ["first", "latest"])
    return Filters(
        None if verdict == ALL else Verdict(verdict),
        text,
        _page(given, "page"),
        given.get("check") or None,
        bool(_one_of(given, "thumbs", ["down"])),
        read_number(given, "before", 18),
        None if asks is None else "first" if asks == "first" else "latest",
        picked,
    )


def _one_of(given: Mapping[str, str], name: str, known: list[str]) -> str | None:
    if (value := given.get(name)) and value not in known:
        raise InputError(f"`{name}` must be one of {', '.join(known)}.")
    return value or None


def read_number(given: Mapping[str, str], name: str, most_digits: int = 9) -> int | None:
    if (value := given.get(name)) and not (
        re.fullmatch("[1-9][0-9]*", value) and len(value) <= most_digits
    ):
        raise InputError(f"`{name}` must be a whole number, from 1.")
    return int(value) if value else None


def _page(given: Mapping[str, str], name: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", value := given.get(name) or "1"):
        raise InputError(f"`{name}` must be a page's number, from 1.")
    return int(value)
