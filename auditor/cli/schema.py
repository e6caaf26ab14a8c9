import click


@click.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors.

    After an upgrade, renew the copy beside a config with `auditor schema > auditor.schema.json`.
    """
    from auditor.settings.schema import schema_text

    click.echo(schema_text(), nl=False)
