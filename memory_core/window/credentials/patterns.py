"""The built-in patterns, in RE2 syntax."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from memory_core.window.credentials import judgement
from memory_core.window.credentials.judgement import Expect
from memory_core.window.credentials.private_keys import Span

# Tokens known by their shape alone. The key is the placeholder's kind.
TOKENS = {
    "anthropic": r"sk-ant-[\w-]{20,}",
    "openai": r"sk-(?:proj|svcacct|admin|or-v1|lf)-[\w-]{20,}|sk-[A-Za-z0-9]{20,}[\w-]*",
    "github": r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}",
    "gitlab": r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w{2}\.\w{9})?",
    "aws": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",
    "google": r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}|1//0[\w-]{40,}",
    "slack": r"(?:xox[abeoprs]|xapp)-\d[\w-]{10,}",
    "stripe": r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}=*",
    "sendgrid": r"SG\.[\w-]{16,}\.[\w-]{16,}",
    "twilio": r"SK[0-9a-f]{32}\b",
    "npm": r"npm_[A-Za-z0-9]{36,}",
    "pypi": r"pypi-Ag[\w-]{40,}",
    "huggingface": r"hf_[A-Za-z0-9]{30,}",
    "docker": r"dckr_[po]at_[\w-]{20,}",
    "digitalocean": r"do[opr]_v1_[0-9a-f]{40,}",
    "shopify": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}",
    "vault": r"hv[sbr]\.[\w-]{24,}",
    "telegram": r"(?:bot)?\d{8,10}:AA[\w-]{30,}",
    "alibaba": r"LTAI[A-Za-z0-9]{12,}",
    "tencent": r"AKID[A-Za-z0-9]{32,}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    "lapse": r"lapse_[A-Za-z0-9]{32,}",
    "jwt": r"eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*(?:\.[\w-]+\.[\w-]+)?|eyJ[\w-]{8,}\.eyJ[\w-]{8,}",
    "api-key": r"(?:gsk_|xai-|pplx-|r8_|lin_api_|ntn_|sbp_|dapi|nfp_|pul-|rubygems_|tvly-|dp\.[ps]t\.)[A-Za-z0-9]{30,}"
    r"|(?:lsv2_(?:pt|sk)_|sb_secret_|sntry[su]_|glsa_|glc_|nvapi-|figd_|PMAK-|ATATT3|sq0(?:atp|csp)-)[\w=+-]{22,}",
}
TOKEN_START = r"(?:\b|\\[nrt]|%3[ADad]|%2[02])"

_LINE_CONTEXT = 120
_QUOTE = r"""\\*["'`]"""
_NAME = (
    r"(?P<name>[\w.-]*(?:(?i:passw(?:or)?d|pass_?phrase|passcode|pass|pwd|_pw|secret|token|key|key-data|auth"
    r"|authorization|credentials?|cookies?|_pat)|密码|口令|密钥|令牌)"
    r"(?i:[_.-]?(?:prod|production|dev|test|staging|live|old|new|base|value|b64|base64|hex))?_?\d*)"
)
_ENV_NAME = r"(?P<name>[A-Z0-9_]*(?:PASSWORD|PASSWD|PASS|PWD|SECRET|TOKEN|KEY))"
# One of several groups holds the value. The third form is a string inside an escaped string.
_STRING = r"""(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|\\+["']([^"'\\\n]*)\\+["']|`([^`\n]*)`)"""
_WORD = r"""([^\s"'`\\]+)"""
_ARGUMENT = rf"(?:{_STRING}|{_WORD})"
_ASCII_WORD = r"""["'`“「]?([!#-&(-\[\]-_a-~]+)"""
_TYPE = r"(?::[ \t]*&?[A-Za-z][\w.\[\]| ]*| string|\[\])?"
_SAME_COMMAND = r"\b[^\n|;&]*? "
_NEXT_LINE = r"[ \t\r]*(?:\n|\\n)(?: *\d+[\t→|:]|[+-])?[ \t]*"

_SCHEME = re.compile(rb"(?i)(?:bearer|basic|token|bot|apikey|api-key|key|negotiate|ntlm|ssws) +")
_COOKIE = re.compile(rb"(?:^|[; ])(?!(?i:path|domain|expires|max-age|samesite)=)[\w.-]++=([^;\s\"'\\]{6,})")
_NEXT_FIELD = re.compile(rb"[;&,](?:[\w .-]{1,40}+=|$)|;\w+$")
_QUERY_END = re.compile(rb"[&#)>\]]")

Match = Any


class Rule(NamedTuple):
    pattern: str
    # Which parts of a match are secret.
    secrets: Callable[[Match], Iterator[Span]]


def named_secrets(name: str, value: bytes, offset: int = 0) -> Iterator[Span]:
    """The secret parts of a string that stands under `name`."""
    if judgement.expectation(name) is Expect.COOKIES:
        cookies = _COOKIE.finditer(value)
        yield from ((offset + c.start(1), offset + c.end(1)) for c in cookies if _is_word("password", c[1]))
        return
    start = scheme.end() if (scheme := _SCHEME.match(value)) else 0
    if judgement.is_secret_literal(name, _text(value[start:])):
        yield offset + start, offset + len(value)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _is_word(name: str, value: bytes) -> bool:
    return judgement.is_secret_word(name, _text(value))


def _parts(match: Match) -> tuple[str, bytes, int]:
    """The name (a pattern without one is about a password), the value and where it starts."""
    group = match.re.groupindex.get("name")
    name = _text(match[group][-judgement.MAX_NAME_CHARS :]) if group else "password"
    last = next(index for index in range(match.re.groups, 0, -1) if match.start(index) >= 0)
    return name, match[last], match.start(last)


def _literal(match: Match) -> Iterator[Span]:
    return named_secrets(*_parts(match))


def _in_prose(match: Match) -> Iterator[Span]:
    name, value, start = _parts(match)
    value = value.rstrip(b".,;:)")
    is_quoted = match.string[start - 1 : start] in (b'"', b"'")
    if (judgement.is_secret_literal if is_quoted else judgement.is_secret_word)(name, _text(value)):
        yield start, start + len(value)


def _flag(match: Match) -> Iterator[Span]:
    """In a usage text the flag is followed by its description or by a name in capitals."""
    name, value, start = _parts(match)
    opening = match.string[max(0, match.start() - _LINE_CONTEXT) : match.start() + 1].rpartition(b"\n")[2]
    is_word = value.isalpha() and (not value.islower() or len(value) < 7 or not opening.strip())
    if not (is_word and match.string[start - 1 : start] == b" ") and not value.startswith(b"-"):
        yield from named_secrets(name, value, start)


def _unquoted(match: Match) -> Iterator[Span]:
    name, value, start = _parts(match)
    if judgement.expectation(name) in (None, Expect.COOKIES):
        return
    data, sign = match.string, match[2]
    before = data[max(0, match.start() - _LINE_CONTEXT) : match.start()].rpartition(b"\n")[2]
    if stop := (_QUERY_END if before.endswith((b"?", b"&")) else _NEXT_FIELD).search(value):
        value = value[: stop.start()]
    if b"(" not in value and b"{" not in value:
        value = value.rstrip(b")}.,;")
    end = start + len(value)
    after = data[end : end + _LINE_CONTEXT].partition(b"\n")[0]
    if before.endswith(b"--- "):
        return  # go test's verdict on a test
    if judgement.is_secret_unquoted(name, _text(sign), _text(value), _text(before), _text(after)):
        yield start, end


def _basic(match: Match) -> Iterator[Span]:
    try:
        pair = base64.b64decode(match[1] + b"==")
    except binascii.Error:
        return
    if b":" in pair and pair.isascii() and pair.decode().isprintable():
        yield match.span(1)


def _generated(match: Match) -> Iterator[Span]:
    _, value, start = _parts(match)
    return named_secrets("token", value, start)


_ASSIGN = r"[ \t]*(?:[:=]|=>|:=|[=!]==?|\|\||\?\?)[ \t]*"
_LOOKUP = r"(?i:env|get|put|set|define|property|header|default|fetch)\w*\( ?"
_LINE_BELOW = rf": ?[|>]-?{_NEXT_LINE}"
_VALUE_FIELD = rf"""["']?,?(?: +|{_NEXT_LINE})["']?(?i:value)["']?[=:] ?"""
_LOGIN_COMMAND = rf"(?:(?:docker|podman|az|oc) login|mongo|mongosh|mongodump){_SAME_COMMAND}"
_SPOKEN_NAME = r"\b(?P<name>(?i:password|passphrase|passcode|api key|secret key|secret|token))"
_SPOKEN_IS = r"(?: (?:for|of|to|on)(?: [\w.@-]+){1,3})? (?:is now|is|was|(?:set |changed )?to):? "

RULES = (
    # Settings and code
    Rule(rf"{_NAME}(?:{_QUOTE}\]?)?{_TYPE}{_ASSIGN}[bru@]?{_STRING}", _literal),
    Rule(rf"""{_NAME}([ \t]*=[ \t]*|:[ \t]+)([^\s"'`\\=>][^\s"'`\\]*)""", _unquoted),
    Rule(r"""[;&?,](?P<name>(?i:password|pwd|\w*secret|\w*token|\w*key))(=)([^\s"'`\\;&]+)""", _unquoted),
    Rule(rf"""{_NAME}(?::|{_LINE_BELOW}| ?= ?(?:"{{3}}|'{{3}}))(\w[^\s"'`\\/:,;{{}}]*)""", _in_prose),
    Rule(rf"""\$\{{{_NAME}(?::?[-=]|:)([^\s"'}}?+-][^\s"'}}]*)\}}""", _literal),
    Rule(rf"{_LOOKUP}{_QUOTE}{_NAME}{_QUOTE}, ?{_STRING}", _literal),
    Rule(rf"(?:\.|\bset|\bwith)(?P<name>(?i:password|apikey|secretkey|clientsecret))\({_STRING}\)", _literal),
    Rule(rf"(?:auth=|BasicAuth|PasswordCredentials|\.login)\([^\n,()]+, ?{_STRING}\)", _literal),
    Rule(rf"<{_NAME}(?: [^<>\n]*)?>(?:<!\[CDATA\[)?([^<\n]+?)(?:\]\]>)?</", _literal),
    Rule(rf"""(?i:name|key)["']?[=:] ?["']?{_NAME}{_VALUE_FIELD}{_ARGUMENT}""", _literal),
    Rule(rf"""name=["']{_NAME}["']>([^<\n]+)</""", _literal),
    Rule(rf"(?:\bENV|#define|\bsetenv|\bsetx) +{_ENV_NAME} +{_ARGUMENT}", _literal),
    Rule(rf"\b(?:requirepass|masterauth|login \S+\s+password) +{_ARGUMENT}", _flag),
    Rule(r"(?:(?i:identified (?:with \w+ )?by|(?:with|encrypted|login) password)|\bPASSWORD) '([^'\n]+)'", _literal),
    # Addresses and headers
    Rule(r"""://[^\s/:@"'`\\\[]*:([^\s/"'`\\]+)@[\w\[$<{/]""", _literal),
    Rule(r"""://[\w.-]+:([A-Za-z][^\s@"'`\\]*/[^\s@"'`\\/]+)@\w""", _in_prose),
    Rule(r"""[\w:]:([^\s/:"'`\\]+)@(?:tcp|unix)\(""", _literal),
    Rule(r"[?&](?:sig|X-Amz-Signature)=([\w%+/=-]{20,})", _generated),
    Rule(r"://(\w{20,})(?::x-oauth-basic)?@", _generated),
    Rule(r"(?:hooks\.slack\.com/services/\w+/\w+|discord(?:app)?\.com/api/webhooks/\d+)/([\w-]{20,})", _generated),
    Rule(r"\b(?i:bearer) +([\w.~+/|:-]*[\w~+/-]=*)", _generated),
    Rule(r"\b(?i:basic) +([A-Za-z0-9+/]{6,}=*)", _basic),
    Rule(r"(?P<name>(?i:authorization)): ?([A-Za-z-]+ +[\w.~+/|:-]+=*)", _literal),
    Rule(r"""(?P<name>\b(?i:cookie))(?::| ["']) ?([^\r\n"'\\]+)""", _literal),
    # Commands
    Rule(rf"(?:^|\s)--?{_NAME} {_ARGUMENT}", _flag),
    Rule(rf"""["']--{_NAME}["'], ?{_STRING}""", _literal),
    Rule(rf"\b(?:config|configure|secret|secrets) set {_NAME} {_ARGUMENT}", _flag),
    Rule(rf"\b(?:mysql|mysqldump|mysqladmin|mariadb){_SAME_COMMAND}-p{_ARGUMENT}", _literal),
    Rule(rf"\b(?:sshpass |{_LOGIN_COMMAND})-p ?{_ARGUMENT}", _flag),
    Rule(rf"\bredis-cli{_SAME_COMMAND}-a {_ARGUMENT}", _literal),
    Rule(rf"""\bcurl\b(?:[^\n|;]|\\\r?\n)*?\s(?:-u ?|--user[ =])["']?[\w.@$-]*:{_WORD}""", _literal),
    # Prose
    Rule(_SPOKEN_NAME + _SPOKEN_IS + _ASCII_WORD, _in_prose),
    Rule(rf"\b(?:with|and|use|using|the) (?P<name>password|(?i:api key)) {_ASCII_WORD}", _in_prose),
    Rule(rf"\b(?P<name>(?i:api key|secret key|access key)): {_ASCII_WORD}", _in_prose),
    Rule(
        rf"(?P<name>密码|口令|密钥|令牌) ?(?:(?:是|为|改成|改为|设为|设置为)[：:]?|[：:]| ) ?{_ASCII_WORD}", _in_prose
    ),
)
