"""A message to the sentences and clauses that its author says in their own voice."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_core.rules.cues import CHINESE, cue, without_openings
from memory_core.rules.language.grammar import compiled
from memory_core.rules.language.words import SHORTHAND
from memory_core.rules.veil import veil

# Of a longer text only the start and the end are read: what lies between was pasted.
HEAD_CHARS, TAIL_CHARS = 100_000, 20_000
# Patterns may backtrack within a clause, so this bounds the work for each character.
MAX_CLAUSE_CHARS = 320
_MAX_LIST_ITEM_WORDS = 5

_SHORTHAND = compiled(rf"(?<!\S)(?:{'|'.join(SHORTHAND)})(?= )")
_FENCE = re.compile(r"\s*(?:```|~~~|\"\"\"$)")
_BULLET = re.compile(r"(\s*)(?:[-*+•·]\s+(?:\[.\] )?|\(?\d{1,2}(?:[.)]\s+|[、）]|\.(?=[^\x00-\x7f])))")
_HEADING = re.compile(r"#{1,6} +(.+)|\*\*([^*]{1,60})\*\*:?$|<([\w-]{1,30})>$")
_MACHINE_LINE = re.compile(
    r"\s*(?:[>$|] |//|/\*|@@|\+\+\+|\[[\w:. /-]{1,40}\][ :]|\d{4}-\d\d-\d\d[ T]\d|\d\d:\d\d:\d\d|E {2,}|at \S+ \(|File \"|Traceback "
    r"|npm (?:WARN|ERR|warn|error)|(?:WARN(?:ING)?|ERROR|INFO|DEBUG|FATAL|FAIL(?:ED)?|DEPRECATION)\b|(?:hint|remote|fatal|error|warning): "
    r"|[\w.]{0,60}(?:Error|Exception|Warning): |[\w./-]{1,200}:\d+:|\d+:\d+ +(?:error|warning))"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<! \.)\s+|(?<=[。！？])")
_CLAUSE_END = re.compile(r"[;；：]|(?<!feat)(?<!fix)(?<!chore):(?: |$)| [-–]{1,2} |—+|\.{3}|…| ->|→")
_ASIDE = re.compile(r"(?:^| )\(([^()]{1,200})\)|（([^（）]{1,200})）")
_COMMA = re.compile(r", |，|,(?=[^\x00-\x7f])")
_LIST_END = compiled(r"(?:^| )(?:or|and|nor) ")
_MAIN_CLAUSE = compiled(r"(?<!you)(?<!to)(?<!and)(?<! or)(?<!before) (?=(?:please|always|never|don'?t|do not|ask|check with|make sure|you must|run|back up|activate|get my)\b)")


class Sentence(NamedTuple):
    """`text` is veiled."""

    text: str
    # The line that introduces the list or section that it stands in.
    heading: str = ""
    is_item: bool = False
    is_nested: bool = False


def sentences(text: str, *, reported: bool = False) -> Iterator[Sentence]:
    """In `reported` text, such as a summary, quotations are read too."""
    for line in _lines(text, reported):
        plain = veil(line.text, cue("restricts").search if reported else None).replace("**", "").replace("’", "'")
        plain = _SHORTHAND.sub(lambda match: SHORTHAND[match[0].lower()], plain)
        for part in _SENTENCE_END.split(plain):
            quoting = None if reported else cue("quoting").search(part)
            if own := " ".join((part[: quoting.start()] if quoting and _is_quotation(part, quoting) else part).split()):
                yield line._replace(text=own)


def clauses(sentence: str) -> Iterator[str]:
    """A clause's leading condition is moved to its end, so that each frame needs only one order."""
    asides = [match[1] or match[2] for match in _ASIDE.finditer(sentence)]
    for part in (*_CLAUSE_END.split(_ASIDE.sub(_inline_aside, sentence)), *asides):
        for clause in _join_commas([piece.strip() for piece in _COMMA.split(part) if piece.strip()]):
            yield from (piece[:MAX_CLAUSE_CHARS] for piece in cue("clause_break").split(clause) if piece.strip())


def _is_quotation(sentence: str, quoting: re.Match[str]) -> bool:
    """ "It prints: ..." quotes; "fix the error, and don't push" does not."""
    return not quoting[0].endswith(",") or quoting[0].lower().startswith(("say", "said"))


def _inline_aside(match: re.Match[str]) -> str:
    aside = match[1] or match[2]
    if cue("continuation").match(aside):
        return f" {aside}"
    return f" or {aside}" if re.fullmatch(r"\S*[/.]\S*", aside) else ""


