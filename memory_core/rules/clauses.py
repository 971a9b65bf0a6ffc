"""A sentence to its clauses."""

import re
from collections.abc import Iterator

from memory_core.rules.cues import MAX_CLAUSE_CHARS, cue, in_whole_clauses, is_chinese, without_openings
from memory_core.rules.language.grammar import compiled

_MAX_LIST_ITEM_WORDS = 3
_CLAUSE_END = re.compile(
    r"[;；：]|(?:(?<!feat)(?<!fix)(?<!chore):(?= |$)| ->|→)(?! no\W*$)| [-–]{1,2} |—+|\.{3}|…| [\U0001f600-\U0001f64f] "
    r"|,? (?:(?:as|so) long as|provided) (?=you )| (?:but|and) (?=before |if |instead of |until )"
)
_ASIDE = re.compile(r"(?:^| )\(([^()]{1,200})\)|（([^（）]{1,200})）")
_COMMA = re.compile(r", |，|,(?=[^\x00-\x7f])")
_LIST_END = compiled(r"(?:^| )(?:or|and|nor) ")
_MAIN_CLAUSE = compiled(
    r"(?<!you)(?<!to)(?<!and)(?<! or)(?<!before) (?=(?:please|always|never|don'?t|do not|ask|check with|make sure"
    r"|you must|run|back up|activate|get my)\b)"
)


def clauses(sentence: str) -> Iterator[str]:
    """A clause's leading condition is moved to its end, so that each frame needs only one order."""
    sentence = in_whole_clauses(cue("interjection").sub(" ", sentence))
    asides = [match[1] or match[2] for match in _ASIDE.finditer(sentence)]
    for part in _CLAUSE_END.split("; ".join((_ASIDE.sub(_inline_aside, sentence), *asides))):
        pieces = (_trimmed(piece) for piece in _COMMA.split(part))
        for clause in _join_commas([piece for piece in pieces if piece]):
            yield from (piece[:MAX_CLAUSE_CHARS] for piece in cue("clause_break").split(clause) if piece.strip())


def _trimmed(piece: str) -> str:
    return cue("closing").sub("", re.sub(r" because\b.*", "", piece.strip()[:MAX_CLAUSE_CHARS]))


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
    if at + 1 == len(pieces) or not cue("subordinate").match(pieces[at]) or is_chinese(pieces[at]):
        return False
    is_after_a_rule = cue("restricts").search(pieces[at - 1]) or cue("obliges").search(pieces[at - 1])
    return not is_after_a_rule or (pieces[at].startswith("before") and starts_a_rule(pieces[at + 1]))


def starts_a_rule(piece: str) -> bool:
    return bool(cue("clause_break").match(f" and {piece} ") or _MAIN_CLAUSE.match(f" {piece}"))


def _in_order(clause: str, fronted: str) -> str:
    if is_chinese(fronted):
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
        if starts_a_rule(piece.removeprefix("and ")) or is_chinese(piece):
            return False
        if len((piece[: is_last.start()] if is_last else piece).split()) > _MAX_LIST_ITEM_WORDS:
            return False
        if is_last:
            return not piece.startswith("and ") or (
                piece is not pieces[at] and len(piece.split()) <= _MAX_LIST_ITEM_WORDS + 1
            )
    return all(re.fullmatch(r"\S*[/.\U000f0000-\U000fffff]\S+", piece) for piece in pieces[at : at + 8])
