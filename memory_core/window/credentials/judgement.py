"""Whether the value beside a telling name is a credential, or code, a label or a dummy."""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

MAX_NAME_CHARS = 80


class Expect(Enum):
    """What a name says of its value, and so how much the value itself has to show."""

    PASSWORD = auto()  # anything that a person might choose
    KEY = auto()  # anything but plain words
    RANDOM = auto()  # only what a machine would generate
    COOKIES = auto()


_STAGE = r"(?:_(?:prod|production|dev|test|staging|live|old|new|base|value|b64|base64|hex))?_?\d*$"
_PASSWORD_WORDS = "passw(?:or)?d|pass_?phrase|passcode|secret|secret_?key|_pwd|^pwd|_pw|密码|口令"
_PASS_OWNERS = "db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|admin|root|user|auth|proxy|store|key|default"
_KEY_KINDS = "api|access|private|auth|app|account|client|master|signing|encryption|license|subscription|admin"
_KEY_WORDS = "client_key_data|_token|(?:api|auth|access)token|authorization|密钥|令牌"
# Matched against the name in snake_case; the first row that fits decides.
_NAMES = [
    (re.compile(pattern), expect)
    for pattern, expect in (
        (r"(?:^|_)(?:is|has|use|show|hide|ask|need|needs|require|forgot|invalid|missing|no|max|min)_", None),
        (r"(?:^|_)(?:public|pub|publishable|cache|idempotency|page|next|continuation|sync)_(?:key|token)", None),
        (r"(?:^|_)cookies?$", Expect.COOKIES),
        (rf"(?:{_PASSWORD_WORDS}|(?:{_PASS_OWNERS})_?pass){_STAGE}", Expect.PASSWORD),
        (rf"(?:(?:{_KEY_KINDS})_?key|{_KEY_WORDS}|(?:^|_)pass){_STAGE}", Expect.KEY),
        (rf"(?:token|(?:^|_)(?:auth|credentials?|(?:github|gh|gitlab|azure|devops)_pat)){_STAGE}", Expect.RANDOM),
    )
]
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[-. ]")

_DUMMY = re.compile(
    r"""(?ix)
    # Masks and omissions
    (?:\w{1,8}[-_]){0,3}(?:x{3,}|\*+|•+)[-x.*]* | \W+ | .*(?:\.{3}|…|\*{3}).*
    # Slots in a template, and references to a secret that is kept elsewhere
    | <[^<>]*> | \[[^\[\]]*\] | \{.*\} | %\w+% | (?:%(?:\(\w+\))?[a-z]\W?)+ | @[\w.]+@ | __\w+__
    | (?-i:\$[A-Z_][A-Z\d_]*) | \$[a-z_][a-z_.:>-]* | .*(?:\$\{|\{\{|\#\{|<%|\{[a-z_][a-z_.]*\}).*
    | (?:ENC|env)[(\[].* | (?:op|vault|arn|env|file):.*
    # The start of a command substitution, a regular expression or minified code
    | (?:\$\(|\(\?|\)[,;]|\w*=>|null,).*
    # What documentation writes in a secret's place
    | (?:[a-z]+[-_]){0,2}(?:your|insert|replace|enter|dummy|fake|mock|example|sample|placeholder)[-_ a-z]*
    | [-_a-z]*[-_]here | change[-_ ]?(?:me|this|it)[-_a-z]*
    | (?:my|the|test|some|new|old)?[-_]?(?:pass(?:word|wd)?|pwd?|token|(?:api[-_]?)?key)
    # Keywords, types and options
    | none|null|undefined|true|false|todo|test|empty|unset|redacted|hidden|masked|required|optional|include|omit
    | (?:string|text|bytes|bool|boolean|number|object|unknown)\?? | name|value|same-origin|write|read|inherit
    """
)
_ADDRESS = re.compile(r"(?:~|\.{1,2})?(?:/[\w.@-]+)+/?|[A-Za-z]:\\.*|[a-z]+://.*|[\w./-]+\.(?:pem|key|json|txt|ya?ml)")
_LABEL = re.compile(
    r"[A-Z]\S* \D.*|.*[\s:][:.?!]?|.* (?:is|the|a|to|of|for|not|must|and|or|[-+%|=]) .*|\s.*|[^\x00-\x7f]\D*"
)
_CONSTANT = re.compile(r"[A-Z]+(?:_[A-Z]+)+")
_WORDS = re.compile(r"[-_.:/ ,()A-Za-z]+")
_TOKEN = re.compile(r"[\w+/=.~:|!*%$@#-]+", re.ASCII)
_HAS_WORDS = re.compile(r"[a-z]{4}.*[^a-z][a-z]{4}")
_TELLING_WORD = re.compile(r"(?i)pass|pwd|secret|token|key|cred|auth")

_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_EXPRESSION = re.compile(
    r"[-+!*&@$(\[]{0,2}[A-Za-z_]\w*(?:(?:[?!]?\.|->|::)[A-Za-z_]\w*)*(?:[(\[<].*|[!?:]|)", re.ASCII
)
_NEXT_SETTING = re.compile(r"[ ;&]\w+=")
_LINE_OPENING = re.compile(r"(?:.*\\n)?(?:\s*\d+[\t→:|] ?|\S+:\d+:)?[-+]?(\s*)(?:- |# ?|export )?")


