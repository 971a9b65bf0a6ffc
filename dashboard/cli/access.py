from enum import StrEnum
from typing import Annotated

import typer

from dashboard.cli.database import ProjectName, fail, open_database
from dashboard.cli.serve import DEFAULT_HOST, DEFAULT_PORT

key = typer.Typer(help="Manage API keys.", no_args_is_help=True)


class ScopeName(StrEnum):
    INGEST = "ingest"
    READ = "read"
    ADMIN = "admin"


@key.command()
def create(
    project: ProjectName = "default",
    scope: Annotated[ScopeName, typer.Option(help="What the key may do.")] = ScopeName.ADMIN,
    name: Annotated[str, typer.Option(help="What the key is for.")] = "",
) -> None:
    """Print a new API key. The database and the project are created where missing."""
    open_database()
    from dashboard.accounts.keys import create_key
    from dashboard.accounts.models import Scope
    from dashboard.accounts.projects import project_named

    print(create_key(project_named(project), Scope(scope), name[:100]))


def login(user: Annotated[str | None, typer.Option(help="Sign in as this user, not as the operator.")] = None) -> None:
    """Print a fresh one-time sign-in link."""
    open_database()
    from django.conf import settings
    from django.contrib.auth.models import User

    from dashboard.accounts import links
    from dashboard.server import read_client_file

    who = User.objects.filter(username=user).first() if user else links.operator()
    url = settings.PUBLIC_URL or read_client_file().get("url", f"http://{DEFAULT_HOST}:{DEFAULT_PORT}")
    print(f"Sign in: {links.create_link(who or fail(f'there is no user named {user!r}.'), url)}")
