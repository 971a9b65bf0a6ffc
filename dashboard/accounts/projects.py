from dashboard import db
from dashboard.accounts.models import Project

DEFAULT_PROJECT = "default"


def project_named(name: str) -> Project:
    """Created where it is missing."""
    with db.writing():
        return Project.objects.get_or_create(name=name)[0]
