"""Bodies that would cost far more than their size, and uploads that stall."""

import asyncio
import gzip
import json

import pytest
from starlette.requests import Request

from dashboard.ingest import intake, writer
from dashboard.problems import Problem
from memory_core import limits
from tests.support.windows import lines, unique, user

GZIP = {"Content-Encoding": "gzip"}


def event(session, **fields):
    return {"type": "snapshot", "session": session, **fields}


@pytest.mark.parametrize("field", ["messages", "usage", "response", "same", "context_management"])
@pytest.mark.parametrize("value", [b"{}," * 600_000, (b"[" * 50 + b"]" * 50 + b",") * 21_000], ids=["flat", "nested"])
def test_values_are_counted_in_every_field_before_they_are_built(api, field, value):
    answer = api.post("snapshots", content=b'{"session":"s","%s":[%s"%s"]}' % (field.encode(), value, b" " * 300_000))
    assert (answer.status_code, "JSON values" in answer.json()["detail"]) == (413, True)


def test_a_delta_cannot_multiply_its_base(api):
    session = unique()
    api.post("snapshots", json=event(session, messages=[user("a"), user("b")]))
    answer = api.post("snapshots", json=event(session, base=1, messages=[[1, 2], [0, 2]]))
    assert (answer.status_code, answer.json()["field"]) == (422, "messages")
    assert api.post("snapshots", json=event(session, base=1, messages=[[1, 2], [0, 1]])).status_code == 201


@pytest.mark.parametrize("window", [[user("a")] * 50_000, [user(["a"] * 10_000)] * 5], ids=["messages", "blocks"])
def test_a_batch_whose_deltas_come_to_too_much_stores_nothing(api, window):
    session = unique()
    copies = [event(session, base=1, same=["messages"])] * (limits.MAX_REQUEST_MESSAGES // 50_000)
    answer = api.post("batch", content=lines(event(session, messages=window), *copies))
    assert (answer.status_code, api.get(f"sessions/{session}").status_code) == (413, 404)


def test_a_long_batch_is_answered_line_by_line_across_its_commits(api):
    session = unique()
    answer = api.post("batch", content=lines(*[event(session, messages=[])] * (writer.EVENTS_PER_PART + 3)))
    assert [line["turn"] for line in answer.json()["results"]] == list(range(1, writer.EVENTS_PER_PART + 4))


def test_too_many_new_blocks_are_refused(api):
    messages = [user([f"{n}"] * limits.MAX_MESSAGE_BLOCKS) for n in range(11)]
    answer = api.post("snapshots", json=event(unique(), messages=messages))
    assert (answer.status_code, "new blocks" in answer.json()["detail"]) == (413, True)


def test_declared_rules_have_a_size_limit(api):
    constraints = [{"text": "No.", "forbid": {"paths": ["db/**"] * 50_000}}]
    answer = api.post("snapshots", json=event(unique(), messages=[], constraints=constraints))
    assert (answer.status_code, answer.json()["field"]) == (413, "constraints")


@pytest.mark.parametrize(("members", "status"), [(10_000, 201), (200_000, 413)])
def test_gzip_members_are_counted(api, members, status):
    body = gzip.compress(json.dumps(event(unique(), messages=[])).encode()) + gzip.compress(b" ") * members
    assert api.post("snapshots", content=body, headers=GZIP).status_code == status


def test_a_dripping_upload_is_cut_off_and_gives_its_share_back(monkeypatch):
    async def drip():
        await asyncio.sleep(0.001)
        return {"type": "http.request", "body": b" ", "more_body": True}

    async def upload():
        async with intake.body_of(Request({"type": "http", "headers": []}, drip)):
            pass

    monkeypatch.setattr(intake, "STALL_SECONDS", 0.05)
    with pytest.raises(Problem) as refusal:
        asyncio.run(upload())
    assert (refusal.value.status, intake.Share.total_bytes, intake.Share.requests) == (408, 0, 0)


def test_large_uploads_leave_room_for_small_ones():
    with intake.Share() as large, intake.Share() as small:
        large.take(intake.MAX_BYTES_IN_FLIGHT - intake.RESERVED_BYTES)
        with pytest.raises(Problem) as refusal:
            large.take(1)
        small.take(500_000)
    assert refusal.value.status == 429
