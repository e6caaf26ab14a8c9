"""How long the review queue takes to save a mark and show the next answer, at two sizes.

Each mark is a form and the page that it leads to, from `auditor serve` on SQLite, over loopback.

The marks keep the contract undecided, which costs most. What grows is in turn the history, the live
window and the hold-out.
"""

import argparse
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from auditor.replay.operations import pause
from auditor.store.actions import Actor
from auditor.store.dialect import insert_new
from auditor.store.schema import texts, trials
from auditor.store.text import key_of_text
from benchmarks import live, pages, window
from benchmarks.scrape import serving

MARKS = 300
_HEADERS = {
    "Content-Type": "application/x-www-form-urlencoded",
    "Sec-Fetch-Site": "same-origin",
    "Cookie": f"auditor_browser={'0' * 16}; auditor_name=benchmark",
}


def marking(address: str, name: str) -> Iterator[float]:
    """Yield the milliseconds from each form to the next answer. The first starts the queue."""
    shared = {"audit": name, "queue": "yes", "who": "benchmark", "back": f"review/{name}"}
    form, chance = {"do": "next"}, random.Random(0)
    with closing(HTTPConnection(address)) as connection:
        while True:
            began = time.perf_counter()
            connection.request("POST", "/act", urlencode(shared | form), _HEADERS)
            (saved := connection.getresponse()).read()
            connection.request("GET", saved.headers["Location"][1:], headers=_HEADERS)
            page = connection.getresponse().read().decode()
            ms = 1000 * (time.perf_counter() - began)
            if not (place := re.search(r'data-place="([\d-]+)"', page)):
                raise SystemExit("the queue showed no answer")
            yield ms
            # About as many as the contract allows, so that it stays undecided, which costs most.
            verdict = "wrong" if chance.random() < 0.05 else "correct"
            form = {"do": "mark", "place": place[1], "verdict": verdict}


def history(folder: Path, size: int) -> None:
    pages.write_history(folder, size // pages.SAMPLE)


def traffic(folder: Path, size: int) -> None:
    with ExitStack() as stack:
        next(live.runs_of(folder, size, stack))


def holdout(folder: Path, size: int) -> None:
    folder.rmdir()
    with ExitStack() as stack, window.subject_in(folder, size, stack).database.writing() as writing:
        key = key_of_text(1, "x")
        insert_new(writing, texts, [(key, "x")])
        writing.execute(trials.update().values(answer_key=key))
        pause(writing, "bot", time.time() + 86_400, Actor("benchmark", time.time()))


SUBJECTS: dict[str, tuple[str, Callable[[Path, int], None]]] = {
    "Trials of 1,000 rows": ("bot", history),
    "Live answers": ("production", traffic),
    "Rows of a hold-out": ("bot", holdout),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000)
    sizes = 10_000, parser.parse_args().size
    print(f"| Stored | Median at {sizes[0]:,} | At {sizes[1]:,} | Ratio | 95% within | Slowest |")
    for title, (name, write) in SUBJECTS.items():
        with ExitStack() as stack:
            people = []
            for size in sizes:
                write(folder := Path(stack.enter_context(tempfile.TemporaryDirectory())), size)
                daemon = stack.enter_context(serving(folder / "auditor.yaml"))
                people.append(marking(daemon.address, name))
            # In turns, so that whatever else the machine does slows both alike.
            few, many = zip(*([*map(next, people)] for _ in range(MARKS)), strict=True)
        small, large = map(statistics.median, (few, many))
        tail = f"{statistics.quantiles(many, n=20)[-1]:.0f} ms | {max(many):.0f} ms"
        print(
            f"| {title} | {small:.0f} ms | {large:.0f} ms | {large / small:.2f} | {tail} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
