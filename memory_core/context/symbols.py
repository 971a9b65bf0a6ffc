"""Finds a definition by its name, or a route by its address."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from memory_core.context.outline import routes
from memory_core.context.outline.symbol import ROUTE, Symbol

# Any segment of an address may be the value of a parameter, and each doubles the shapes to try.
_MAX_SEGMENTS = 10
_ORIGIN = re.compile(r"^\w+://[^/]*")

_Key = str | tuple[str, ...]


class SymbolTable:
    def __init__(self) -> None:
        # A lower-case name, or a route's segments, to the symbols of each file.
        self._by_key: dict[_Key, dict[str, list[Symbol]]] = defaultdict(dict)
        self._routes: dict[tuple[str, ...], None] = {}

    def add(self, symbols: Iterable[Symbol]) -> None:
        for symbol in symbols:
            for key in _keys(symbol):
                self._by_key[key].setdefault(symbol.path, []).append(symbol)
                if isinstance(key, tuple):
                    self._routes[key] = None

    def remove(self, symbols: Iterable[Symbol]) -> None:
        for symbol in symbols:
            for key in _keys(symbol):
                self._by_key[key].pop(symbol.path, None)
                if not self._by_key[key]:
                    del self._by_key[key]
                    if isinstance(key, tuple):
                        self._routes.pop(key, None)

    def paths_defining(self, name: str) -> list[str]:
        return list(self._by_key.get(name.lower(), ()))

    def find(self, endpoint: str) -> list[Symbol]:
        method, path = routes.split(endpoint)
        if method or "/" in path:
            return self._find_route(method, _ORIGIN.sub("", path).partition("?")[0])
        return self._find_name(path) or self._find_route("", path)

    def _find_name(self, text: str) -> list[Symbol]:
        """`cancel`, `Orders.cancel`, `Orders#cancel()` or `shop.orders.cancel`. The same case comes first."""
        *owners, name = re.split(r"\.|#|::", text.partition("(")[0].strip())
        found = list(self._under(name.lower()))
        if owners:
            owner = owners[-1].lower()
            members = [symbol for symbol in found if owner in symbol.name.lower().split(".")[:-1]]
            found = members or [symbol for symbol in found if owner in re.split(r"[/.]", symbol.path.lower())]
        return sorted(found, key=lambda symbol: (symbol.short_name != name, symbol.path, symbol.line))

    def _find_route(self, method: str, path: str) -> list[Symbol]:
        """The exact route; else one whose parameters fit; else one that fits but for a prefix set up elsewhere."""
        wanted = routes.segments(path)
        for keys in self._candidates(wanted):
            symbols = (symbol for key in keys for symbol in self._under(key))
            if found := [s for s in symbols if not method or routes.split(s.name)[0] in (method, routes.ANY)]:
                return sorted(found, key=lambda symbol: (symbol.name, symbol.path))
        return []

    def _candidates(self, wanted: tuple[str, ...]) -> Iterator[list[tuple[str, ...]]]:
        yield [wanted]
        if not 0 < len(wanted) <= _MAX_SEGMENTS:
            return
        shapes = set(product(*({segment, "*"} for segment in wanted)))
        known = [shape for shape in shapes if shape in self._routes]
        for parameters in range(1, len(wanted) + 1):
            yield [shape for shape in known if shape.count("*") == parameters]
        for start in range(1, len(wanted)):
            yield [ending for ending in {shape[start:] for shape in shapes} if set(ending) != {"*"}]
        shapes.remove(("*",) * len(wanted))
        yield [route for route in self._routes if route[-len(wanted) :] in shapes]

    def _under(self, key: _Key) -> Iterator[Symbol]:
        return (symbol for symbols in self._by_key.get(key, {}).values() for symbol in symbols)


def _keys(symbol: Symbol) -> Iterator[_Key]:
    yield routes.segments(routes.split(symbol.name)[1]) if symbol.kind == ROUTE else symbol.short_name.lower()
    if isinstance(operation := symbol.spec.get("operationId"), str):
        yield operation.lower()
