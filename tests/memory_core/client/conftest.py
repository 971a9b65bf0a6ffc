import uuid

import pytest

from memory_core.client import Lapse
from tests.support.fake_models import FakeModels, Relay


@pytest.fixture
def name():
    return f"sdk/{uuid.uuid4().hex}"


@pytest.fixture
def relay(server):
    with Relay(server.url) as running:
        yield running


@pytest.fixture
def lapse(server, relay, name):
    recorder = Lapse(name, url=relay.url, key=server.key)
    yield recorder
    relay.down = False
    assert recorder.flush(60)


@pytest.fixture
def models():
    with FakeModels() as running:
        yield running


@pytest.fixture
def windows(api, lapse):
    """Each stored turn's fields, once all has been sent."""

    def read(session=None):
        assert lapse.flush(60)
        session = session or lapse.session
        return [api.read(session, f"turns/{n + 1}/snapshot") for n in range(api.read(session)["turns"])]

    return read
