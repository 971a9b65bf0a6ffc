"""The `lapse` command. Commands import what they need when they run, so that each starts quickly."""

import typer

from dashboard.cli import access, check, data, doctor, hook, import_logs, mcp, reanalyze, replay, serve, worker

app = typer.Typer(
    help="Lapse shows why a coding agent forgot.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.demo)
app.command()(worker.worker)
app.command()(access.login)
app.add_typer(access.key, name="key")
app.command()(check.check)
app.command("import")(import_logs.import_logs)
app.command()(replay.replay)
app.command()(mcp.mcp)
app.add_typer(hook.hook, name="hook")
app.command()(reanalyze.reanalyze)
app.command()(data.export)
app.command()(data.backup)
app.command()(doctor.doctor)


def main() -> None:
    app()
