"""What the commands that work on the database share."""

from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from dashboard import bootstrap

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from dashboard.accounts.models import Project
    from dashboard.agent_sessions.models import Session


def _checked_name(name: str | None) -> str | None:
    if name is not None and not (0 < len(name.strip()) <= 100 and name.isprintable()):
        raise typer.BadParameter("a project's name is 1 to 100 printable characters")
    return name and name.strip()


ProjectName = Annotated[str, typer.Option("--project", help="The project's name.", callback=_checked_name)]
AnyProject = Annotated[str | None, typer.Option("--project", help="Only this project.", callback=_checked_name)]
SessionNames = Annotated[list[str] | None, typer.Argument(help="Sessions' names or ids. Default: all.")]


def fail(message: str) -> NoReturn:
    typer.echo(f"Error: {message}", err=True)
    raise typer.Exit(2)


def open_database() -> None:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError

    try:
        bootstrap.open_database()
    except (DatabaseError, ImproperlyConfigured, OSError) as error:
        fail(f"cannot open the database: {str(error).strip()}\n`lapse doctor` checks the set-up.")


def existing_project(name: str) -> "Project":
    from dashboard.accounts.models import Project

    return Project.objects.filter(name=name).first() or fail(f"there is no project named {name!r}.")


def chosen_sessions(among: "QuerySet[Session]", names: list[str] | None) -> "QuerySet[Session]":
    if not names:
        return among
    chosen = among.filter(name__in=names) | among.filter(public_id__in=names)
    found = {value for pair in chosen.values_list("name", "public_id") for value in pair}
    if missing := [name for name in names if name not in found]:
        fail(f"there is no session named {missing[0]!r}.")
    return chosen
