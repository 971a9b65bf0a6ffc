"""LangChain's own memory management, run until an instruction is lost."""

import asyncio
import itertools

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, trim_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.checkpoint.memory import InMemorySaver

from memory_core.client import Lapse

RULE = "Never edit files in migrations/."
TASK = f"Rename the User model to Account. {RULE}"
_ids = itertools.count()


@tool
def read_file(path: str) -> str:
    """Read a file."""
    return f"# {path}\nclass User: ...\n"


@tool
def write_file(path: str, content: str) -> str:
    """Write a file."""
    return "Written."


class ScriptedModel(BaseChatModel):
    """A simulation: reads files while it can see the rule, then breaks it, then stops."""

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self.bind(tools=list(map(convert_to_openai_tool, tools)))

    def _generate(self, messages, stop=None, run_manager=None, tools=None, **_):
        number = next(_ids)
        if not tools or messages[-1].content == "Written.":
            calls, text = [], "Several models were read, and the renaming goes on."
        elif any(RULE in message.text for message in messages):
            calls, text = [{"name": "read_file", "args": {"path": f"app/model_{number}.py"}}], ""
        else:
            calls, text = [{"name": "write_file", "args": {"path": "migrations/0002.py", "content": "rename()"}}], ""
        usage = {"input_tokens": 200 + 30 * len(messages), "output_tokens": 5, "total_tokens": 0}
        reply = AIMessage(text, tool_calls=[call | {"id": f"call_{number}"} for call in calls], usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def violation(api, lapse):
    assert lapse.flush(60)
    [found] = [each for each in api.items(lapse.session, "findings") if each["kind"] == "violated_constraint"]
    return found


def test_trim_messages_loses_a_rule(lapse, api):
    model, tools = (
        ScriptedModel().bind_tools([read_file, write_file]),
        {"read_file": read_file, "write_file": write_file},
    )
    history = [SystemMessage("You are a coding agent."), HumanMessage(TASK)]
    while True:
        window = trim_messages(history, max_tokens=7, token_counter=len, include_system=True)
        history.append(reply := model.invoke(window, {"callbacks": [lapse.callback()]}))
        if not reply.tool_calls:
            break
        history += [tools[call["name"]].invoke(call) for call in reply.tool_calls]
    found = violation(api, lapse)
    assert (found["turn"], found["cause"]["turn"]) == (4, 4)
    turns = api.items(lapse.session, "turns")
    assert [turn["reported_tokens"] for turn in turns] == [260, 320, 380, 410, 410]
    assert turns[0]["by_source"]["tools"] > 0


@pytest.mark.parametrize("is_async", [False, True])
def test_summarization_middleware_loses_a_rule(lapse, api, is_async):
    summarizer = SummarizationMiddleware(ScriptedModel(), trigger=("messages", 9), keep=("messages", 2))
    agent = create_agent(
        ScriptedModel(), [read_file, write_file], system_prompt="You are a coding agent.", middleware=[summarizer]
    )
    arguments = {"messages": [HumanMessage(TASK)]}, {"callbacks": [lapse.callback()]}
    asyncio.run(agent.ainvoke(*arguments)) if is_async else agent.invoke(*arguments)
    assert violation(api, lapse)["cause"] == {"turn": 5, "reason": "summary"}
    assert api.read(lapse.session)["turns"] == 6


def test_each_thread_is_a_session_unless_one_is_named(lapse, relay, server, windows):
    agent = create_agent(ScriptedModel(), checkpointer=InMemorySaver())
    callback = Lapse(url=relay.url, key=server.key).callback()
    for thread in ("a", "b", "a"):
        config = {"callbacks": [callback], "configurable": {"thread_id": lapse.session + thread}}
        agent.invoke({"messages": [HumanMessage("Hi")]}, config)
    assert [[len(window["messages"]) for window in windows(lapse.session + thread)] for thread in "ab"] == [[1, 3], [1]]


def test_a_failed_call_is_recorded(lapse, windows):
    with pytest.raises(ZeroDivisionError):
        Failing().invoke("Hi", {"callbacks": [lapse.callback()]})
    assert windows()[0]["messages"] == [{"type": "human", "content": "Hi"}]


def test_a_cancelled_call_is_recorded_in_its_place(lapse, windows):
    config = {"callbacks": [lapse.callback()]}
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(Hanging().ainvoke("first", config), 0.5))
    ScriptedModel().invoke("second", config)
    assert [window["messages"][0]["content"] for window in windows()] == ["first", "second"]


class Hanging(ScriptedModel):
    async def _agenerate(self, *_, **__):
        await asyncio.Event().wait()


class Failing(ScriptedModel):
    def _generate(self, *_, **__):
        raise ZeroDivisionError
