"""The log formats. The first to recognise a record reads the file, so the loosest come last."""

from memory_core.logs.atif import Atif
from memory_core.logs.claude_code import ClaudeCode
from memory_core.logs.codex import Codex
from memory_core.logs.gemini_cli import GeminiCli
from memory_core.logs.mini_swe_agent import MiniSweAgent
from memory_core.logs.opencode import OpenCode
from memory_core.logs.openhands import OpenHands
from memory_core.logs.otlp_dump import OtlpDump
from memory_core.logs.reader import Reader
from memory_core.logs.requests import Requests
from memory_core.logs.swe_agent import SweAgent

READERS: tuple[type[Reader], ...] = (
    ClaudeCode,
    Codex,
    GeminiCli,
    OpenCode,
    Atif,
    MiniSweAgent,
    SweAgent,
    OpenHands,
    OtlpDump,
    Requests,
)
