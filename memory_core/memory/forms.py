"""A history as the window of a request to OpenAI's Chat API or to Anthropic's Messages API."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import groupby

from memory_core.jsonio import Json
from memory_core.memory.entries import Entry, Piece, Role
from memory_core.memory.history import History
from memory_core.window.blocks import Kind
from memory_core.window.calls import arguments_of

OPENING = "[System: earlier messages were evicted]"

_DATA_URL = re.compile(r"data:([^;,]+);base64,")
_OPENAI_PARTS = ("image_url", "file", "input_audio", "refusal")


def to_openai(history: History) -> Json:
    """`{"messages": [...]}`, the system prompt first."""
    messages: list[Json] = [{"role": "system", "content": text} for text in _system_texts(history)]
    if history.notes.block:
        messages.append({"role": "user", "content": history.notes.block.text})
    for role, entries in _messages(history):
        calls = [entry for entry in entries if entry.role is Role.CALL]
        parts = _parts(_spoken(entries), _openai_part)
        content = parts[0]["text"] if len(parts) == 1 and parts[0]["type"] == "text" else parts
        if calls:
            reply, *results = _openai_round(content or None, calls)
            messages += [reply | _reasoning(entries), *results]
        elif parts:
            messages.append({"role": role, "content": content})
    return {"messages": messages}


def to_anthropic(history: History) -> Json:
    """`{"system": ..., "messages": [...]}`. The user speaks first, and then the roles alternate."""
    messages: list[Json] = []
    if opening := history.notes.block.text if history.notes.block else OPENING if history.needs_opening else "":
        _append(messages, "user", [{"type": "text", "text": opening}])
    for role, entries in _messages(history):
        calls = [entry for entry in entries if entry.role is Role.CALL]
        _append(messages, role, [*_parts(_spoken(entries), _anthropic_part), *map(_tool_use, calls)])
        _append(messages, "user", [_tool_result(call) for call in calls])
    system = _system_texts(history)
    if not system:
        return {"messages": messages}
    return {"system": system[0] if len(system) == 1 else [_text(text) for text in system], "messages": messages}


FORMS: dict[str, Callable[[History], Json]] = {"openai": to_openai, "anthropic": to_anthropic}


def _system_texts(history: History) -> list[str]:
    entries = (entry for entry in history if entry.role is Role.SYSTEM and entry.block.kind is Kind.TEXT)
    return ["\n\n".join(e.block.text for e in group) for _, group in groupby(entries, lambda entry: entry.message)]


def _messages(history: History) -> Iterator[tuple[str, list[Entry]]]:
    for _, group in groupby((e for e in history if e.role is not Role.SYSTEM), lambda entry: entry.message):
        entries = list(group)
        yield "assistant" if entries[0].role in (Role.REPLY, Role.CALL) else "user", entries


def _spoken(entries: Sequence[Entry]) -> Iterator[Piece]:
    return (piece for entry in entries if entry.role is not Role.CALL for piece in entry.said)


def _parts(pieces: Iterable[Piece], convert: Callable[[Piece], Json | None]) -> list[Json]:
    """Providers refuse a text that is only white space."""
    parts = []
    for piece in pieces:
        if piece.raw:
            parts.append(convert(piece))
        elif piece.raw is None and piece.block.kind is not Kind.THINKING and piece.block.text.strip():
            parts.append(_text(piece.block.text))
    return [part for part in parts if part]


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _reasoning(entries: Sequence[Entry]) -> Json:
    """Servers that give `reasoning_content` with a call want it back."""
    thoughts = [p.block.text for p in _spoken(entries) if p.raw is None and p.block.kind is Kind.THINKING]
    return {"reasoning_content": "\n".join(thoughts)} if thoughts else {}


def _openai_round(content: str | list[Json] | None, calls: Sequence[Entry]) -> Iterator[Json]:
    functions = [
        {"id": block.call_id, "type": "function", "function": {"name": block.name, "arguments": block.text}}
        for block in (call.block for call in calls)
    ]
    yield {"role": "assistant", "content": content, "tool_calls": functions}
    yield from ({"role": "tool", "tool_call_id": call.block.call_id, "content": call.result.text} for call in calls)
    # A tool message holds only text.
    if images := _parts((piece for call in calls for piece in call.answer[1:]), _openai_part):
        yield {"role": "user", "content": images}


def _openai_part(piece: Piece) -> Json | None:
    part = deepcopy(piece.raw or {})
    if part.get("type") in _OPENAI_PARTS:
        return part
    source = part.get("source") or {}
    url = f"data:{source.get('media_type')};base64,{source['data']}" if "data" in source else source.get("url")
    if part.get("type") == "image" and url:
        return {"type": "image_url", "image_url": {"url": url}}
    if part.get("type") == "document" and source.get("type") == "base64":
        return {"type": "file", "file": {"filename": part.get("title") or "document.pdf", "file_data": url}}
    return _as_text(piece)


def _anthropic_part(piece: Piece) -> Json | None:
    part = deepcopy(piece.raw or {})
    if part.get("type") not in _OPENAI_PARTS:
        return part
    kind, key = ("image", "url") if part["type"] == "image_url" else ("document", "file_data")
    inner = part.get(part["type"])
    url = inner.get(key, "") if isinstance(inner, dict) else ""
    if data := _DATA_URL.match(url):
        return {"type": kind, "source": {"type": "base64", "media_type": data[1], "data": url[data.end() :]}}
    return {"type": kind, "source": {"type": "url", "url": url}} if url else _as_text(piece)


def _as_text(piece: Piece) -> Json | None:
    """What is left of a part that the other provider has no form for."""
    return None if piece.block.kind is Kind.THINKING or not piece.block.text.strip() else _text(piece.block.text)


def _tool_use(call: Entry) -> Json:
    return {"type": "tool_use", "id": _anthropic_id(call), "name": call.block.name, "input": arguments_of(call.block)}


def _tool_result(call: Entry) -> Json:
    content = _parts([Piece(call.result), *call.answer[1:]], _anthropic_part) if len(call.answer) > 1 else None
    result: Json = {"type": "tool_result", "tool_use_id": _anthropic_id(call), "content": content or call.result.text}
    return result | {"is_error": True} if call.result.failed else result


def _anthropic_id(call: Entry) -> str:
    """Anthropic wants ids that are plain and never repeat; some other providers give `call_0` in every round."""
    call_id = call.block.call_id
    return re.sub(r"[^A-Za-z0-9_-]", "_", f"{call_id}_{call.number}" if call.reused_id else call_id)


def _append(messages: list[Json], role: str, parts: list[Json]) -> None:
    if not parts:
        return
    if not messages or messages[-1]["role"] != role:
        messages.append({"role": role, "content": parts})
    elif role == "assistant":
        # Thinking is valid only at the start of the reply that it belongs to.
        thinking = [part for part in parts if part["type"].endswith("thinking")]
        earlier = [part for part in messages[-1]["content"] if not part["type"].endswith("thinking")]
        messages[-1]["content"] = [*thinking, *earlier, *(part for part in parts if part not in thinking)]
    else:
        messages[-1]["content"] += parts
