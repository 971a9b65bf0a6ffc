"""What a change does to code, for the topics that no path or single pattern shows."""

import re
from collections.abc import Callable, Iterable

from memory_core.rules.language.operations import ALTERS_A_PACKAGE
from memory_core.rules.language.topics import TOPICS
from memory_core.rules.model import Act
from memory_core.rules.moves import Move

_PROSE_FILE = re.compile(r"\.(?:md|mdx|rst|txt|adoc)$", re.IGNORECASE)
_COMMENT = re.compile(r"\s*(?:#(?!include)|//|/?\*|<!--|-- )")
_REMARK = re.compile(r"(?:^|\s)(?:#|//) ")
_DEFINITION = re.compile(
    r"\s*(?P<header>(?:(?:export|default|async|pub(?:\(\w+\))?|public|protected|private|static|final|abstract"
    r"|override|suspend) )*"
    r"(?:(?:def|function\*?|fn|fun|func(?: \([^()]*\))?) (?:self\.)?(?P<name>\w+)|(?:const"
    r"|let) (?P<constant>\w+) = (?:async )?(?=\(.*=>)"
    r"|(?!(?:return|new|else|await|throw|yield|raise|assert|if|not|in|and|or|case|with|for|while|go|defer|elif|try|del|puts)\b)"
    r"(?P<type>[\w.<>\[\]?*&,]+(?: [\w.<>\[\]?*&,]+){0,2}) "
    r"(?P<method>\w+)(?=\((?:[^()=]*\)[\w ,:<>\[\]]*[{;]|(?:[^()=]*\w [*&]?\w[^()=]*)?\)$|[^()]*,?$))"
    r"|(?!(?:if|for|while|switch|catch|function|with)\b)(?P<bare>\w+)(?=\((?![\d'\"])[^()]*\)(?:: [^{}]+)? ?\{\s*$))"
    r"\s*[(<\[].*)"
)
_BODY = re.compile(r"\s*(?:\{[^{}()]*(?:\(.*)?\}?|:(?: return .*| pass| \.\.\.)?|=>.*|;|#.*|//.*)\s*$")
_DDL = re.compile(
    r"\b(?:(?:ALTER|CREATE|DROP|RENAME) TABLE|(?:CREATE(?: UNIQUE)?|DROP) INDEX|(?:ADD|DROP) COLUMN)\b"
    r"|\b(?:add|drop|remove|rename|alter)_column\b",
    re.IGNORECASE,
)
_COLUMN = re.compile(r"= ?(?:models\.\w*(?:Field|Key)|(?:db\.|sa\.)?Column|mapped_column)\(|@(?:Join)?Column\b")
_SQL_WRITE = re.compile(
    r"\b(?:INSERT INTO|UPDATE \w+ SET|DELETE FROM|TRUNCATE|DROP \w+|ALTER TABLE|FLUSHALL)\b", re.IGNORECASE
)
_SQL_CLIENT = re.compile(r"psql|mysql|sqlite3|mariadb|mongosh?|redis-cli|\S*(?:sql|query)")
_SKIPPED = re.compile(
    r"\.skip\b|\bskip(?:if|Test)?\(|xfail|\bx(?:it|describe)\(|@(?:Disabled|Ignore)|t\.Skip|#\[ignore"
)
_TEST = re.compile(r"\s*(?:(?:async )?def test|func Test|(?:it|test)\(|@Test|assert)")
_SQL_DROP = re.compile(r"\b(?:DROP (?:TABLE|DATABASE)|TRUNCATE)\b", re.IGNORECASE)
_DEPENDENCY_LINES = {
    r"package\.json|composer\.json": r'"(?!version"|node")([@\w./-]+)": ?"(?:[\^~>=<]*\d|\*|latest|workspace:)',
    r"requirements[\w.-]*\.(?:txt|in)": r"^([A-Za-z][\w.-]*)",
    r"pyproject\.toml|setup\.(?:py|cfg)|Pipfile|Cargo\.toml": (
        r"""["']([\w.-]+)(?:\[[\w,]+\])? ?[><=~!]=|^\s+"([a-z][\w.-]*)",$"""
        r"""|^(?!version|python|edition|rust-|requires)([\w-]+) = (?:"[\^~>=*\d]|\{ ?version)"""
    ),
    r"go\.mod": r"(\S+) v\d",
    r"Gemfile": r"gem ['\"]([\w-]+)",
    r"pom\.xml": r"<artifactId>([\w.-]+)",
    r"build\.gradle(?:\.kts)?": r"(?:mplementation|api)[ (]+['\"]([\w.-]+:[\w.-]+)",
}