@lru_cache(maxsize=4096)
def expectation(name: str) -> Expect | None:
    words = _HUMP.sub("_", name).lower().strip("_")
    for pattern, expect in _NAMES:
        if pattern.search(words):
            return expect
    return Expect.RANDOM if name.isupper() and words.endswith("_key") else None


def is_dummy(value: str) -> bool:
    return len(value) < 4 or (len(value) < 200 and _DUMMY.fullmatch(value) is not None)


def looks_random(value: str) -> bool:
    """Long, with letters, digits and cases more mixed than in any name."""
    if len(value) < 16 or not _TOKEN.fullmatch(value):
        return False
    head = value[:64]
    switches = sum(a.isdigit() != b.isdigit() or (a.islower() and b.isupper()) for a, b in pairwise(head))
    mixed = any(map(str.isdigit, head)) and any(map(str.isalpha, head))
    return (
        switches >= max(4, len(head) // 6) if mixed else switches * 9 >= len(head) * 2 and not _HAS_WORDS.search(head)
    )


def is_secret_literal(name: str, value: str) -> bool:
    """For a value that is surely data: a quoted string, a JSON value, a flag's argument."""
    expect = expectation(name)
    if expect is None or is_dummy(value):
        return False
    if len(value) > 200:
        return _TOKEN.fullmatch(value) is not None
    if not any(map(str.isalpha, value)):
        return expect is Expect.PASSWORD or (expect is Expect.KEY and value.isdigit() and len(value) >= 12)
    if looks_random(value):
        return name not in ("PWD", "OLDPWD") and not (_ADDRESS.fullmatch(value) and value.islower())
    if expect is Expect.RANDOM:
        return len(value) >= 12 and _is_coded(value) and bool(_TOKEN.fullmatch(value)) and not _ADDRESS.fullmatch(value)
    if _ADDRESS.fullmatch(value) or _LABEL.fullmatch(value) or _CONSTANT.fullmatch(value) or _echoes(name, value):
        return False
    if expect is Expect.PASSWORD:
        return " " not in value or not _TELLING_WORD.search(value)
    return len(value) >= 8 and _TOKEN.fullmatch(value) is not None and (_is_coded(value) or _is_long_key(name, value))


def is_secret_word(name: str, value: str) -> bool:
    """For a value in running text, where a plain word is far more likely the rest of the sentence."""
    is_plain = _WORDS.fullmatch(value) and not looks_random(value)
    return not is_plain and is_secret_literal(name, value) and not _is_expression(value)


def is_secret_unquoted(name: str, sign: str, value: str, before: str, after: str) -> bool:
    """`password = x` is a setting in one file and code in the next. `before` and `after` are the rest of the line."""
    if not is_secret_literal(name, value):
        return False
    is_in_list = before.endswith((";", "?", "&")) or _NEXT_SETTING.match(after)
    if sign == "=" and (name.isupper() or name.startswith("-") or is_in_list):
        return not (after.startswith((",", ")")) and _is_expression(value)) and not _is_call(value)
    if not _IDENTIFIER.fullmatch(value):
        return not _is_expression(value) and (_ends_line(after) or is_secret_word(name, value))
    if _is_generated(value):
        return True
    opening = _LINE_OPENING.fullmatch(before)
    if after.lstrip().startswith((",", ")", ";", "}", "=", "|")) or name.startswith(("self.", "this.", "cls.")):
        return _is_coded(value) and not _TELLING_WORD.search(value) and "_" not in value and not value[0].isupper()
    # An indented assignment is code: settings files that use `=` start at the margin.
    is_setting = opening is not None and _ends_line(after) and not ("=" in sign and opening[1])
    if _is_coded(value):
        return is_setting or "=" not in sign or not (_TELLING_WORD.search(value) or "_" in value)
    is_one_word = value.isalpha() and (value.islower() or value.istitle())
    return is_setting and (is_one_word or (name.isupper() and sign.strip() == ":" and not _TELLING_WORD.search(value)))


def _is_coded(value: str) -> bool:
    """Letters and digits, as in hunter2 or s3cr3t."""
    return len(value) >= 6 and any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and " " not in value


def _is_long_key(name: str, value: str) -> bool:
    return len(value) >= 16 and name.lower() != "pass" and not (value.islower() and "_" in value)


def _is_call(value: str) -> bool:
    return (
        _is_expression(value)
        and (value.endswith((")", "]", "(", "[", ",")) or "." in value)
        and bool({*value} & {*"(["})
    )


def _is_expression(value: str) -> bool:
    if _IDENTIFIER.fullmatch(value) or not _EXPRESSION.fullmatch(value):
        return False
    if value.endswith(("!", "?")) and "." not in value:
        return not _is_coded(value)
    return "(" in value or "[" in value or not any(map(_is_generated, value.split(".")))


def _is_generated(word: str) -> bool:
    return looks_random(word) and (len(word) > 40 or not _TELLING_WORD.search(word))


def _ends_line(after: str) -> bool:
    return not after.strip() or after.lstrip().startswith(("#", "\\n", "\\r", '"', "'", "`"))


def _echoes(name: str, value: str) -> bool:
    """As in `FIELD_PASSWORD = "password"`."""
    name, value = (re.sub(r"[\W_]", "", text).lower() for text in (name, value))
    return value in name and _TELLING_WORD.search(value) is not None
