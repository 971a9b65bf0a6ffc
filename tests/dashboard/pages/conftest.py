import pytest

from tests.support.story import Story


@pytest.fixture
def visitor(server, project):
    from dashboard.accounts.models import Role
    from tests.support.people import member

    return member(server, project, Role.MEMBER)


@pytest.fixture
def story(project_api):
    return Story(project_api)
