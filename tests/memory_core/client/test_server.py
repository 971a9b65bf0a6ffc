import json
from email.utils import formatdate
from time import time

import pytest

from memory_core.client.server import DEFAULT_URL, Server, Unavailable
from memory_core.paths import client_file

LOCAL, OTHER = "http://127.0.0.1:9001", "https://lapse.example.com"


@pytest.fixture
def local():
    client_file().parent.mkdir(parents=True)
    client_file().write_text(json.dumps({"url": LOCAL, "key": "local"}))


@pytest.mark.parametrize(
    ("environment", "arguments", "expected"),
    [
        ({}, {}, (LOCAL, "local")),
        ({"LAPSE_URL": "http://localhost:9001/"}, {}, (LOCAL, "local")),
        ({"LAPSE_KEY": "set"}, {}, (LOCAL, "set")),
        ({"LAPSE_URL": OTHER + "/", "LAPSE_KEY": "set\n"}, {}, (OTHER, "set")),
        ({"LAPSE_KEY": "set"}, {"url": OTHER}, (OTHER, "set")),
        ({"LAPSE_URL": OTHER, "LAPSE_KEY": "set"}, {"url": LOCAL}, (LOCAL, "local")),
    ],
)
def test_where_the_address_comes_from(local, monkeypatch, environment, arguments, expected):
    for variable, value in environment.items():
        monkeypatch.setenv(variable, value)
    assert Server.find(**arguments).address() == expected


def test_a_key_alone_means_the_usual_port():
    assert Server.find(key="k").address() == (DEFAULT_URL, "k")


def test_the_local_key_goes_to_no_other_server(local, relay, monkeypatch):
    monkeypatch.setenv("LAPSE_URL", relay.url)
    with pytest.raises(Unavailable, match="LAPSE_KEY"):
        Server.find().request("sessions")
    assert relay.keys == []


def test_a_redirect_is_not_followed(relay):
    relay.faults = [(307, {"Location": f"{relay.url}/elsewhere"})]
    with pytest.raises(Unavailable, match="redirects"):
        Server(relay.url, "k").request("sessions")
    assert len(relay.keys) == 1


def test_a_wrong_key_is_named(server):
    with pytest.raises(Unavailable, match="refused the key"):
        Server(server.url, "wrong").request("sessions")


def test_retry_after_may_be_a_date(relay):
    relay.faults = [(503, {"Retry-After": formatdate(time() + 3600, usegmt=True)})]
    with pytest.raises(Unavailable) as raised:
        Server(relay.url, "k").request("sessions")
    assert 3000 < raised.value.retry_after <= 3600
