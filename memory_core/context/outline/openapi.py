"""The operations and schemas of an OpenAPI or Swagger document."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from memory_core.context.outline.routes import METHODS
from memory_core.context.outline.symbol import ROUTE, Symbol
from memory_core.errors import BadInput
from memory_core.jsonio import Json, loads
from memory_core.text import one_line
from memory_core.window.redaction import PLACEHOLDER

SUFFIXES = (".json", ".yaml", ".yml")

_DECLARATION = re.compile(rb"""(?m)(?:^["']?|")(?:openapi|swagger)["']?\s*:\s*["']?\d""")
_OPERATION_FIELDS = ("operationId", "parameters", "requestBody", "responses", "security")
# References and YAML aliases can multiply without end.
_MAX_SPEC_VALUES = 400
_MAX_SPEC_DEPTH = 14


def symbols(path: str, source: bytes) -> list[Symbol]:
    if not _DECLARATION.search(source):
        return []
    text = source.decode()
    try:
        # Without its brackets, a placeholder is a plain word wherever YAML finds it.
        document = loads(source) if path.endswith(".json") else yaml.safe_load(PLACEHOLDER.sub("REDACTED", text))
    except (BadInput, ValueError, yaml.YAMLError, RecursionError):
        return []
    return list(_Document(path, text, _mapping(document)).symbols())


class _Document:
    def __init__(self, path: str, text: str, root: Json) -> None:
        self._path, self._text, self._root = path, text, root
        self._room = 0

    def symbols(self) -> Iterator[Symbol]:
        for route, item in _mapping(self._root.get("paths")).items():
            operations = _mapping(item)
            for method in (method for method in METHODS if method.lower() in operations):
                yield self._operation(method, str(route), operations)
        schemas = _mapping(self._root.get("components")).get("schemas", self._root.get("definitions"))
        for name, schema in _mapping(schemas).items():
            yield Symbol(str(name), "schema", f"schema {name}", self._path, self._line(name), spec=self._spec(schema))

    def _operation(self, method: str, route: str, item: Json) -> Symbol:
        operation = _mapping(item[method.lower()])
        spec = {field: operation[field] for field in _OPERATION_FIELDS if field in operation}
        if isinstance(shared := item.get("parameters"), list):
            own = spec.get("parameters")
            spec["parameters"] = [*shared, *(own if isinstance(own, list) else ())]
        texts = {key: value for key, value in operation.items() if isinstance(value, str)}
        name, doc = f"{method} {route}", one_line(texts.get("summary") or texts.get("description", ""))
        signature = f"{name} {texts.get('operationId', '')}".strip()
        return Symbol(name, ROUTE, signature, self._path, self._line(route), doc, self._spec(spec))

    def _line(self, key: object) -> int:
        places = (self._text.find(form.format(key)) for form in (" {}:", '"{}":', "'{}':"))
        return self._text.count("\n", 0, next((place for place in places if place >= 0), 0)) + 1

    def _spec(self, value: Any) -> Json:
        self._room = _MAX_SPEC_VALUES
        return _mapping(self._expanded(value, (), 0))

    def _expanded(self, value: Any, inside: tuple[str, ...], depth: int) -> Any:
        """With local references filled in, except where one refers to itself."""
        self._room -= 1
        if not isinstance(value, dict | list):
            return value if isinstance(value, str | int | float | None) else str(value)
        if self._room < 0 or depth > _MAX_SPEC_DEPTH:
            return "…"
        if isinstance(value, list):
            return [self._expanded(item, inside, depth + 1) for item in value[:_MAX_SPEC_VALUES]]
        reference = value.get("$ref")
        if isinstance(reference, str) and reference.startswith("#/") and reference not in inside:
            target = self._root
            for key in reference.split("/")[1:]:
                target = _mapping(target.get(key))
            value, inside = {**value, **target}, (*inside, reference)
        return {str(key): self._expanded(item, inside, depth + 1) for key, item in value.items()}


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
