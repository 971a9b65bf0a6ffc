"""Phrases in any language to tokens that are the same in all of them."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from memory_core.rules.language import programs, words
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.model import Act
from memory_core.rules.veil import VEILED, unveil


class Tag(Enum):
    VERB = auto()
    TOPIC = auto()
    PATH = auto()
    CODE = auto()
    LITERAL = auto()
    WORD = auto()
    PREPOSITION = auto()
    POSTPOSITION = auto()
    PURPOSE = auto()
    EXCEPT = auto()
    EXCEPT_AFTER = auto()
    JOIN = auto()
    EXAMPLE = auto()
    EVERYTHING = auto()
    CONTAINER = auto()
    OTHER = auto()
    PRONOUN = auto()
    FILLER = auto()


class Token(NamedTuple):
    tag: Tag
    value: str = ""
    act: Act = Act.ANY


_PIECE = re.compile(rf"[{VEILED}]+|[A-Za-z0-9_@~$*./\\!-][\w@~$*./\\:=+'-]*(?:\(\))?|[^\x00-\x7f]|[,&]", re.ASCII)
_PATH = re.compile(
    r"\S*/\S*|\*?\.\w[\w.*-]*|[\w.*-]+\.(?:py|pyi|ipynb|[cm]?[jt]sx?|json|ya?ml|toml|md|txt|lock|sql|go|mod|sum|rs"
    r"|java|kt|rb|php|"
    r"[ch]|cpp|hpp|cs|swift|sh|s?css|html|xml|ini|cfg|conf|env|csv|proto|ld|s|dart|ex|exs|lua|pl|r|scala|svelte|astro|hcl|nix|cmake|mk|bzl|plist|gemspec|rake|erb|cnf|cc|mm|zig|bat|ps1|rst|tex|jsonl|pem|svg|png|tf|tfvars|vue|gradle|properties|prisma"
    r"|graphql|db|\*)"
)
_IDENTIFIER = re.compile(r"--?[a-zA-Z].*|\w+=.*|[@!]\w.*|.*(?:\w[_.]\w|[a-z][A-Z]|\(\)).*")
_SUBWORD = re.compile(r"(?i:e2e|i18n|k8s)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MEANINGFUL = (Tag.TOPIC, Tag.PATH, Tag.CODE, Tag.LITERAL, Tag.WORD)
_LONGEST_PHRASE = 7
# After a program's name these are no subcommand: "every pytest call".
_NOUNS = ("command", "call")
_FOLDERS = frozenset(("folder", "directory", "dir", "目录", "文件夹"))
_DETERMINERS = ("the", "our", "my", "any", "exist")


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    word = word.lower().removesuffix("'s")
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    word = re.sub(r"(?<=\w{3})(?:ing|ed|e)$", "", word)
    return re.sub(r"(?<=\w{2})(\w)\1$", r"\1", re.sub(r"(?<=\w{2})y$", "i", word))


def subwords(text: str) -> frozenset[str]:
    """The words inside a path, a command or an identifier."""
    return frozenset(_canonical(stem(word)) for word in _SUBWORD.findall(text))


def meaning(tokens: Iterable[Token]) -> frozenset[str]:
    found: set[str] = set()
    for token in tokens:
        if token.tag is Tag.WORD:
            found.add(token.value)
        elif token.tag in _MEANINGFUL:
            found |= subwords(token.value) or {token.value}
    return frozenset(found)


def lex(phrase: str) -> list[Token]:
    """`phrase` is veiled."""
    pieces = list(_pieces(phrase))
    stems = [stem(piece) for piece in pieces]
    tokens: list[Token] = []
    at = 0
    while at < len(pieces):
        token, size = _listed(stems, at)
        # "make" and "go" are programs only where no English word could stand.
        is_placed = (bool(tokens) and tokens[-1].act is Act.RUN) or (at > 0 and not pieces[at - 1].isascii())
        after_run = pieces[at] in ("make", "go") and is_placed
        is_program = pieces[at].lower() in programs.PROGRAMS and not _is_a_label(stems, at)
        if (after_run or is_program) and (length := _command_length(pieces, at)) >= size:
            token, size = _code(" ".join([pieces[at].lower(), *map(_singular, pieces[at + 1 : at + length])])), length
        elif pieces[at] == "any" and tokens and tokens[-1].act is Act.USE and at + 1 == len(pieces):
            token = Token(Tag.TOPIC, "any")
        elif pieces[at].lower() in ("package", "packages"):
            token = Token(Tag.TOPIC, "dependencies") if pieces[at][-1] == "s" else token
        elif token and pieces[at].isascii() and _names_a_folder(token, pieces[at + size : at + size + 3]):
            token = Token(Tag.PATH, f"{pieces[at + size - 1].lower()}/")
        token = token or _unlisted(pieces[at])
        if token.tag is not Tag.FILLER:
            tokens.append(token)
        at += size
    return tokens


def _pieces(phrase: str) -> Iterator[str]:
    for piece in _PIECE.findall(phrase):
        if not piece.isascii():
            yield from [piece] if piece.isalnum() or piece >= "\U000f0000" else [","] * (piece in "，、")
        elif piece in (".", "./"):
            yield piece
        elif re.fullmatch(r"[A-Za-z]+(?:[-/][A-Za-z]+)+", piece := piece.rstrip(".:'!").removesuffix("'s")):
            yield from _parts_of(piece)
        elif piece.strip("-*/"):
            yield piece


def _parts_of(compound: str) -> list[str]:
    """ "force-push" is two words and "commit/push" a choice, but "date-fns" is a name and "src/app" a path."""
    if "/" not in compound:
        parts = compound.split("-")
        return (
            [compound]
            if compound.lower() in programs.LIBRARIES or parts[-1] in programs.PROGRAMS or compound in programs.PROGRAMS
            else parts
        )
    parts = compound.split("/")
    is_choice = all(stem(part) in _DOINGS for part in parts) or set(parts) <= programs.PROGRAMS | {"main", "master"}
    return " , ".join(parts).split() if is_choice else [compound]


def _listed(stems: list[str], at: int) -> tuple[Token | None, int]:
    if stems[at] in _OPENINGS:
        for size in range(min(_LONGEST_PHRASE, len(stems) - at), 0, -1):
            if token := _PHRASES.get(tuple(stems[at : at + size])):
                return token, size
    return None, 1


def _is_a_label(stems: list[str], at: int) -> bool:
    """In "the Prisma schema" and "our jest tests" the program only says which."""
    following = _listed(stems, at + 1)[0] if 0 < at < len(stems) - 1 and stems[at - 1] in _DETERMINERS else None
    return following is not None and following.tag is Tag.TOPIC and bool(TOPICS[following.value].paths)


def _names_a_folder(token: Token, following: list[str]) -> bool:
    """In "the api folder" and "the build directory" a topic's word is only a name."""
    if token.tag is not Tag.TOPIC or "/" in TOPICS[token.value].paths:
        return False
    return not _FOLDERS.isdisjoint("".join(following[:size]) for size in (1, 2, 3))


