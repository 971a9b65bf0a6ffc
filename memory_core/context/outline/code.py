"""The definitions and routes in a source file."""

import re
import time
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from memory_core.context.outline import routes
from memory_core.context.outline.languages import Grammar
from memory_core.context.outline.symbol import ROUTE, Symbol
from memory_core.text import one_line

_SIGNATURE_CHARS = 1_000
# A query takes quadratic time on some broken files, such as one of opening brackets.
_MAX_QUERY_SECONDS = 1.0
_DECORATIONS = ("decorator", "annotation", "marker_annotation")
# Nodes that wrap a definition, and so come between it and the comment above it.
_WRAPPERS = ("decorated_definition", "export_statement", "lexical_declaration", "type_declaration")
# For these, the members are the signature.
_SHAPES = ("interface", "type", "enum")
_FIRST_SENTENCE = re.compile(r"""[\s/*#"']*(?:r["']+\s*)?(.*)""")
_RECEIVER_TYPE = re.compile(r"(\w+)(?:\[.*\])?\s*\)$")


class _Scope(NamedTuple):
    symbol: Symbol
    end: int
    decorations: list[str]


def symbols(path: str, source: bytes, grammar: Grammar) -> list[Symbol]:
    language, query = _compiled(grammar)
    tree, deadline = Parser(language).parse(source), time.thread_time() + _MAX_QUERY_SECONDS
    captures = QueryCursor(query).captures(tree.root_node, progress_callback=lambda _: time.thread_time() > deadline)
    nodes = {node: kind for kind, captured in captures.items() if not kind.startswith("_") for node in captured}
    prefixes = routes.Prefixes(source)
    found: list[Symbol] = []
    scopes: list[_Scope] = []
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        while scopes and scopes[-1].end <= node.start_byte:
            scopes.pop()
        outer = scopes[-1] if scopes else None
        if nodes[node] == "call":
            call = _text(source, node)
            if name := routes.registered(call, prefixes):
                found.append(Symbol(name, ROUTE, one_line(call, 200), path, node.start_point.row + 1))
        elif not (outer and outer.symbol.kind == "function"):
            symbol, decorations = _symbol(path, source, node, nodes[node], outer), list(_decorations(source, node))
            found.append(symbol)
            if symbol.kind == "function":
                names = routes.declared(decorations, outer.decorations if outer else [], prefixes)
                found += [Symbol(name, ROUTE, symbol.signature, path, symbol.line, symbol.doc) for name in names]
            scopes.append(_Scope(symbol, node.end_byte, decorations))
    return found


@cache
def _compiled(grammar: Grammar) -> tuple[Language, Query]:
    language = Language(grammar.load())
    return language, Query(language, grammar.query)


def _symbol(path: str, source: bytes, node: Node, kind: str, outer: _Scope | None) -> Symbol:
    name = node.child_by_field_name("name") or node
    owner = outer.symbol.name if outer else ""
    if (receiver := node.child_by_field_name("receiver")) and (found := _RECEIVER_TYPE.search(_text(source, receiver))):
        owner = found[1]
    body = (node.child_by_field_name("value") or node).child_by_field_name("body")
    end = body.start_byte if body and kind not in _SHAPES else node.end_byte
    if node.type == "function_definition" or node.type == "class_definition":
        end = next((child.start_byte for child in node.children if child.type == ":"), end)
    signature = one_line(_slice(source, node.start_byte, end), _SIGNATURE_CHARS).rstrip(";")
    qualified = f"{owner}.{_text(source, name)}".removeprefix(".")
    return Symbol(qualified, kind, signature, path, name.start_point.row + 1, _doc(source, node, body))


def _decorations(source: bytes, node: Node) -> Iterator[str]:
    """Java keeps them among the modifiers; Python and TypeScript put them before the definition, or first in it."""
    before = node.prev_named_sibling
    while before and before.type in ("decorator", "comment"):
        if before.type == "decorator":
            yield _text(source, before)
        before = before.prev_named_sibling
    first = node.child(0)
    own = first.children if first and first.type == "modifiers" else node.children_by_field_name("decorator")
    yield from (_text(source, child) for child in own if child.type in _DECORATIONS)


def _doc(source: bytes, node: Node, body: Node | None) -> str:
    opening = body.named_child(0) if body and body.named_child_count else None
    if opening and opening.type == "expression_statement" and opening.children[0].type == "string":
        return _first_line(_text(source, opening))
    while node.parent and node.parent.type in _WRAPPERS:
        node = node.parent
    top = node
    while (above := top.prev_named_sibling) and above.end_point.row + 1 == top.start_point.row:
        if "comment" not in above.type and above.type != "decorator":
            break
        top = above
    return _first_line(_text(source, top)) if "comment" in top.type else ""


def _first_line(comment: str) -> str:
    found = _FIRST_SENTENCE.match(comment)
    return one_line(found[1].rstrip("\"'*/ \r")) if found else ""


def _text(source: bytes, node: Node) -> str:
    return _slice(source, node.start_byte, node.end_byte)


def _slice(source: bytes, start: int, end: int) -> str:
    return source[start : min(end, start + 4 * _SIGNATURE_CHARS)].decode(errors="ignore")
