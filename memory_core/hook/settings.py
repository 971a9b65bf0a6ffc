"""Adds the hook to a Claude Code settings file and takes it out, leaving all else as it is."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from memory_core.data_folder import replace_file
from memory_core.errors import BadInput
from memory_core.jsonio import Json

EVENT = "SessionStart"
TIMEOUT_SECONDS = 30

_OUR_COMMAND = re.compile(r"""(?:\blapse(?:\.exe)?['"]?|-m dashboard\.cli) hook run$""", re.IGNORECASE)
_INDENT = re.compile(r"\n([ \t]+)")


def user_settings() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"


def project_settings() -> Path:
    """The file that is not committed, since the command holds a path on this machine."""
    return Path.cwd() / ".claude" / "settings.local.json"


def install(file: Path) -> bool:
    """Whether anything changed. An earlier installation is replaced."""
    text, settings = _read(file)
    hook = {"type": "command", "command": _command(), "timeout": TIMEOUT_SECONDS}
    groups = settings.get("hooks", {}).get(EVENT, [])
    if {"matcher": "compact", "hooks": [hook]} in groups:
        return False
    settings.setdefault("hooks", {})[EVENT] = [*_without_ours(groups), {"matcher": "compact", "hooks": [hook]}]
    _write(file, settings, text)
    return True


def uninstall(file: Path) -> bool:
    """Whether the hook was there."""
    text, settings = _read(file)
    groups = settings.get("hooks", {}).get(EVENT, [])
    others = _without_ours(groups)
    if others == groups:
        return False
    settings["hooks"][EVENT] = others
    if not others:
        del settings["hooks"][EVENT]
    if not settings["hooks"]:
        del settings["hooks"]
    _write(file, settings, text)
    return True


def _command() -> str:
    """By its full path, as the agent's PATH may lack it. -P keeps the project's own modules from being imported."""
    script = shutil.which(Path(sysconfig.get_path("scripts"), "lapse"))
    program, *options = [script] if script else [sys.executable, "-P", "-m", "dashboard.cli"]
    return shlex.join([Path(program).as_posix(), *options, "hook", "run"])


def _without_ours(groups: list[Any]) -> list[Any]:
    kept = []
    for group in groups:
        hooks = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(hooks, list) or not any(map(_is_ours, hooks)):
            kept.append(group)
        elif others := [hook for hook in hooks if not _is_ours(hook)]:
            kept.append({**group, "hooks": others})
    return kept


def _is_ours(hook: Any) -> bool:
    return isinstance(hook, dict) and _OUR_COMMAND.search(str(hook.get("command"))) is not None


def _read(file: Path) -> tuple[str, Json]:
    try:
        text = file.read_bytes().decode() if file.exists() else ""
        settings = json.loads(text.removeprefix("\ufeff").strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file} is not valid UTF-8 JSON ({error}), so it was left as it is") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not isinstance(hooks.get(EVENT, []), list):
        raise BadInput(f'{file} is not of the form {{"hooks": {{"{EVENT}": [...]}}}}, so it was left as it is')
    return text, settings


def _write(file: Path, settings: Json, before: str) -> None:
    """In the layout that it had, and through a link, as into a folder of dotfiles."""
    indent = found[1] if (found := _INDENT.search(before)) else "  "
    opening = "\ufeff" if before.startswith("\ufeff") else ""
    ending = "\n" if before.endswith("\n") or not before else ""
    text = opening + json.dumps(settings, indent=indent, ensure_ascii=False) + ending
    target = file.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise BadInput(f"{file} is read-only, so it was left as it is")
    target.parent.mkdir(parents=True, exist_ok=True)
    replace_file(target, (text.replace("\n", "\r\n") if "\r\n" in before else text).encode(errors="backslashreplace"))