def _singular(word: str) -> str:
    """As in "no npm installs"."""
    return word[:-1] if word in ("installs", "commits", "runs") else word


def _command_length(pieces: list[str], at: int) -> int:
    end = at + 1
    while end < len(pieces) and pieces[end].isascii():
        listed = _PHRASES.get((stem(pieces[end]),))
        is_subcommand = end == at + 1 and listed and listed.tag in (Tag.VERB, Tag.TOPIC) and listed.value not in _NOUNS
        if listed and listed.tag is not Tag.WORD and not is_subcommand and pieces[end][0] != "-":
            break
        end += 1
    return end - at


def _unlisted(piece: str) -> Token:
    if piece >= "\U000f0000":
        quoted = unveil(piece)
        token = _code(quoted[1:-1].strip())
        is_text = quoted[0] != "`" and token.tag is Tag.CODE and token.value.partition(" ")[0] not in programs.PROGRAMS
        return Token(Tag.LITERAL, token.value) if is_text else token
    if _PATH.fullmatch(piece) or piece.lower() in programs.BARE_FILES or _IDENTIFIER.fullmatch(piece):
        return _code(piece)
    if piece.lower() in programs.LIBRARIES:
        return Token(Tag.CODE, piece.lower())
    return Token(Tag.WORD, stem(piece)) if piece.strip("./") else Token(Tag.FILLER)


def _code(code: str) -> Token:
    if topic := _TOPIC_OF_CODE.get(code.lower()):
        return Token(Tag.TOPIC, topic)
    is_path = _PATH.fullmatch(code) or code.lower() in programs.BARE_FILES
    return Token(Tag.PATH if is_path else Tag.CODE, code)


def _canonical(word: str) -> str:
    token = _PHRASES.get((word,))
    return token.value if token and token.tag is Tag.WORD else word


def _entries() -> Iterator[tuple[str, Token]]:
    """Later entries win."""
    for row in (*words.SYNONYMS.split("; "), *words.LANGUAGES.values()):
        yield row, Token(Tag.WORD, stem(row.partition(",")[0].replace(" ", "")))
    for listed, tag in (
        (words.FILLERS, Tag.FILLER),
        (words.PREPOSITIONS, Tag.PREPOSITION),
        (words.POSTPOSITIONS, Tag.POSTPOSITION),
        (words.PURPOSES, Tag.PURPOSE),
        (words.EXCEPTIONS, Tag.EXCEPT),
        (words.EXCEPTIONS_AFTER, Tag.EXCEPT_AFTER),
        (words.CONJUNCTIONS, Tag.JOIN),
        (words.EXAMPLES, Tag.EXAMPLE),
        (words.EVERYTHING, Tag.EVERYTHING),
        (words.CONTAINERS, Tag.CONTAINER),
        (words.OTHERS, Tag.OTHER),
        (words.PRONOUNS, Tag.PRONOUN),
    ):
        yield listed, Token(tag)
    for act, listed in words.VERBS.items():
        for verb in listed.split(", "):
            yield verb, Token(Tag.VERB, verb, act)
    for topic in TOPICS.values():
        yield topic.words, Token(Tag.TOPIC, topic.name)


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(stem(piece) for piece in _pieces(phrase))


_DOINGS = frozenset(
    stem(word)
    for listed in (*words.VERBS.values(), *(topic.words for topic in TOPICS.values() if topic.operation))
    for word in listed.split(", ")
)
# "packages" are dependencies and a "package" is a folder, so `lex` tells those two apart itself.
_PHRASES = {
    _key(phrase): token
    for listed, token in _entries()
    for phrase in listed.split(", ")
    if phrase not in ("packages", "`any`")
} | {(",",): Token(Tag.JOIN)}
_OPENINGS = frozenset(key[0] for key in _PHRASES)
# In code, "test" is a folder or a command. Only a phrase that cannot be mistaken stands for its topic.
_TOPIC_OF_CODE = {
    phrase.strip("`"): topic.name
    for topic in TOPICS.values()
    for phrase in topic.words.split(", ")
    if topic.content or (topic.operation and phrase not in ("release", ".venv", "venv"))
}
