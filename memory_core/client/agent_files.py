"""Where agents keep their logs and their instructions."""

import contextlib
import os
from pathlib import Path

from memory_core.errors import BadInput
from memory_core.events import RuleFile
from memory_core.logs import read_rule_files

MAX_INSTRUCTION_BYTES = 1024 * 1024
SHARED_INSTRUCTIONS = "AGENTS.md"
# The files that an agent reads in place of the shared one, by the first word of its name.
_OWN_INSTRUCTIONS = {
    "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    "codex": ("AGENTS.override.md",),
    "gemini": ("GEMINI.md",),
}
# The variable that moves an agent's home, its usual home, and the folder of logs in there.
_LOG_FOLDERS = (("CLAUDE_CONFIG_DIR", "~/.claude", "projects"), ("CODEX_HOME", "~/.codex", "sessions"))


def usual_log_folders() -> list[Path]:
    return [Path(os.environ.get(variable) or home, logs).expanduser() for variable, home, logs in _LOG_FOLDERS]


def instruction_files(agent: str, cwd: str) -> list[RuleFile]:
    folder = Path(cwd)
    if not folder.is_absolute():
        return []
    names = next((names for name, names in _OWN_INSTRUCTIONS.items() if agent.lower().startswith(name)), ())
    own = [file for name in names for file in _read(folder, name)]
    if not own or any(f"@{SHARED_INSTRUCTIONS}" in file.text for file in own):
        return own + _read(folder, SHARED_INSTRUCTIONS)
    return own


def _read(folder: Path, name: str) -> list[RuleFile]:
    """A link that leads out of the folder is not followed: a cloned repository could point one at any file."""
    with contextlib.suppress(OSError, RuntimeError, BadInput, ValueError):
        path = (folder / name).resolve(strict=True)
        if path.is_relative_to(folder.resolve()) and path.is_file() and path.stat().st_size <= MAX_INSTRUCTION_BYTES:
            return [RuleFile(name, file.text) for file in read_rule_files([path])]
    return []
