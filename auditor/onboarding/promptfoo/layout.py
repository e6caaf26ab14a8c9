"""Writes the imported audits as commented YAML. No comment holds a word of the user's."""

import re
from collections.abc import Iterator
from typing import Any

from auditor.onboarding.text import TOP, Tree, flow

_WIDTH = 100
_BLOCK = re.compile(r"\S.*(\n.*)+")
_ABOVE = {
    "checks": "Each row's own `checks` hold its test's assertions.",
    "contracts": "promptfoo fails on one failed test. These bound the share that may fail.",
    "schedule": "For `auditor serve`. To be paged, add `notify` beside `audits`.",
}


def config_text(audits: dict[str, Tree]) -> str:
    lines = [*TOP, "audits:"]
    for name, audit in audits.items():
        lines.append(f"  {flow(name)}:")
        for key, value in audit.items():
            lines += [f"    # {_ABOVE[key]}"] if key in _ABOVE else []
            lines += _lines(key, value, "    ", is_open=key in ("target", "checks", "contracts"))
        lines.append("")
    return "\n".join(lines)


def _lines(key: str, value: Any, indent: str, *, is_open: bool = False) -> Iterator[str]:
    start = f"{indent}{flow(key)}:"
    line = f"{start} {flow(value)}"
    if isinstance(value, str) and _suits_a_block(value):
        yield f"{start} |" + "-" * (not value.endswith("\n"))
        yield from (f"{indent}  {each}".rstrip() for each in value.removesuffix("\n").split("\n"))
    elif isinstance(value, dict) and value and (is_open or len(line) > _WIDTH):
        yield start
        for name, each in value.items():
            yield from _lines(name, each, f"{indent}  ")
    elif isinstance(value, list) and len(line) > _WIDTH:
        yield start
        yield from (f"{indent}  - {flow(each)}" for each in value)
    else:
        yield line


def _suits_a_block(text: str) -> bool:
    """Say whether a text of several lines reads back the same from under a `|`."""
    lines = text.removesuffix("\n").split("\n")
    is_tidy = all(each.isprintable() and each == each.rstrip() for each in lines)
    return bool(_BLOCK.fullmatch(text) and is_tidy and lines[-1])
