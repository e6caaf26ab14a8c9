"""Works out which checks an audit has, and refuses those that could never apply."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256

from auditor.checks.checking import NamedCheck
from auditor.errors import InputError
from auditor.judges.identity import code_of_function
from auditor.model import Query
from auditor.settings.audits import AuditSettings
from auditor.settings.checks import (
    MAX_CHECKS,
    BaseCheck,
    GroundedSettings,
    PythonCheckSettings,
    ToolsSettings,
)
from auditor.settings.config import Config
from auditor.settings.secrets import Secrets, plain_references


def plan_checks(config: Config, audit: str, queries: Sequence[Query]) -> list[NamedCheck]:
    """List the config's checks, and then those that rows bring. Raises InputError."""
    settings, checks = config.replayed(audit), []
    for name, each in settings.checks.items():
        with config.document.blame("audits", audit, "checks", name):
            checks.append(named := NamedCheck(name, each, _version(config, audit, each, queries)))
            if not any(map(named.applies_to, queries)):
                raise InputError(f"this check applies to no row. {each.if_no_row()}.")
    with config.document.blame("audits", audit, "holdout"):
        for name, kind in _brought(queries, settings).items():
            try:
                version = _version(config, audit, kind, queries)
            except InputError as error:
                raise error.at(f"its rows bring the check `{name}`") from None
            checks.append(NamedCheck(name, kind, version, is_for_all=kind.type == "tools"))
        if len(checks) > MAX_CHECKS:
            limit = f"the limit of {MAX_CHECKS} checks"
            raise InputError(f"its rows bring more than {limit}. Let rows share a check's name.")
    return checks


def _brought(queries: Sequence[Query], audit: AuditSettings) -> dict[str, BaseCheck]:
    """Find the checks that only rows name, with no row's terms. `expected_tools` implies one."""
    found: dict[str, BaseCheck] = {}
    configured, expects_tools = audit.checks, False
    for part in (part for query in queries for part in query.parts):
        expects_tools |= part.expected_tools is not None
        for name in part.checks.keys() - configured.keys() if part.checks else ():
            terms = part.checks[name]
            if name not in found:
                found[name] = type(terms)(type=terms.type)
            elif found[name].type != terms.type:
                kinds = f"a {found[name].type} check and a {terms.type} check"
                raise InputError(f"rows call both {kinds} `{name}`. Rename one of them.")
            if not terms.applies_to(part):
                raise InputError(f"a row's check `{name}` checks nothing. {terms.if_no_row()}.")
    kinds_there = {each.type for each in (*configured.values(), *found.values())}
    if expects_tools and audit.target.reports_tool_calls and "tools" not in kinds_there:
        if "tools" in {*configured, *found}:
            raise InputError("nothing checks its `expected_tools`. Add a check of type `tools`.")
        found["tools"] = ToolsSettings(type="tools")
    return dict(sorted(found.items()))


def _version(config: Config, audit: str, check: BaseCheck, queries: Sequence[Query]) -> str:
    """Return a check's version. Raises InputError if the target gives it nothing to check."""
    target = config.replayed(audit).target
    if lacking := check.lacking(target, queries):
        raise InputError(f"{lacking}.")
    return version_of(config, check, {key: getattr(target, key) for key in check.reads})


def version_of(config: Config, check: BaseCheck, paths: Mapping[str, object]) -> str:
    """Hash a check's standard, and after a dot, its code and the `paths` to its evidence."""
    secrets = Secrets(config.folder)
    setup, code = check.setup(secrets), ""
    if isinstance(check, PythonCheckSettings):
        code, sources = code_of_function(check.function, config.folder)
        config.files.update(sources)
    elif isinstance(check, GroundedSettings):
        code = " ".join(each.name for each in (check.model, check.multilingual_model) if each)
    values = [*map(secrets.expand, plain_references(setup.get("endpoint", {})))]
    config.files.update(secrets.files)
    return f"{_hash([setup, values])}.{_hash([code, paths])}"


def _hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:5]
