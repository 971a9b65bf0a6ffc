"""The real `openai` and `anthropic` packages, a stand-in for their servers, and a real Lapse."""

import asyncio
import gc
import inspect
import json

import anthropic
import openai
import pydantic
import pytest

from memory_core import formats
from memory_core.client import Lapse
from memory_core.window.blocks import Kind, Slot
from tests.support.fake_models import ARGUMENTS, INPUT_TOKENS, TEXT

PROVIDER_KEY = "provider-credential"
ASK = [{"role": "user", "content": "Read a.py"}]


class Answer(pydantic.BaseModel):
    answer: str


CLAUDE = {"model": "claude-test", "max_tokens": 50, "system": "Be brief.", "messages": ASK}
APIS = {
    "chat": ("OpenAI", lambda c: c.chat.completions, {"model": "gpt-4o", "messages": ASK}, "response_format"),
    "responses": (
        "OpenAI",
        lambda c: c.responses,
        {"model": "gpt-4o", "input": ASK, "instructions": "Be brief."},
        "text_format",
    ),
    "messages": ("Anthropic", lambda c: c.messages, CLAUDE, "output_format"),
    "beta": ("Anthropic", lambda c: c.beta.messages, CLAUDE, "output_format"),
}


def connect(models, kind="OpenAI", **options):
    package = openai if kind.endswith("OpenAI") else anthropic
    return getattr(package, kind)(base_url=models.url, api_key=PROVIDER_KEY, **options)


async def settle(value):
    return await value if inspect.isawaitable(value) else value


async def consume(stream):
    return [item async for item in stream] if hasattr(stream, "__aiter__") else list(stream)


async def within(manager, use):
    if hasattr(manager, "__aenter__"):
        async with manager as entered:
            return await settle(use(entered))
    with manager as entered:
        return await settle(use(entered))


async def call(resource, way, request, format_field):
    if way == "create":
        return await settle(resource.create(**request))
    if way == "streamed":
        return await consume(await settle(resource.create(**request, stream=True)))
    if way == "stream":
        return await within(resource.stream(**request), consume)
    if way == "parse":
        return await settle(resource.parse(**request, **{format_field: Answer}))
    if way == "raw":
        return await settle((await settle(resource.with_raw_response.create(**request))).parse())
    return await within(resource.with_streaming_response.create(**request), lambda response: response.parse())


@pytest.mark.parametrize("prefix", ["", "Async"])
@pytest.mark.parametrize("api_name", APIS)
def test_each_way_to_call_sends_one_turn_with_its_reply_and_usage(lapse, relay, models, windows, api, api_name, prefix):
    kind, resource_of, request, format_field = APIS[api_name]
    ways = ("create", "streamed", "stream", "parse", "raw", "unread")
    client = connect(models, prefix + kind)
    resource = resource_of(client)
    assert lapse.wrap(client) is client

    async def run():
        return [await call(resource, way, request, format_field) for way in ways]

    assert all("caf" in str(result) for result in asyncio.run(run()))
    sent = {name: value for name, value in request.items() if name not in ("model", "max_tokens")}
    assert [{name: window[name] for name in sent} for window in windows()] == [sent] * len(ways)
    assert [turn["reported_tokens"] for turn in api.items(lapse.session, "turns")] == [INPUT_TOKENS] * len(ways)
    assert len(relay.lines) == len(ways)
    for line in relay.lines:
        said, called = (block for item in line["response"]["output"] for block in formats.blocks_of(Slot.MESSAGE, item))
        assert (said.text, called.kind, called.name) == (TEXT, Kind.CALL, "read_file")
        assert json.loads(called.text) == json.loads(ARGUMENTS)
        assert line["usage"]["output"] == 9


@pytest.mark.parametrize("api_name", ["chat", "messages"])
def test_retries_are_one_turn_and_a_failed_call_is_recorded(lapse, relay, models, windows, api_name):
    kind, resource_of, request, _ = APIS[api_name]
    resource = resource_of(lapse.wrap(connect(models, kind)))
    models.failures = [429, 500]
    resource.create(**request)
    models.failures = [400]
    with pytest.raises((openai.BadRequestError, anthropic.BadRequestError)):
        resource.create(**request)
    assert len(windows()) == 2
    assert ["response" in line for line in relay.lines] == [True, False]


