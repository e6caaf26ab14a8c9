import shlex
from pathlib import Path

import click

from auditor.cli import options
from auditor.cli.default_config import default_config
from auditor.errors import InputError

_FILE = click.Path(path_type=Path)


@click.group("import")
def import_() -> None:
    """Write a config and a hold-out from another tool's config."""


@import_.command(epilog="Exits 0 once the files are written, and 2 if nothing is.")
@click.argument("file", type=_FILE)
@click.option(
    "--config",
    "-c",
    "config_path",
    type=_FILE,
    metavar="FILE",
    callback=lambda context, _, path: path or context.obj,
    help="Write the config here. Default: $AUDITOR_CONFIG, else ./auditor.yaml.",
)
@click.option(
    "--holdout",
    type=_FILE,
    metavar="FILE",
    help="Write the hold-out to this .jsonl file. Default: holdout.jsonl, beside the config. "
    "Audits that ask different tests get further files, with -2 and so on in their names.",
)
@click.option(
    "--provider",
    "providers",
    multiple=True,
    metavar="ID",
    help="Audit this provider in place of the config's. Write it as promptfoo does, as in "
    "openai:chat:MODEL or file://provider.yaml. It may be given several times.",
)
@click.option(
    "--grader",
    metavar="ID",
    help="Let this chat model grade rubrics and factuality. Default: the config's grader. If it "
    "names none, rubrics go to OpenAI when there is a key for it, or else to an audited model.",
)
@click.option(
    "--must-pass",
    is_flag=True,
    help="Make each test that has assertions a must-pass row, so that one failure breaches, as in "
    "promptfoo. Such rows count toward no rate, and there may be up to 500.",
)
@options.json_option
def promptfoo(
    file: Path,
    config_path: Path | None,
    holdout: Path | None,
    providers: tuple[str, ...],
    grader: str | None,
    must_pass: bool,
    as_json: bool,
) -> None:
    """Write a config and a hold-out from a promptfoo config, in YAML or JSON.

    Each provider with each prompt becomes an audit, each test a row, and the common assertions
    references or checks. It lists all that it leaves out or changes, with the place and what to do.

    A row that loses an assertion can fail, but is otherwise unsure until you delete its
    `not_imported`.

    These one-line scripts carry over. In JavaScript: `output.includes('a')`,
    `output.toLowerCase().includes('a')` and `output.startsWith('a')`, each also after `!`; `<`,
    `<=`, `>` or `>=` between `output.length` and a number; `===` between a field of
    `JSON.parse(output)` or of the first tool call and a plain value; and several of these joined by
    `&&`. In Python: `'a' in output` and `'a' in output.lower()`, each also with `not in`; bounds on
    `len(output)`; and several joined by `and`. No other does, such as one with `||`, `or`, a
    regular expression, a variable or several statements, or one in a file.

    It runs no script, sends no request and overwrites no file. A credential is saved as ${NAME},
    never as it is. It takes up to 200 audits and 100,000 tests, from files of up to 32 MiB, or
    4 MiB for YAML.
    """
    from auditor.onboarding.promptfoo.importing import Request, import_promptfoo
    from auditor.onboarding.promptfoo.report import ImportPrinter, imported_data

    usual = default_config()
    config = config_path or usual
    holdout = holdout or config.parent / "holdout.jsonl"
    if holdout.suffix != ".jsonl":
        raise InputError(f"{holdout}: the hold-out is written as JSON Lines. Name a .jsonl file.")
    imported = import_promptfoo(Request(file, config, holdout, providers, grader, must_pass))
    command = "auditor coverage" + ("" if config == usual else f" -c {shlex.quote(str(config))}")
    if as_json:
        options.print_json(imported_data(imported, command))
    else:
        ImportPrinter().show(imported, command)
