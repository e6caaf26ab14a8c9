import os
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from auditor.cli import options
from auditor.cli.progress import step_bar
from auditor.printable import printable


@click.command(
    epilog="Exits 0 with any finding, and 2 for a bad file, one class, under 5 rows, or a learner "
    "that fails on the last block."
)
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--learner",
    metavar="MODULE:FACTORY",
    help="Call this to get an object with `fit` and `predict_proba`, whose columns follow "
    "`classes_`, as in sklearn.naive_bayes:GaussianNB. The module is installed or in this "
    "folder. The extra `learn` installs scikit-learn.",
)
@click.option(
    "--label",
    metavar="COLUMN",
    help="Take the labels from this column, and leave out rows that have none. Default: the "
    "first of label, labels, class, target, category and y.",
)
@click.option(
    "--feature",
    "features",
    multiple=True,
    metavar="COLUMN",
    help="Give the learner this column. Numbers arrive as a matrix, with NaN for blanks. "
    "Repeatable. Default: text, query, question or prompt, else all but id and index.",
)
@click.option(
    "--text", metavar="COLUMN", help="Give the learner only this column, as a list of strings."
)
@click.option("--decimal-comma", is_flag=True, help="Read 1,5 as 1.5.")
@options.table_options
@click.option(
    "--keep-order",
    is_flag=True,
    help="Don't shuffle the rows first. A file that is sorted by label then measures the sorting.",
)
@options.seed_option
@options.json_option
@click.option(
    "--demo",
    is_flag=True,
    help="Train a small network on true and on random labels. It needs no file and no extra.",
)
def bits(
    learner: str | None, keep_order: bool, seed: int | None, as_json: bool, demo: bool, **file: Any
) -> None:
    """Measure in bits what a learner learns from a labelled file.

    Each block of labels is coded by a learner that has seen only the rows before it, so fitting
    by memory saves nothing. FILE may have any format that a hold-out may. It needs no config,
    and the seed is 0 unless you give one.
    """
    seed = seed or 0
    if demo:
        _demo(seed, as_json)
        return
    if file["path"] is None or learner is None:
        raise click.UsageError("Give a labelled FILE and --learner MODULE:FACTORY, or try --demo.")
    if file["text"] and file["features"]:
        raise click.UsageError("A learner gets numbers or one text. Leave out --feature or --text.")

    from auditor.stats.code_length import block_ends
    from auditor.studies.bits.examples import LabelledFile, read_examples
    from auditor.studies.bits.learner import contained, load_factory
    from auditor.studies.bits.prequential import encode_and_control
    from auditor.studies.bits.report import BitsPrinter, file_data

    examples = read_examples(LabelledFile(**file))
    _warn(examples.notes)  # Before training, as they may be why a learner fails.
    notes: list[str] = []
    with (
        step_bar("Training", 2 * len(block_ends(len(examples.labels)))) as advance,
        contained(notes),
    ):
        code, shuffled = encode_and_control(
            load_factory(learner), examples, seed=seed, keep_order=keep_order, on_block=advance
        )
    _warn(notes)
    if as_json:
        run = {"learner": learner, "seed": seed, "keep_order": keep_order}
        found = file_data(examples, code, shuffled)
        options.print_json(run | found | {"warnings": examples.notes + notes})
    else:
        BitsPrinter().file(examples, code, shuffled)


def _warn(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"warning: {printable(note)}", err=True)


def _demo(seed: int, as_json: bool) -> None:
    context = click.get_current_context()
    for name in context.params.keys() - {"demo", "seed", "as_json"}:
        if context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError("--demo has its own data. It takes only --seed and --json.")
    # Read when numpy loads. On matrices this small, more threads only wait for each other.
    if "numpy" not in sys.modules:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from auditor.demo import clusters
    from auditor.studies.bits.report import BitsPrinter, demo_data

    with step_bar("Training", clusters.FITS) as advance:
        true, coin = clusters.run_experiment(seed, advance)
    fits = {"true": true, "coin": coin}
    if as_json:
        options.print_json({"seed": seed} | demo_data(fits))
        return
    setup = (
        f"{clusters.POINTS} points in two clusters at (±{clusters.CENTRE}, 0), sd "
        f"{clusters.SPREAD}. A {'-'.join(map(str, clusters.WIDTHS))} network, trained by "
        f"full-batch Adam at {clusters.RATE} for {clusters.STEPS:,} steps. Seed {seed}."
    )
    BitsPrinter().demo(setup, fits)
