"""The public functions. Their docstrings are their reference."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, Literal, Never

from pydantic import AfterValidator, Field

from auditor.api.blocking import run_blocking, run_shielded
from auditor.api.comparing import Compared, compare_stored, weigh
from auditor.api.comparing_files import compare_files, files_among
from auditor.api.covering import cover_audits
from auditor.api.databases import database_location, existing_database
from auditor.api.exporting import run_of
from auditor.api.fixes import with_stored_fixes
from auditor.api.keywords import (
    NO_FILE,
    PathLike,
    checked,
    read_audit,
    read_config,
    read_live_audit,
)
from auditor.api.outputs import prepare_outputs
from auditor.api.results import CompareReport, Report
from auditor.api.status import catch_up, read_standing
from auditor.contracts.rates import rate_name
from auditor.errors import InputError, StoreError
from auditor.ingest.audit import FINGERPRINT, LiveAudit
from auditor.ingest.window import read_live_window
from auditor.model import Place, Trial
from auditor.replay.audit import Audit
from auditor.replay.coverage import Coverage
from auditor.replay.run_log import RunLog
from auditor.replay.window import read_window
from auditor.settings.config import Config
from auditor.settings.section import OpenShare, Positive, Share, Whole
from auditor.store.database import Database, Location, reading_if_any
from auditor.studies.compare.sides import Side

Holdout = PathLike | Mapping[str, Any] | Iterable[Mapping[str, Any]]
Target = Mapping[str, Any] | Callable[[str], Any]
Judge = str | Mapping[str, Any] | Callable[[str, str, list[str]], Any]


def coverage(
    *,
    holdout: Holdout | None = None,
    target: Target | None = None,
    judge: Judge | None = None,
    contracts: Mapping[str, Any] | None = None,
    config: PathLike | None = None,
    audit: str | None = None,
    database: PathLike | Literal[False] | None = None,
    sample: int | None = None,
    seed: int | None = None,
    until_decided: bool = False,
    export: PathLike | None = None,
    **settings: Any,
) -> Report:
    """Ask a hold-out's queries now, and report the rates. It also works inside a running loop.

    >>> report = coverage(
    ...     holdout=[{"query": "What is the capital of Norway?", "expected": "Oslo"}],
    ...     target=lambda query: "It is Oslo.",
    ...     contracts={"falsification_rate": {"max": 0.05}},
    ... )
    >>> report.state, report.rates["correct_rate"].k
    ('undecided', 1)

    `holdout`, `target`, `judge`, `contracts` and `settings` take what those keys of an audit take
    in a config, and replace them if `config` names one. `holdout` may also be a list of dicts, and
    `target`, `judge` or one of `checks` a plain or async function. Nothing is stored unless
    `database` is given, here or in the config. `sample` asks that many random queries, not all.
    `export` names a file to write the run to, which `compare` can read later.

    Raises InputError, which names the keyword, before any query is asked.
    """
    keys = settings | {"holdout": holdout, "target": target, "judge": judge, "contracts": contracts}
    options = database, sample, seed, until_decided, export
    return run_blocking(_covering(config, audit, keys, *options))


async def coverage_async(
    *,
    holdout: Holdout | None = None,
    target: Target | None = None,
    judge: Judge | None = None,
    contracts: Mapping[str, Any] | None = None,
    config: PathLike | None = None,
    audit: str | None = None,
    database: PathLike | Literal[False] | None = None,
    sample: int | None = None,
    seed: int | None = None,
    until_decided: bool = False,
    export: PathLike | None = None,
    **settings: Any,
) -> Report:
    """Do what `coverage` does, on the caller's event loop, where an async target then runs."""
    keys = settings | {"holdout": holdout, "target": target, "judge": judge, "contracts": contracts}
    options = database, sample, seed, until_decided, export
    return await run_shielded(await asyncio.to_thread(_covering, config, audit, keys, *options))


def _covering(
    config: PathLike | None,
    name: str | None,
    keywords: Mapping[str, Any],
    database: PathLike | Literal[False] | None,
    sample: int | None,
    seed: int | None,
    until_decided: bool,
    export: PathLike | None,
) -> Callable[[asyncio.Event], Coroutine[Any, Any, Report]]:
    """Check everything, and return the run to make."""
    sample = checked("sample", sample, Positive | None)
    seed = checked("seed", seed, Annotated[Whole, Field(ge=0, le=2**53)] | None)
    until_decided = checked("until_decided", until_decided, bool)
    audit = read_audit(config, name, keywords)
    if until_decided and not audit.contracts:
        raise InputError("until_decided: there is no contract to decide. Give `contracts`.")
    in_config = "database" in audit.config.settings.model_fields_set
    stores = in_config if database is None else database is not False
    location = _location(audit.config, database) if stores else None
    [audit] = with_stored_fixes([audit], location)
    file = None if export is None else Path(checked("export", export, Path))
    prepare_outputs({"export": file}, [audit], location)

    async def run(stop: asyncio.Event) -> Report:
        log, made = RunLog(stop), list[Trial]()
        log.listeners.append(made.append)
        (found,) = await cover_audits(
            [audit],
            location,
            lambda _: nullcontext(log),
            sample=sample,
            seed=seed,
            until_decided=until_decided,
            export=file,
        )
        if found.store_error:
            raise StoreError(f"not every trial was stored. {found.store_error}")
        trials = {Place(found.run_id or 0, each.position): each for each in made}
        return Report(found, trials, _side(audit, found), location)

    return run


