import click


@click.command(epilog="To renew the copy beside a config: auditor schema > auditor.schema.json")
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    from auditor.settings.schema import schema_text

    click.echo(schema_text(), nl=False)
