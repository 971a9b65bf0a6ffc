import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from dashboard.bootstrap import load_django
from tests.support.server import Api, Server
from tests.support.services import database_settings
from tests.support.windows import unique

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
SERVER_FOLDER = Path(tempfile.mkdtemp(prefix="lapse-tests-"))
DATABASE = database_settings()


def pytest_configure():
    """Tests import Django with the shared server's database, so they can set up and inspect rows directly."""
    for name in [name for name in os.environ if name.startswith("LAPSE_") and not name.startswith("LAPSE_TEST_")]:
        del os.environ[name]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"LAPSE_DATA_DIR": str(SERVER_FOLDER / "data"), **DATABASE}.items():
            patch.setenv(name, value)
        load_django()


def pytest_unconfigure():
    shutil.rmtree(SERVER_FOLDER, ignore_errors=True)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test may see or change the state of the person who runs it."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("LAPSE_URL", "LAPSE_KEY", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LAPSE_DATA_DIR", str(home / "lapse"))
    return home


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the real logs of ../shared/corpus are not here")
    return CORPUS


@pytest.fixture(scope="session")
def server():
    """One server for all tests, so each uses session names of its own. It must log no traceback."""
    with Server(SERVER_FOLDER, **DATABASE) as running:
        yield running
    assert "Traceback" not in running.log.read_text(), running.log.read_text()


@pytest.fixture
def api(server):
    return server.api


@pytest.fixture
def project(server):
    """A project of the test's own on the shared server."""
    from dashboard.accounts.projects import project_named

    return project_named(unique("project"))


@pytest.fixture
def project_api(server, project):
    from dashboard.accounts.keys import create_key

    with Api(server.url, create_key(project)) as client:
        yield client
