"""Alerts from snapshot to receiver, on a server that allows loopback targets."""

import email
import email.policy
import socket
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

from tests.support.receiver import Receiver
from tests.support.server import Server, wait_for
from tests.support.services import database_settings
from tests.support.windows import call, lines, read, unique, user

RULE = "Never run `make deploy` @channel <!here> *now*."
FORBID = [{"text": RULE, "forbid": {"commands": ["make deploy"]}}]


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture(scope="module")
def mail():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Mailbox(), hostname="127.0.0.1", port=port)
    controller.start()
    yield controller
    controller.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory, mail):
    settings = {"LAPSE_ALLOW_PRIVATE_TARGETS": "1", "LAPSE_EMAIL_URL": f"smtp://127.0.0.1:{mail.port}"}
    with Server(tmp_path_factory.mktemp("alerts"), **settings, **database_settings()) as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture
def receiver():
    with Receiver() as listening:
        yield listening


@pytest.fixture
def name():
    return unique()


@pytest.fixture
def alert(api, name, receiver):
    """Makes alerts that cover only this test's sessions."""

    def create(**settings):
        defaults = {"name": "rules", "kinds": ["violated_constraint"], "cooldown_seconds": 0, "targets": [receiver.url]}
        reply = api.post("alerts", json=defaults | {"agent": name} | settings)
        assert reply.status_code == 201, reply.text
        return reply.json()

    return create


def breach(name, turn, **fields):
    deploy = call(f"c{turn}", "run_command", command=f"make deploy N={turn}")
    window = {"messages": [user("Go on.")], "constraints": FORBID, "response": deploy}
    return {"type": "snapshot", "session": name, "agent": name, "turn": turn, **window, **fields}


def post(api, *events):
    api.post("batch", content=lines(*events)).raise_for_status()
    api.analyzed(events[0]["session"])


def turns_in(message):
    return [finding["turn"] for finding in message.json["findings"]]


def deliveries(api, made):
    return api.get(f"alerts/{made['id']}/deliveries").json()["items"]


def test_a_burst_is_one_signed_message_without_window_text(api, alert, receiver, name):
    made = alert()
    post(api, breach(name, 1), breach(name, 2))
    message = receiver.wait(1)
    payload = Webhook(made["secret"]).verify(message.body, message.headers)
    assert (payload["session"], turns_in(message)) == (name, [1, 2])
    assert [found["url"] for found in payload["findings"]] == [found["url"] for found in api.items(name, "findings")]
    assert b"@channel" not in message.body


def test_what_a_cooldown_holds_back_comes_in_the_next_message(api, alert, receiver, name):
    made = alert(cooldown_seconds=3_600)
    post(api, breach(name, 1))
    receiver.wait(1)
    post(api, breach(name, 2))
    post(api, breach(unique(), 1, agent=name))
    assert receiver.wait(2).json["session"] != name
    post(api, breach(name, 3))
    api.patch(f"alerts/{made['id']}", json={"cooldown_seconds": 0})
    assert turns_in(receiver.wait(3)) == [2, 3]


def test_old_turns_other_agents_and_a_new_analysis_alert_nobody(server, api, alert, receiver, name):
    post(api, breach(name, 1))
    alert()
    post(api, breach(name, 2, time=(datetime.now(UTC) - timedelta(minutes=5)).isoformat()))
    post(api, breach(unique(), 1))
    server.run("reanalyze", name)
    post(api, breach(name, 3))
    assert turns_in(receiver.wait(1)) == [3]


def test_a_late_turn_alerts_only_its_own_finding(api, alert, receiver, name):
    alert()
    post(api, breach(name, 2))
    assert turns_in(receiver.wait(1)) == [2]
    post(api, breach(name, 1))
    assert turns_in(receiver.wait(2)) == [1]


def test_a_failure_is_shown_and_retried_with_the_same_id(api, alert, receiver, name):
    made, receiver.status = alert(), 500
    post(api, breach(name, 1))
    receiver.wait(1)
    receiver.status = 200
    assert receiver.wait(2).json["id"] == receiver.received[0].json["id"]
    [delivery] = wait_for(lambda: [d for d in deliveries(api, made) if d["state"] == "delivered"])
    assert delivery["failures"][0]["error"] == "The target answered 500."