def status(
    *,
    config: PathLike | None = None,
    audit: str | None = None,
    database: PathLike | None = None,
    **settings: Any,
) -> Report:
    """Report an audit's stored standing, and the trials in its window. It asks the target nothing.

    Name the audit with `config`, or with the keywords that `coverage` was given. Of a live audit,
    the trials are its newest 500 answers.
    """
    if config is not None and not settings and (live := read_live_audit(config, audit)):
        return _live_status(live, _location(live.config, database))
    found, now = read_audit(config, audit, settings), time.time()
    location, trials = _location(found.config, database), {}
    [found] = with_stored_fixes([found], location)
    with existing_database(location) as store:
        _catch_up(found, store)
        with reading_if_any(store) as transaction:
            standing = read_standing(transaction, found, now).standing(now)
            if transaction and (window := read_window(transaction, found, now)):
                entries = *window.entries(), *window.must_pass.values()
                trials = dict(window.verdicts.trials_at(each.place for each in entries))
    return Report(standing, trials, _side(found), location)


def _live_status(audit: LiveAudit, location: Location) -> Report:
    now, trials = time.time(), {}
    with existing_database(location) as store, reading_if_any(store) as transaction:
        standing = read_standing(transaction, audit, now).standing(now)
        if transaction:
            window = read_live_window(transaction, audit, now)
            trials = dict(window.trials_at(each.place for each in window.entries()))
    return Report(standing, trials, Side(audit.name, None, FINGERPRINT, [], None), location)


def compare(
    *sides: Report | int | PathLike,
    config: PathLike | None = None,
    database: PathLike | None = None,
    rate: str | None = None,
    level: float | str = 0.95,
    margin: float | str | None = None,
    **unknown: Never,
) -> CompareReport:
    """Tell whether the second side is worse than the first, query by query, or pick among more.

    The sides are all reports, stored or not, or all paths of exported runs, or all name stored
    trials as `auditor compare` does: a run's id, `AUDIT@last`, `AUDIT@previous`, `AUDIT` or
    `AUDIT@previous-setup`. Exported runs need no `database`, and a `config` only if their judges
    differ.
    """
    for keyword in unknown:
        raise InputError(
            f"{keyword}: unknown keyword. Use config, database, rate, level or margin."
        )
    rate = checked("rate", rate, Annotated[str, AfterValidator(rate_name)] | None)
    sure = float(checked("level", level, Annotated[Share, Field(ge=0.5, le=0.999999)]))
    within = None if margin is None else float(checked("margin", margin, OpenShare))
    if within and len(sides) > 2:
        raise InputError("margin: it takes two sides. Leave it out, or give one candidate.")
    if sides and all(isinstance(side, int | str | os.PathLike) for side in sides):
        loaded = read_config(config)
        with _about_sides():
            if files := files_among(sides, loaded):
                return CompareReport(compare_files(files, loaded, rate, sure, within))
        with existing_database(_location(loaded, database)) as store, _about_sides():
            names = [str(side) for side in sides]
            return CompareReport(
                compare_stored(store, loaded, names, rate, sure, within, _catch_up)
            )
    reports = [side for side in sides if isinstance(side, Report)]
    if len(set(reports)) < max(2, len(sides)):
        raise InputError("sides: give two or more different reports, or only files, ids or names.")
    if any(each._side.settings is None for each in reports):
        raise InputError("sides: live answers have no pairs. `auditor explain` compares two times.")
    judges = [
        (each._side.settings.judge.model_dump() if each._side.settings else None)
        for each in reports
    ]
    if any(each != judges[0] for each in judges):
        raise InputError("sides: these reports had different judges. Give them the same `judge`.")
    # Only within one database does a place name one trial.
    stored = {report._location for report in reports}
    apart = len(stored) > 1 or None in stored
    read = [report._as_side(-n if apart else None) for n, report in enumerate(reports, 1)]
    answers = {place: trial for _, trials in read for place, trial in trials.items()}
    return CompareReport(Compared(weigh([side for side, _ in read], rate, sure, within), answers))


@contextmanager
def _about_sides() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at("sides") from None


def _catch_up(audit: Audit, database: Database | None, **options: Any) -> None:
    if database:
        run_blocking(lambda stop: catch_up(audit, database, stop=stop, **options))


def _location(config: Config, database: object) -> Location:
    if database is None and config.document.path != NO_FILE:
        return database_location(config)
    if not isinstance(database, str | os.PathLike):
        raise InputError("database: give the path of a SQLite file, or a database's URL.")
    try:
        return database_location(config, os.fspath(database))
    except InputError as error:
        raise error.at("database") from None


def _side(audit: Audit, found: Coverage | None = None) -> Side:
    """Describe a run, or the window, as a side of a comparison that has no trials yet."""
    run = run_of(audit, found) if found else None
    return Side(audit.name, audit.settings, audit.fingerprint, [], run)