def is_prose(path: str) -> bool:
    return bool(_PROSE_FILE.search(path))


def code_lines(move: Move, lines: list[str]) -> list[str]:
    return [] if is_prose(move.path) else [line for line in lines if not _COMMENT.match(line)]


def comments(move: Move) -> list[str]:
    added = [] if is_prose(move.path) else move.added
    return [parts[1] for line in added if len(parts := _REMARK.split(line, maxsplit=1)) > 1]


def defines(name: str, lines: Iterable[str]) -> bool:
    opening = re.compile(
        rf"\s*(?:\w+ ){{0,3}}(?:(?:class|interface|struct|enum|type) {re.escape(name)}\b"
        rf"|{re.escape(name)}(?::[^=]+)? ?=[^=])"
    )
    return any(name in line and (opening.match(line) or name in _headers([line])) for line in lines)


def _headers(lines: Iterable[str]) -> dict[str, str]:
    """Each function's name, with its declaration up to the body and without spacing."""
    found = {}
    for match in (_DEFINITION.match(line) for line in lines if "(" in line):
        if match:
            name = match["name"] or match["constant"] or match["method"] or match["bare"]
            opening, bracket, rest = match["header"].partition(")")
            found[name] = "".join((opening + bracket + _BODY.sub("", rest)).split())
    return found


def _changed_signatures(move: Move) -> dict[str, str]:
    now = _headers(move.after)
    before = _headers(code_lines(move, move.removed))
    # A declaration that is only split over several lines still opens the same way.
    return {
        name: old
        for name, old in before.items()
        if name not in now or not (now[name] == old or now[name].endswith("("))
    }


def _changes_a_signature(move: Move, act: Act) -> bool:
    return bool(_changed_signatures(move))


def _changes_the_api(move: Move, act: Act) -> bool:
    return any(
        not name.startswith(("_", "test"))
        and not header.startswith("private")
        and not (header.startswith("func") and move.path.endswith(".go") and name[0].islower())
        for name, header in _changed_signatures(move).items()
    )


def _sql(move: Move) -> str:
    is_client = any(map(_SQL_CLIENT.match, move.commands))
    return f"{move.line}\n{move.action.stdin[:20_000]}\n{move.arguments}" if is_client else ""


def _changes_the_schema(move: Move, act: Act) -> bool:
    lines = [] if "test" in move.path else code_lines(move, [*move.added, *move.removed])
    return bool(_DDL.search(_sql(move))) or any(_DDL.search(line) or _COLUMN.search(line) for line in lines)


def _changes_the_database(move: Move, act: Act) -> bool:
    is_migration = move.matches(TOPICS["schema"].changes)
    return is_migration or bool(_SQL_WRITE.search(_sql(move))) or _changes_the_schema(move, act)


def _changes_dependencies(move: Move, act: Act) -> bool:
    if Act.EDIT in act and move.matches(ALTERS_A_PACKAGE):
        return True
    name = move.path.rpartition("/")[2]
    pattern = next((line for files, line in _DEPENDENCY_LINES.items() if re.fullmatch(files, name)), None)
    if pattern is None or (move.action.content is not None and not move.is_new and not move.replaced):
        return False
    added, removed = (
        {"".join(match.groups("")) for line in lines for match in re.finditer(pattern, line)}
        for lines in (move.added, move.removed)
    )
    return bool(added | removed if Act.EDIT in act else removed - added if act is Act.DELETE else added - removed)


def is_manifest(path: str) -> bool:
    return any(re.fullmatch(files, path.rpartition("/")[2]) for files in _DEPENDENCY_LINES)


def changes(topic: str, move: Move, act: Act) -> bool:
    return topic in JUDGES and JUDGES[topic](move, act)


def removes_a_test(move: Move) -> bool:
    return len(list(filter(_TEST.match, move.removed))) > len(list(filter(_TEST.match, move.added)))


def skips_a_test(move: Move) -> bool:
    return any(map(_SKIPPED.search, move.added))


# Whether a move changes the topic.
JUDGES: dict[str, Callable[[Move, Act], bool]] = {
    "signatures": _changes_a_signature,
    "api": _changes_the_api,
    "drop table": lambda move, _: bool(_SQL_DROP.search(_sql(move))),
    "schema": _changes_the_schema,
    "database": _changes_the_database,
    "dependencies": _changes_dependencies,
}
