"""Analysis driven from here, on a session that the server's own worker never sees as pending."""

import pytest

from dashboard import db
from dashboard.agent_sessions.models import Session
from dashboard.findings import runner
from dashboard.findings.shelf import Shelf
from tests.support.windows import SYSTEM, lines, read, user


def stored(session):
    tables = (session.stays, session.evictions, session.facts, session.findings.filter(withdrawn=False), session.turns)
    return [
        [{name: value for name, value in row.items() if name != "id"} for row in table.values()] for table in tables
    ]


@pytest.mark.parametrize("forgets", [False, True], ids=["one worker", "a new worker each time"])
def test_analysis_in_slices_stores_the_same_as_in_one_go(project, project_api, monkeypatch, forgets):
    steps = [
        [user("Never run git push.")],
        *(read(f"c{n}", f"{n % 3}.py", f"value = {n % 3}\n" * 50) for n in range(8)),
    ]
    windows = [
        [SYSTEM, *(message for step in steps[max(0, end - 2) : end] for message in step)] for end in range(1, 10)
    ]
    project_api.post("batch", content=lines(*({"type": "snapshot", "session": "s", "messages": w} for w in windows)))
    project_api.analyzed("s")
    session = project.sessions.get()
    expected = stored(session)
    assert all(expected)

    monkeypatch.setattr(runner, "SLICE_SECONDS", -1)
    monkeypatch.setattr(runner.wakeups, "analysis", lambda ids: None)
    reached = []
    with db.writing():
        for table in (session.stays, session.evictions, session.facts, session.findings):
            table.all().delete()
        Session.objects.filter(pk=session.pk).update(
            analyzed_revision=0, analyzed_turn=0, reset_revision=session.revision
        )
        while not (session := project.sessions.get()).analyzed:
            assert not reached or session.reset_revision <= session.analyzed_revision
            reached.append(session.analyzed_turn)
            if forgets:
                monkeypatch.setattr(runner, "_shelf", Shelf())
            runner.analyze(session.pk)
    assert reached == list(range(9))
    assert stored(session) == expected
