from tests.support.people import Visitor
from tests.support.server import Api, Server, wait_for
from tests.support.services import database_settings

SYMPTOMS = {"reverted_edit", "violated_constraint", "repeated_call"}


def test_the_demo_opens_on_both_runs_and_streams_a_third(tmp_path):
    with Server(tmp_path, command="demo", **database_settings()) as server:
        page = Visitor(server).get(server.first_link, follow_redirects=True)
        assert page.url.path.endswith("/compare")
        assert "(simulated)" in page.text
        demo = Api(server.url, server.new_key("demo"))
        fifo, hybrid = ({f["kind"] for f in demo.items(f"controllers-{run}", "findings")} for run in ("fifo", "hybrid"))
        assert (fifo & SYMPTOMS, hybrid & SYMPTOMS) == (SYMPTOMS, set())
        turns = wait_for(lambda: demo.get("sessions/controllers-live-1").json().get("turns"))
        wait_for(lambda: demo.read("controllers-live-1")["turns"] > turns)
        assert server.api.get("sessions").json()["items"] == []
    assert "Traceback" not in server.log.read_text()