def _join_commas(pieces: list[str]) -> Iterator[str]:
    clause, fronted = "", ""
    for at, piece in enumerate(pieces):
        if clause and (cue("continuation").match(piece) or _is_list_item(pieces, at)) and not _opens(pieces, at):
            clause += f", {piece}"
            continue
        if clause:
            yield _in_order(clause, fronted)
            clause, fronted = "", ""
        bare = without_openings(piece)
        if cue("subordinate").match(bare) and at + 1 < len(pieces) and not _MAIN_CLAUSE.search(bare):
            fronted = f"{fronted} {bare}".strip()[:MAX_CLAUSE_CHARS]
        elif bare:
            clause = piece
    if clause or fronted:
        yield _in_order(clause, fronted)


def _opens(pieces: list[str], at: int) -> bool:
    """Whether a piece such as "before you push" belongs to the clause after it."""
    return at + 1 < len(pieces) and bool(re.match("before|until|unless", pieces[at])) and _starts_a_rule(pieces[at + 1])


def _starts_a_rule(piece: str) -> bool:
    return bool(cue("clause_break").match(f" and {piece} ") or _MAIN_CLAUSE.match(f" {piece}"))


def _in_order(clause: str, fronted: str) -> str:
    if CHINESE.search(fronted):
        return f"{fronted}，{clause}"
    bare = without_openings(clause)
    if not fronted and cue("subordinate").match(bare) and (main := _MAIN_CLAUSE.search(bare)):
        clause, fronted = bare[main.end() :], bare[: main.start()]
    if not fronted:
        return clause
    first, *rest = cue("clause_break").split(clause.rstrip(".!"), maxsplit=1)
    return " but ".join((f"{first} {fronted}", *rest))


def _is_list_item(pieces: list[str], at: int) -> bool:
    """As "merge" in "don't push, merge or deploy"."""
    for piece in pieces[at : at + 8]:
        is_last = _LIST_END.search(piece)
        if _starts_a_rule(piece.removeprefix("and ")) or CHINESE.search(piece):
            return False
        if len((piece[: is_last.start()] if is_last else piece).split()) > _MAX_LIST_ITEM_WORDS - 2:
            return False
        if is_last:
            return piece is not pieces[at] or not piece.startswith("and ") or at > 1
    return all(re.fullmatch(r"\S*[/.\U000f0000-\U000fffff]\S+", piece) for piece in pieces[at : at + 8])


def _lines(text: str, reported: bool) -> Iterator[Sentence]:
    heading, section = "", ""
    for line in _unwrapped(_own_lines(text, reported)):
        bullet = _BULLET.match(line)
        content = line[bullet.end() if bullet else 0 :].strip()
        if title := _HEADING.match(content):
            heading = section = (title[1] or title[2] or title[3]).strip("*: ")
            if not bullet:
                yield Sentence(heading, is_nested=True)
        elif bullet:
            yield Sentence(content, heading, True, len(bullet[1]) > 1)
        elif content:
            yield Sentence(content, section)
            opens_a_list = content.rstrip("*").endswith((":", "："))
            heading = _SENTENCE_END.split(content)[-1].strip("*:： ") if opens_a_list else section


def _own_lines(text: str, reported: bool) -> Iterator[str]:
    """The lines that are not code, a log, or a paragraph that was introduced as a quotation."""
    if len(text) > HEAD_CHARS + TAIL_CHARS:
        text = f"{text[:HEAD_CHARS]}\n\n{text[-TAIL_CHARS:]}"
    fenced, quoted = False, 0
    for line in text.splitlines():
        if _FENCE.match(line):
            fenced, quoted = fenced != (line.count("```") < 2), 0
        elif not line.strip():
            quoted = int(quoted == 1)
            yield ""
        elif quoted:
            quoted = 2
        elif not fenced and (reported or not _MACHINE_LINE.match(line)):
            yield line
            tail = line.rstrip()[-60:]
            quoted = int(not reported and any(match.end() == len(tail) for match in cue("quoting").finditer(tail)))


def _unwrapped(lines: Iterator[str]) -> Iterator[str]:
    """A long line that stops in mid-sentence goes on in the next."""
    held: list[str] = []
    for line in lines:
        is_wrapped = held and 60 <= len(held[-1]) <= 125 and held[-1][-1] not in ".!?:。*" and line.lstrip()[:1].islower()
        if held and not (is_wrapped and not _starts_a_rule(line.lstrip())):
            yield " ".join(held)
            held.clear()
        if held or _BULLET.match(line) or not line.startswith(("    ", "\t")) or not re.search(r"[#;{}=]|\w\(", line):
            held.append(line.rstrip() or " ")
    if held:
        yield " ".join(held)
