"""Fills our own templates. All they print is escaped, with its control characters spelt out."""

import operator
import re
from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from auditor.contracts.rates import check_of, rate_named
from auditor.judges.verdict import without_reasoning
from auditor.model import Verdict
from auditor.printable import printable, timestamp
from auditor.report import words
from auditor.report.examples import turn_shown
from auditor.settings.template import as_text
from auditor.stats.percent import percent, setting_percent
from auditor.store.actions import MAX_NAME_CHARS
from auditor.web.actions import PAUSES_S
from auditor.web.browse import MOST_CHANGES, RANGES_S
from auditor.web.listing import ALL
from auditor.web.pages import links, posterior, titles

_STYLE, _SCRIPT = (
    (files(__package__) / "templates" / name).read_text("utf-8")
    for name in ("style.css", "script.js")
)
_STYLE_HASH, _SCRIPT_HASH = (
    b64encode(sha256(e.encode()).digest()).decode() for e in (_STYLE, _SCRIPT)
)
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:; form-action 'self'; "
    "base-uri 'none'"
)
SERVED_POLICY = (
    f"{POLICY}; script-src 'sha256-{_SCRIPT_HASH}'; connect-src 'self'; frame-ancestors 'none'"
)
_UNITS_S = {"d": 86_400, "h": 3600, "min": 60, "s": 1}
_STAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


def _moment(at: float, *, date: bool = True) -> str:
    moment = datetime.fromtimestamp(at, UTC)
    return (f"{moment.day} {moment:%b %Y}, " if date else "") + f"{moment:%H:%M:%S} UTC"


def _with_moments(sentence: str) -> str:
    """Spell the times in a sentence that the terminal shares as the pages spell theirs."""

    def spelt(found: re.Match[str]) -> str:
        try:
            return _moment(datetime.fromisoformat(found[0]).timestamp())
        except ValueError:  # A version's name may only look like a time.
            return found[0]

    return _STAMP.sub(spelt, sentence)


def _duration(seconds: float) -> str:
    """Spell a duration in its largest unit, and the next while that matters."""
    left = max(0, round(seconds))
    parts: list[tuple[int, str]] = []
    for unit, size in _UNITS_S.items():
        count, left = divmod(left, size)
        if count or parts:
            parts.append((count, unit))
    kept = parts[: 2 if parts and parts[0][0] < 10 else 1]
    return " ".join(f"{count} {unit}" for count, unit in kept if count) or "0 s"


def _as_text(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "percent": percent,
    "setting": setting_percent,
    "number": "{:,}".format,
    "moment": _moment,
    "with_moments": _with_moments,
    "slice_name": links.slice_name,
    "timestamp": timestamp,
    "duration": _duration,
    "without_reasoning": without_reasoning,
    "as_text": as_text,
    "merged": operator.or_,
    "place_name": "{0.run}-{0.position}".format,
    "sentence_case": lambda text: text[:1].upper() + text[1:],
}
_templates.globals |= {
    "STYLE": Markup(_STYLE),
    "SCRIPT": Markup(_SCRIPT),
    "POLICY": POLICY,
    "MAX_NAME_CHARS": MAX_NAME_CHARS,
    "PAUSES": [*PAUSES_S],
    "RANGES": [*RANGES_S, ALL],
    "VERDICTS": list(Verdict),
    "rate_named": rate_named,
    "check_of": check_of,
    "MOST_CHANGES": MOST_CHANGES,
    "turn_shown": turn_shown,
    "links": links,
    "posterior": posterior,
    "titles": titles,
    "words": words,
}


def render(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.html").render(values)
