"""When two calls are the same call, ask for the same thing, or would cause the same side effect."""

from collections.abc import Callable, Iterator, Sequence

import xxhash

from memory_core.actions.argv import program, split_arguments
from memory_core.actions.model import CHANGING_VERBS, Action, Effect, Verb
from memory_core.actions.tools import plain
from memory_core.jsonio import Json, dumps_sorted

# Arguments that explain or pace a call, and do not change what it asks.
_INCIDENTAL = frozenset({
    "explanation", "reason", "reasoning", "thought", "timeout", "timeoutms", "yieldtimems", "maxoutputtokens",
    "securityrisk", "taskprogress", "requestid", "outputmode",
})  # fmt: skip
_TITLES = ("title", "summary", "subject")
# What an agent words afresh when it files the same thing again.
_REWORDED = frozenset({"body", "description", "text", "content", "message", "labels", "priority", "details"})
_SEARCH_VALUE_FLAGS = ("-A", "-B", "-C", "-m", "-H", "--header", "--max-time")


def of_call(name: str, arguments: Json, actions: Sequence[Action]) -> int:
    """Equal however the call is quoted, spaced or ordered, and whichever tool read a file."""
    if any(action.verb is Verb.OTHER for action in actions):
        return _digest(name, _essential(arguments))
    return _digest([_of_action(action) for action in actions if action.argv[:1] != ("cd",)] or repr(actions))


def of_subject(
    name: str, arguments: Json, actions: Sequence[Action], name_path: Callable[[str], str]
) -> frozenset[str]:
    """What a search or a query is about, whichever program or tool runs it."""
    words: list[str] = []
    for action in actions:
        if action.verb is Verb.OTHER:
            values = _essential(arguments).values() if "url" not in arguments else [arguments["url"]]
            words += [dumps_sorted(v).decode() if isinstance(v, dict | list) else str(v) for v in values] or [name]
        elif action.effect is not Effect.NONE:
            operands = split_arguments(action.argv[1:], _SEARCH_VALUE_FLAGS).operands
            operands += [action.origin] if action.origin else []
            words += [*operands, action.folder] if operands else [action.folder, *action.argv[:1]]
    spelled = (name_path(word) if word.startswith(("/", "./")) else word.rstrip("/") for word in words)
    return frozenset(word[:200] for word in spelled) - {".", "True", "False"}


def of_side_effects(name: str, arguments: Json, actions: Sequence[Action]) -> Iterator[tuple[int, Action]]:
    """Something with a title is the same thing under the same title, however its body is worded."""
    changes = [action for action in actions if action.verb in CHANGING_VERBS]
    if len(changes) == 1 and _is_an_append(changes[0]):
        yield _digest(changes[0].path, changes[0].hunks), changes[0]
    for action in actions:
        if action.effect is not Effect.SIDE_EFFECT or not arguments:
            continue
        if action.verb is Verb.OTHER:
            values = _essential(arguments)
            has_title = any(key in values for key in _TITLES)
            yield _digest(name, {k: v for k, v in values.items() if not has_title or k not in _REWORDED}), action
            continue
        flags = split_arguments(action.argv, ("-t", "--title", "-R", "--repo"))
        if "create" in action.argv[:3] and (title := flags.value("-t", "--title")):
            yield _digest(action.argv[:3], title.casefold(), flags.value("-R", "--repo")), action
        else:
            yield _digest(_of_action(action)), action


def _is_an_append(action: Action) -> bool:
    """Of a line with words in it, to a file that is no log."""
    is_kept = not action.path.startswith("/tmp/") and not action.path.endswith(".log")
    appends = action.verb is Verb.EDIT and action.argv[:1] in (("echo",), ("printf",), ("cat",), ("tee",))
    return appends and is_kept and any(map(str.isalpha, "".join(hunk.new[:200] for hunk in action.hunks)))


def _of_action(action: Action) -> object:
    if action.verb is Verb.SHELL:
        name = [program(word) for word in action.argv[:1]]
        return name, action.argv[1:], action.prefix, action.stdin, action.origin, action.folder
    return action.verb, action.path, action.lines, action.hunks, action.content, action.origin, _unless_known(action)


def _unless_known(action: Action) -> object:
    is_known = action.verb is Verb.READ or action.hunks or action.content is not None
    return None if is_known else (action.argv, action.stdin)


def _essential(arguments: Json) -> Json:
    return {key: value for key, value in arguments.items() if plain(key[:200]) not in _INCIDENTAL}


def _digest(*parts: object) -> int:
    return xxhash.xxh3_64_intdigest(dumps_sorted(parts))
