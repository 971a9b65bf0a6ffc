import pytest

from tests.support.context import in_process


@pytest.fixture
def root(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def agent(root):
    with in_process(root) as agent:
        yield agent
