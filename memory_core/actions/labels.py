"""A call in a few words."""

import re
import shlex
from collections.abc import Sequence
from itertools import takewhile

from memory_core.actions.model import END, Action, Verb, telling_in
from memory_core.jsonio import Json
from memory_core.text import one_line

LABEL_CHARS = 120
_MAX_PARTS = 6
_TITLE_WORDS = 4
_PLAIN_WORD = re.compile(r"(?!--\w+$)[\w./-]{1,60}")


def describe(name: str, arguments: Json, actions: Sequence[Action]) -> str:
    """A one-line label of at most 120 characters, such as `read src/app.py` or `mvn -q test`."""
    telling = telling_in(actions) or actions
    parts = dict.fromkeys(filter(None, map(describe_action, telling[:_MAX_PARTS])))
    if parts:
        return one_line("; ".join(parts), LABEL_CHARS)
    values = (str(value)[:LABEL_CHARS] for value in arguments.values() if isinstance(value, str | int | float))
    return one_line(" ".join((name, *values)), LABEL_CHARS)


def entitle(name: str, actions: Sequence[Action]) -> str:
    """The call's first file, command or tool, without the arguments that could quote anything else."""
    telling = telling_in(actions) or actions
    first = telling[0]
    if first.verb in (Verb.SHELL, Verb.OTHER):
        title = " ".join(takewhile(_PLAIN_WORD.fullmatch, first.argv[:_TITLE_WORDS])) or first.tool or name
    else:
        title = _on_a_file(first)
    return one_line(title, LABEL_CHARS) + (f" and {len(telling) - 1} more" if len(telling) > 1 else "")


def describe_action(action: Action) -> str:
    if action.verb in (Verb.SHELL, Verb.OTHER) or action.restores:
        return shlex.join(word[:LABEL_CHARS] for word in action.argv[: LABEL_CHARS // 2])
    return _on_a_file(action)


def _on_a_file(action: Action) -> str:
    return f"{action.verb} {action.path}{describe_span(action.lines) if action.verb is Verb.READ else ''}"


def describe_span(lines: tuple[int, int] | None) -> str:
    if lines is None:
        return ""
    first, last = lines
    return f" (last {-first} lines)" if first < 0 else f":{first}-{'' if last >= END // 2 else last}"
