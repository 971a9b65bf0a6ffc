"""The `lapse` command. Commands import what they need when they run, so that each starts quickly."""

import typer

app = typer.Typer(
    help="Lapse shows why a coding agent forgot.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    app()