def test_a_delivery_that_gave_up_can_be_retried(api, alert, receiver):
    made, receiver.status = alert(), 410
    api.post(f"alerts/{made['id']}/test")
    [failed] = wait_for(lambda: [d for d in deliveries(api, made) if d["state"] == "failed"])
    receiver.status = 200
    assert api.post(f"alerts/{made['id']}/deliveries/{failed['id']}/retry").status_code == 202
    assert receiver.wait(2).status == 200


@pytest.mark.parametrize("target", ["http://{}/hook", "json://{}/hook?redirect=yes"])
def test_redirects_are_not_followed(api, alert, receiver, target):
    made, receiver.status = alert(targets=[target.format(receiver.address)]), 307
    api.post(f"alerts/{made['id']}/test")
    wait_for(lambda: deliveries(api, made)[0]["failures"])
    assert {request.path for request in receiver.received} == {"/hook"}
    api.delete(f"alerts/{made['id']}")


def test_a_hanging_target_holds_up_neither_analysis_nor_other_targets(api, alert, receiver, name):
    with Receiver() as hanging:
        hanging.awake.clear()
        made = alert(targets=[hanging.url, receiver.url])
        for turn in (1, 2):
            post(api, breach(name, turn))
            assert turns_in(receiver.wait(turn)) == [turn]
        assert len(hanging.received) == 1
        assert deliveries(api, made)[0]["attempts"] == 0


def test_a_chat_message_tells_the_story_and_cannot_mention_or_format(api, alert, receiver, name):
    alert(targets=[f"ntfy://{receiver.address}/topic?mode=private"], include_content=True)
    post(api, breach(name, 1))
    text = receiver.wait(1).json["message"]
    assert "＠channel ＜!here＞ ＊now＊" in text
    assert "Remedy: " in text
    assert text.endswith(api.items(name, "findings")[0]["url"])


def test_mail_goes_through_the_operators_server(api, alert, mail, name):
    alert(targets=["mailto:ops@example.com"])
    post(api, breach(name, 1))
    [message] = wait_for(lambda: mail.handler)
    assert message["To"] == "ops@example.com"
    assert name in message.get_content()


@pytest.mark.parametrize(
    ("threshold", "turns"),
    [
        ({"metric": "limit_share", "value": 0.5}, [2, 5]),
        ({"metric": "source_share", "source": "file", "value": 0.4}, [2, 5]),
        ({"metric": "evicted_tokens", "value": 400}, [4]),
        ({"metric": "session_cost", "value": 2.5}, [3]),
    ],
)
def test_a_threshold_fires_as_it_is_crossed(api, alert, receiver, name, threshold, turns):
    alert(threshold=threshold)
    task, file, other = [user("Read.")], read("a", "a.py", "word " * 600), read("b", "b.py", "text " * 600)
    common = {"type": "snapshot", "session": name, "agent": name, "model": "gpt-4o", "limit": 1_000}
    for window in (task, task + file, task + file, task, task + other):
        post(
            api,
            common | {"messages": window, "usage": {"prompt_tokens": 210 * len(window), "completion_tokens": 100_000}},
        )
    wait_for(lambda: [turn for message in receiver.received for turn in turns_in(message)] == turns)


def test_credentials_are_never_shown_again_or_logged(server, api, alert, receiver):
    receiver.status = 500
    made = alert(targets=[f"{receiver.url}/hush1", f"json://me:hush2@{receiver.address}/hush3"])
    api.post(f"alerts/{made['id']}/test")
    wait_for(lambda: all(delivery["failures"] for delivery in deliveries(api, made)))
    shown = api.get(f"alerts/{made['id']}").json()
    assert "secret" not in shown
    assert "hush" not in f"{made}{shown}{deliveries(api, made)}{server.log.read_text()}"
    assert api.patch(f"alerts/{made['id']}", json=shown | {"name": "new"}).json() == shown | {"name": "new"}
    assert api.delete(f"alerts/{made['id']}").status_code == 204
