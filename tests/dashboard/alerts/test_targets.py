import pytest

from dashboard.alerts import targets
from dashboard.alerts.targets.addresses import REFUSAL, is_public
from dashboard.alerts.targets.base import DeliveryError
from dashboard.alerts.wording import inert
from memory_core.errors import BadInput
from tests.support.receiver import Receiver

ITEM = {"turn": 1, "severity": "info", "title": "Test", "url": "https://lapse.example"}
PAYLOAD = {"id": "msg_1", "alert": "a", "session": "s", "findings": [ITEM]}
NOT_PUBLIC = (
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255 :: ::1 "
    "fe80::1%eth0 fd00::1 ff02::1 ::ffff:127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: ::10.0.0.1 fec0::1 example.com"
)


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_the_address_rule_refuses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_the_address_rule_allows(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "form",
    ["http://127.0.0.1:{}/", "http://localhost:{}/", "json://127.0.0.1:{}/", "ntfy://localhost:{}/t?mode=private"],
)
def test_loopback_is_refused_when_set_up_and_again_when_connecting(form):
    with Receiver() as receiver:
        url = form.format(receiver.server_port)
        with pytest.raises(BadInput, match="LAPSE_ALLOW_PRIVATE_TARGETS"):
            targets.check(url)
        with pytest.raises(DeliveryError) as refusal:
            targets.send(url, PAYLOAD, "whsec_AAAA")
    assert (str(refusal.value), refusal.value.permanent, receiver.received) == (REFUSAL, True, [])


@pytest.mark.parametrize(
    "url",
    [
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ",
        f"discord://{'1' * 18}/{'t' * 64}",
        "workflows://flow.example.com/3XXX5/TXXXXE",
        "tgram://123456789:abcdefg_hijklmnop/42",
        "pagerduty://routing@apikey",
        "feishu://abc123",
        "dingtalk://12345678",
        "wecombot://botkey",
    ],
)
def test_a_service_is_labelled_by_its_scheme_alone(url):
    assert targets.check(url) == f"{url.partition(':')[0]}://…"


@pytest.mark.parametrize(
    "url",
    [
        "file:///tmp/x",
        "syslog://",
        "dbus://",
        "slack://",
        "http://",
        "mailto:a@example.com",
        "slack://a/b/c?Template=/tmp/x",
    ],
)
def test_other_targets_are_refused(url):
    with pytest.raises(BadInput):
        targets.check(url)


def test_text_for_a_chat_is_one_inert_line():
    assert inert("@all\n<@U1> [a](https://b) `c` :tada: \u202e") == "＠all ＜＠U1＞ ［a］(https：//b) ｀c｀ ：tada: "
