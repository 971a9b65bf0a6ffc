"""Routes as web frameworks spell them, each named `METHOD /path`."""

import re
from functools import cached_property

ANY = "ANY"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")

_VERB = "|".join(METHODS)
_STRING = r"""["'`]([^"'`\n]*)["'`]"""
# FastAPI and Flask (`@router.get`), Spring (`@GetMapping`), NestJS (`@Get`) and JAX-RS (`@GET`).
_DECORATION = re.compile(
    rf"@(?:(?P<router>\w+)\.(?P<lower>{_VERB.lower()}|route|api_route|websocket)"
    rf"|(?P<upper>{_VERB}|{_VERB.title()}|All|Request(?=Mapping))(?:Mapping)?)(?:\((?P<arguments>.*))?$",
    re.DOTALL,
)
_PREFIXING = re.compile(r"@(?:RequestMapping|Controller|Path)\((?P<arguments>.*)", re.DOTALL)
_PATHS = re.compile(r"""(?:^|\b(?:value|path|rule)\s*[=:])\s*(?:[{\[]((?:\s*["'][^"']*["']\s*,?)+)|(["'][^"']*["']))""")
_LISTED_METHODS = re.compile(r"\bmethods?\s*=\s*([\[({][^\])}]*|[\w.]+)")
# Express, Gin, Echo, chi, net/http and Django.
_REGISTRATION = re.compile(
    rf"(?:(?:\w+\.)*(?P<router>\w+)\.(?P<verb>(?i:{_VERB}|all|any|handle|handlefunc))|(?P<django>(?:re_)?path))"
    rf"\(\s*r?{_STRING}"
)
_HTTP_CLIENT = re.compile(r"(?i)axios|client|^https?$|request|agent|^cy$|^page$")
_GROUP = re.compile(
    rb"""\b(\w++) ?:?= ?(?:(\w++)\.Group\(|(?:\w++\.)?(?:APIRouter|Blueprint)\([^()]{0,300}prefix ?= ?)["']([^"'\n]*)"""
)
_PARAMETER = re.compile(r"\{.*\}|<.*>|:\w+\??|\*\w*|\(\?P.*")


class Prefixes:
    """The path that each router in a file puts before its routes."""

    def __init__(self, source: bytes) -> None:
        self._source = source

    @cached_property
    def by_router(self) -> dict[str, str]:
        prefixes: dict[str, str] = {}
        for router, parent, prefix in (map(bytes.decode, groups) for groups in _GROUP.findall(self._source)):
            prefixes[router] = _joined(prefixes.get(parent, ""), prefix)
        return prefixes


def declared(decorations: list[str], of_class: list[str], prefixes: Prefixes) -> list[str]:
    """The routes that a function's decorators or annotations give it."""
    names = []
    for found in filter(None, map(_DECORATION.match, decorations)):
        arguments = found["arguments"] or ""
        paths = _paths(arguments) or _prefix_paths(decorations)
        if found["router"] and not all(path.startswith("/") or not path for path in paths):
            continue  # such as `@mock.patch("os.getcwd")`
        listed = _LISTED_METHODS.search(arguments)
        verb = (found["lower"] or found["upper"]).upper()
        default = verb if verb in METHODS else "GET" if verb == "ROUTE" else ANY
        methods = re.findall(_VERB, listed[1].upper()) if listed else [default]
        bases = [prefixes.by_router.get(found["router"], "")] if found["router"] else _prefix_paths(of_class)
        names += [f"{method} {_joined(base, path)}" for method in methods for base in bases for path in paths]
    return names


def registered(call: str, prefixes: Prefixes) -> str | None:
    """The route that a call such as `app.get("/users", handler)` sets up."""
    found = _REGISTRATION.match(call)
    if not found:
        return None
    if found["django"]:
        return f"{ANY} {_joined(found[4].strip('^$'))}"
    method, path = split(found[4])
    if not path.startswith("/") and path != "":
        return None
    verb = found["verb"].upper()
    if _HTTP_CLIENT.search(found["router"]) and not verb.startswith("HANDLE"):
        return None
    method = verb if verb in METHODS else method or ANY
    return f"{method} {_joined(prefixes.by_router.get(found['router'], ''), path)}"


def split(name: str) -> tuple[str, str]:
    """The method, which may be missing, and the path."""
    method, _, path = name.strip().partition(" ")
    return (method.upper(), path.strip()) if method.upper() in (*METHODS, ANY) and path else ("", name.strip())


def segments(path: str) -> tuple[str, ...]:
    """A parameter, however it is spelled, is `*`."""
    return tuple("*" if _PARAMETER.fullmatch(part) else part for part in path.split("/") if part)


def _paths(arguments: str) -> list[str]:
    found = _PATHS.search(arguments)
    return re.findall(_STRING, found[1] or found[2]) if found else []


def _prefix_paths(decorations: list[str]) -> list[str]:
    prefixing = filter(None, map(_PREFIXING.match, decorations))
    return [path for found in prefixing for path in _paths(found["arguments"])] or [""]


def _joined(*parts: str) -> str:
    return "/" + "/".join(part.strip("/") for part in parts if part.strip("/"))
