"""Reads what a reply says beside its answer: that it failed, or where its flags and version are."""

from collections.abc import Mapping
from typing import Any

from auditor.onboarding.init.leaves import Leaf, snake
from auditor.onboarding.text import Tree

_ERROR_KEYS = ("error", "errors", "error_msg", "error_message", "errmsg", "err", "exception")
_SUCCESS_KEYS = ("success", "ok")
_CODE_KEYS = ("code", "status", "status_code", "errcode", "error_code")
_FAILED = ["error", "fail", "failed", "failure"]
_NO_ERROR = ("", "none", "null", "ok", "success", "false", "0")

# For each setting: the types of its value, and its names, the most telling first.
_FACTS: dict[str, tuple[tuple[type, ...], tuple[str, ...]]] = {
    "abstained": ((bool,), ("abstained", "declined", "refused", "is_refusal", "no_answer")),
    "cache_hit": ((bool,), ("cache_hit", "cached", "from_cache", "is_cached", "cache")),
    "confidence": ((float,), ("confidence",)),
}
_VERSIONS = (
    *("model_version", "model", "model_name", "model_id", "llm_model", "version", "app_version"),
    *("bot_version", "prompt_version", "index_version", "release", "build", "revision", "index"),
)
_CACHE_HEADERS = ("x-cache", "x-cache-status", "cf-aig-cache-status", "x-portkey-cache-status")
_HITS = ["HIT", "SEMANTIC HIT"]


def reports_failure(document: Any, *, has_answer: bool) -> bool:
    """Say whether this reply is an error, whatever its status."""
    if not isinstance(document, dict):
        return False
    for key, value in document.items():
        name = snake(key)
        if name in _ERROR_KEYS and _says_something(value):
            return True
        if name in _SUCCESS_KEYS and value is False:
            return True
        if name in ("status", "type", "result") and str(value).lower() in _FAILED:
            return True
        # Some services have other codes for success, so those count only where no answer came.
        is_code = name in _CODE_KEYS and type(value) is int and value != 0
        if is_code and (400 <= value < 600 or not (has_answer or 200 <= value < 300)):
            return True
    return list(document) == ["detail"]


def _says_something(error: Any) -> bool:
    if isinstance(error, dict):
        return error.get("code") != 0 and any(error.values())
    return bool(error) and str(error).lower() not in _NO_ERROR


def facts(found: list[Leaf], headers: Mapping[str, str]) -> Tree:
    """Return the settings that one reply leaves no doubt about."""
    own = [leaf for leaf in found if not leaf.is_evidence and "[*]" not in leaf.path]
    settings = cache_header(headers)
    for setting, (types, names) in _FACTS.items():
        for name in names:
            paths = {
                leaf.path
                for leaf in own
                if type(leaf.value) in types and name in (leaf.name, "_".join(leaf.names[-2:]))
            }
            if len(paths) == 1:
                settings[setting] = paths.pop()
                break
    settings |= version(found)
    for leaf in own:
        if leaf.name in ("cache", "cache_status") and str(leaf.value).lower() in ("hit", "miss"):
            settings.setdefault("cache_hit", {"path": leaf.path, "in": ["hit"]})
    flags = (_error_flag(leaf) for leaf in own if len(leaf.names) == 1)
    flag = next(filter(None, flags), None)
    return settings | ({"error": flag} if flag else {})


def version(found: list[Leaf]) -> Tree:
    """Return the setting for the version, if one key with a likely name has it."""
    texts = [leaf for leaf in found if isinstance(leaf.value, str) and not leaf.is_evidence]
    for name in _VERSIONS:
        named = [leaf for leaf in texts if name in (leaf.name, "_".join(leaf.names[-2:]))]
        if len({leaf.value for leaf in named if leaf.value}) == 1:
            return {"version": min((leaf.path for leaf in named), key=len)}
    return {}


def cache_header(headers: Mapping[str, str]) -> Tree:
    for name, value in headers.items():
        if name.lower() in _CACHE_HEADERS and value.upper() in ("MISS", "SEMANTIC MISS", *_HITS):
            hits = _HITS if "portkey" in name.lower() else _HITS[:1]
            return {"cache_hit": {"header": name, "in": hits}}
    return {}


def _error_flag(leaf: Leaf) -> Tree | None:
    """Make an `error` setting, so that a failure with status 200 isn't taken for an answer."""
    path, value = leaf.path, leaf.value
    if leaf.name in _ERROR_KEYS and not value:
        return {"path": path, "not": [0 if type(value) is int else False]}
    if leaf.name in _SUCCESS_KEYS and value is True:
        return {"path": path, "in": [False]}
    if leaf.name in _CODE_KEYS and type(value) is int and value in (0, 200):
        return {"path": path, "not": [value]}
    if leaf.name == "status" and str(value).lower() in ("ok", "success"):
        return {"path": path, "in": _FAILED}
    return None
