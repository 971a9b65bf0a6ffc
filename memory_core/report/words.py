"""Text for a terminal. Whatever comes from a log goes through `plain`, so it is never markup or an escape."""

import re

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.text import Text

from memory_core.detectors.findings import Severity

SEVERITY_STYLES = {Severity.INFO: "cyan", Severity.WARNING: "bold yellow", Severity.CRITICAL: "bold red"}

_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}m")
# Control characters, those that reorder or break lines, and the halves of a file name that is not UTF-8.
_UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """On one line, which the terminal's width may wrap."""
    return Text(_UNSAFE.sub("\ufffd", " ".join(_COLOURS.sub("", text).split())), style, overflow="fold")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Trimmed(Group):
    """Tables pad their lines with spaces, which a file or a resized terminal would show."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in console.render_lines(Group(*self.renderables), options, pad=False):
            yield from Segment.adjust_line_length(line, cell_len("".join(part.text for part in line).rstrip()))
            yield Segment.line()


def indented(content: RenderableType, by: int = 2) -> RenderableType:
    return Padding(content, (0, 0, 0, by), expand=False)