def test_what_was_sent_is_recorded_though_the_agent_changes_it_during_the_stream(lapse, models, windows):
    messages = [{"role": "user", "content": [{"type": "text", "text": "first"}]}]
    stream = lapse.wrap(connect(models)).chat.completions.create(model="gpt-4o", messages=messages, stream=True)
    messages[0]["content"][0]["text"] = "changed"
    messages.append(ASK[0])
    list(stream)
    assert windows()[0]["messages"] == models.requests[0]["messages"] != messages


def test_an_abandoned_stream_keeps_its_place(lapse, models, windows):
    chat = lapse.wrap(connect(models)).chat.completions
    stream = chat.create(model="gpt-4o", messages=ASK, stream=True)
    next(stream)
    chat.create(model="gpt-4o", messages=ASK * 2)
    del stream
    gc.collect()
    assert [len(window["messages"]) for window in windows()] == [1, 2]


def test_a_response_chain_is_rebuilt(lapse, models, windows):
    responses = lapse.wrap(connect(models)).responses
    reply = responses.create(model="gpt-4o", input=ASK)
    for _ in range(2):
        reply = responses.create(model="gpt-4o", input=ASK, previous_response_id=reply.id)
    assert [len(window["input"]) for window in windows()] == [1, 4, 7]


def test_no_credential_leaves_the_process(lapse, relay, models, windows):
    schema = {"type": "object", "properties": {"headers": {"type": "string"}}}
    tools = [
        {"type": "mcp", "server_label": "a", "authorization": PROVIDER_KEY, "headers": {"X-Key": PROVIDER_KEY}},
        {"type": "function", "name": "fetch", "parameters": schema},
    ]
    extras = {"extra_headers": {"X-Key": PROVIDER_KEY}, "extra_body": {"api_key": PROVIDER_KEY}}
    lapse.wrap(connect(models)).responses.create(model="gpt-4o", input="Hi", tools=tools, **extras)
    servers = [{"type": "url", "name": "a", "url": "https://mcp.example.com", "authorization_token": PROVIDER_KEY}]
    lapse.wrap(connect(models, "Anthropic")).beta.messages.create(**CLAUDE, mcp_servers=servers)
    assert windows()[0]["tools"] == [{"type": "mcp", "server_label": "a"}, tools[1]]
    assert len(relay.lines) == 2
    assert PROVIDER_KEY not in str(relay.bodies + relay.keys)


def test_copies_are_recorded_and_a_second_wrap_leaves_the_first_alone(lapse, relay, server, models, windows):
    plain, first = connect(models, "Anthropic"), lapse.wrap(connect(models, "Anthropic"))
    second = Lapse(f"{lapse.session}-2", url=relay.url, key=server.key).wrap(first)
    for client in (plain, first, first.with_options(timeout=30), second):
        assert isinstance(client, anthropic.Anthropic)
        client.messages.create(**CLAUDE)
    first.messages.count_tokens(model="claude-test", messages=ASK)
    assert (len(windows()), len(windows(f"{lapse.session}-2"))) == (2, 1)


def test_a_call_for_a_title_is_no_eviction(lapse, models, api):
    chat = lapse.wrap(connect(models)).chat.completions
    history = [{"role": "system", "content": "You write code."}, *ASK]
    later = [*history, {"role": "assistant", "content": "Done."}, {"role": "user", "content": "Now b.py"}]
    for messages in (history, [{"role": "user", "content": "Give this chat a title."}], later):
        chat.create(model="gpt-4o", messages=messages)
    assert lapse.flush(60)
    assert api.items(lapse.session, "evictions") == []


def test_something_that_is_no_client_comes_back_with_a_warning(lapse, caplog):
    assert lapse.wrap("text") == "text"
    assert "expected a client" in caplog.text
