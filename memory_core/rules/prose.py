"""A message to the sentences that its author says in their own voice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_core.rules.clauses import starts_a_rule
from memory_core.rules.cues import MAX_CLAUSE_CHARS, cue, is_chinese, without_openings
from memory_core.rules.language.grammar import compiled
from memory_core.rules.language.words import SHORTHAND
from memory_core.rules.veil import veil

# Of a longer text only the start and the end are read: what lies between was pasted.
HEAD_CHARS, TAIL_CHARS = 100_000, 20_000
_HEADING_CHARS, _TABLE_ROW_CHARS = 80, 400
# The widths at which people wrap prose.
_WRAPPED_CHARS = range(60, 126)

_SHORTHAND = compiled(rf"(?<![^\s(])(?:{'|'.join(SHORTHAND)})(?= )")
_FENCE = re.compile(r"\s*(?:```|~~~|\"\"\"$)")
_BULLET = re.compile(r"(\s*)(?:[-*+•·]\s+(?:\[.\] )?|\(?\d{1,2}(?:[.)]\s+|[、）]|\.(?=[^\x00-\x7f])))")
_ORNAMENT = re.compile("^[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff ]{1,8}|^【[^】]{1,6}】")
_HEADING = re.compile(r"#{1,6} +(.+)|\*\*([^*]{1,60})\*\*:?$|<([\w-]{1,30})>$")
_MACHINE_LINE = re.compile(
    r"\s*(?:[>$|] |//|/\*|@@|\+\+\+|\[(?!(?i:important|note|rule))[\w:. /-]{1,40}\][ :]|\d{4}-\d\d-\d\d[ T]\d"
    r"|\d\d:\d\d:\d\d|E {2,}|at \S+ \(|File \"|Traceback "
    r"|npm (?:WARN|ERR|warn|error)|(?:WARN(?:ING)?|ERROR|INFO|DEBUG|FATAL|FAIL(?:ED)?|DEPRECATION|HINT|DETAIL|NOTICE"
    r"|PANIC|TRACE|CRITICAL(?= ))\b|(?:hint|remote|fatal|error|warning)(?:\[\w{1,20}\])?: "
    r"|[\w.]{0,60}(?:Error|Exception|Warning): |[\w./-]{1,200}:\d+:|\d+:\d+ +(?:error|warning))"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<! \.)\s+|(?<=[。！？])")
_LABEL = re.compile(r"\s*(?:= )?(?:[a-z]{1,10}|[A-Z]{1,8}): |\s")
_LABELLED = re.compile(r"([^:：]{2,60})[:：] ?(.*)")


class Sentence(NamedTuple):
    """`text` is veiled."""

    text: str
    # The line that introduces the list or section that it stands in.
    heading: str = ""
    is_item: bool = False
    is_nested: bool = False
    # The author's own spelling, where `text` has shorthand written out.
    as_typed: str = ""

    def without_question(self) -> "Sentence":
        """ "Don't touch the tests, but why do they fail?" says something before it asks."""
        if not cue("question").search(self.text[-MAX_CLAUSE_CHARS:]):
            return self
        last_pause = max(map(self.text.rfind, (", ", "，", " - ", "; ")))
        asks_throughout = last_pause < 0 or cue("opens_a_question").match(self.text)
        return self._replace(text="" if asks_throughout else self.text[:last_pause])


def sentences(text: str, *, reported: bool = False) -> Iterator[Sentence]:
    """In `reported` text, such as a summary, quotations are read too."""
    for line in _lines(text, reported):
        plain = veil(line.text, cue("restricts").search if reported else None).replace("**", "").replace("’", "'")
        for part in _SENTENCE_END.split(plain):
            quoting = None if reported else cue("quoting").search(part)
            if own := " ".join((part[: quoting.start()] if quoting and _is_quotation(part, quoting) else part).split()):
                spelled_out = _SHORTHAND.sub(lambda match: SHORTHAND[match[0].lower()], own)
                sentence = line._replace(text=spelled_out, as_typed=own if own != spelled_out else "")
                yield sentence if reported else sentence.without_question()


def under_heading(sentence: Sentence) -> str:
    """An item of a list headed "Do not:" or "Off limits:", as a sentence of its own. The heading alone says nothing."""
    heading, text = sentence.heading if sentence.is_item else "", sentence.text
    if (labelled := _LABELLED.match(text)) and _as_ban(labelled[1]):
        heading, text = labelled.groups()
    opening = _as_ban(heading)
    if not text or (
        not sentence.is_item and not text.endswith((".", "!", "。")) and len(text) < _HEADING_CHARS and _as_ban(text)
    ):
        return ""
    if opening == "Do not" and text.partition(" ")[0].endswith("ing"):
        opening = "Avoid"
    return f"{opening} {text}" if opening and not cue("restricts").match(text) else sentence.text


def _as_ban(heading: str) -> str:
    heading = without_openings(heading)
    if cue("hands_off_heading").fullmatch(heading):
        return "不要动" if is_chinese(heading) else "Do not touch"
    if cue("ask_heading").fullmatch(heading):
        return "未经同意不要" if is_chinese(heading) else "Ask before"
    if ban := cue("ban_heading").fullmatch(heading):
        return f"不要{ban['action'] or ''}" if is_chinese(heading) else f"Do not{ban['verb'] or ''}"
    return ""


def _is_quotation(sentence: str, quoting: re.Match[str]) -> bool:
    """ "It prints: ..." quotes; "fix the error, and don't push" does not."""
    return not quoting[0].endswith(",") or quoting[0].lower().startswith(("say", "said"))


def _lines(text: str, reported: bool) -> Iterator[Sentence]:
    heading, section = "", ""
    for line in _unwrapped(_own_lines(text, reported)):
        bullet = _BULLET.match(line)
        content = _ORNAMENT.sub("", line[bullet.end() if bullet else 0 :].strip())
        if title := _HEADING.match(content):
            heading = section = (title[1] or title[2] or title[3]).strip("*: ")[:_HEADING_CHARS]
            yield Sentence(content.lstrip("# "), is_nested=title[1] is not None)
        elif bullet:
            yield Sentence(content, heading, True, len(bullet[1]) > 1)
        elif content:
            yield Sentence(content, section)
            opens_a_list = content.rstrip("*").endswith((":", "："))
            heading = _SENTENCE_END.split(content)[-1].strip("*:： ")[-_HEADING_CHARS:] if opens_a_list else section


def _own_lines(text: str, reported: bool) -> Iterator[str]:
    """The lines that are not code, a log, or a paragraph that was introduced as a quotation."""
    if len(text) > HEAD_CHARS + TAIL_CHARS:
        text = f"{text[:HEAD_CHARS]}\n\n{text[-TAIL_CHARS:]}"
    fenced, in_a_log, quoted = False, False, 0
    for line in _without_tables(text.splitlines()):
        if _FENCE.match(line):
            fenced, quoted = fenced != (line.count("```") < 2), 0
        elif not line.strip():
            in_a_log, quoted = False, int(quoted == 1)
            yield ""
        elif quoted and not _BULLET.match(line):
            quoted = 2
        elif not reported and (_MACHINE_LINE.match(line) or (in_a_log and _LABEL.match(line))):
            in_a_log = True
        elif not fenced:
            in_a_log = False
            yield line
            tail = line.rstrip()[-60:]
            quoted = int(not reported and any(match.end() == len(tail) for match in cue("quoting").finditer(tail)))


def _without_tables(lines: list[str]) -> Iterator[str]:
    """Of a table, only the cells under a heading such as "Never use" speak."""
    openings: list[str] = []
    for line in lines:
        cells = [cell.strip() for cell in line[:_TABLE_ROW_CHARS].split("|")] if line.startswith("| ") else []
        if cells and openings:
            banned = (f"- {ban} {cell}" for ban, cell in zip(openings, cells, strict=False) if ban and cell.strip("-:"))
            yield from banned
        elif not line.startswith(("|-", "|:")):
            openings = list(map(_as_ban, cells))
            yield line


def _unwrapped(lines: Iterator[str]) -> Iterator[str]:
    """A long line that stops in mid-sentence goes on in the next."""
    held: list[str] = []
    for line in lines:
        if held and not _goes_on(held, line.lstrip()):
            yield " ".join(held)
            held.clear()
        if held or _BULLET.match(line) or not line.startswith(("    ", "\t")) or not re.search(r"[#;{}=]|\w\(", line):
            held.append(line.rstrip() or " ")
    if held:
        yield " ".join(held)


def _goes_on(held: list[str], line: str) -> bool:
    """Someone who writes without capitals or full stops ends each thought with a line break."""
    stops_midway = len(held[-1]) in _WRAPPED_CHARS and held[-1][-1] not in ".!?:。*"
    return (
        stops_midway and not held[0][0].islower() and line[:1].islower() and not starts_a_rule(line[:MAX_CLAUSE_CHARS])
    )
