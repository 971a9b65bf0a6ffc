"""A shell script to the simple commands that it runs, in order."""

import re
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from memory_core.actions.escapes import unescape

_BASH = Language(tree_sitter_bash.language())
# A parser that recovers from errors can be slow on a very long script, so only its first line is read.
_MAX_SCRIPT_CHARS = 100_000
_MAX_LINE_CHARS = 2_000
_MAX_DEPTH = 40

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_NOT_RUN = ("comment", "function_definition", "heredoc_body", "raw_string", "word")
_HEREDOC = re.compile(rb"""(?<!<)<<-? ?['"\\]?(\w{1,100})""")
_BARE_ESCAPE = re.compile(r"\\(?:\n|(.))")
_QUOTED_ESCAPE = re.compile(r'\\(?:\n|([$`"\\]))')
_VARIABLE = re.compile(r"(?<!\\)\$(?:(\w+)|\{(\w+)\})")


@dataclass(slots=True, eq=False)
class Command:
    words: list[str]
    assignments: list[str] = field(default_factory=list)
    # A heredoc or here-string.
    stdin: str = ""
    input_file: str = ""
    # The files that its output goes to, each with whether it is appended.
    outputs: list[tuple[str, bool]] = field(default_factory=list)
    piped_from: "Command | None" = None
    piped_to: "Command | None" = None
    # Its output becomes part of another command.
    captured: bool = False
    # The subshells that it runs in, outermost first. A `cd` lasts only inside them.
    scope: tuple[int, ...] = ()


def parse(script: str) -> list[Command]:
    if len(script) > _MAX_SCRIPT_CHARS:
        script = script[:_MAX_LINE_CHARS].partition("\n")[0].partition("<<")[0]
    reader = _Reader(script.encode(errors="replace"))
    reader.walk(Parser(_BASH).parse(_masked(reader.source)).root_node, (), 0)
    return reader.commands


def _masked(source: bytes) -> bytes:
    """The grammar misreads some heredocs, such as one that opens with a backslash, so it is shown dots instead."""
    masked, at = bytearray(source), 0
    while opening := _HEREDOC.search(source, at):
        start = source.find(b"\n", opening.end()) + 1
        closing = re.compile(rb"^\t*%b(?=\r?$|\))" % opening[1], re.MULTILINE).search(source, start) if start else None
        if not closing:
            break
        at = closing.start()
        if at > start:
            masked[start : at - 1] = b"." * (at - 1 - start)
    return bytes(masked)


class _Reader:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.commands: list[Command] = []
        self._variables: dict[str, str] = {}

    def walk(self, node: Node, scope: tuple[int, ...], depth: int) -> None:
        kind, start = node.type, len(self.commands)
        if kind in _NOT_RUN or depth > _MAX_DEPTH:
            return
        depth += 1
        if kind == "command":
            self._command(node, scope, depth)
        elif kind == "redirected_statement":
            self._redirected(node, scope, depth)
        elif kind == "pipeline":
            self._pipeline(node.named_children, None, scope, depth)
        else:
            if kind == "subshell" or kind in _SUBSTITUTIONS:
                scope = (*scope, node.start_byte)
            for child in _chain(node):
                self.walk(child, scope, depth)
            self._note(node, self.commands[start:], scope)

    def _note(self, node: Node, inner: list[Command], scope: tuple[int, ...]) -> None:
        if node.type in _SUBSTITUTIONS:
            for command in inner:
                command.captured = True
        elif node.type == "variable_assignment":
            name, _, value = self._word(node).partition("=")
            self._variables[name] = value if len(value) <= _MAX_LINE_CHARS else f"${name}"
        elif node.type == "for_statement":
            values = map(self._word, node.children_by_field_name("value"))
            self.commands.insert(len(self.commands) - len(inner), Command(["for", *values], scope=scope))
        elif node.type == "declaration_command":
            self.commands.append(Command([self._word(child) for child in node.children], scope=scope))

    def _command(self, node: Node, scope: tuple[int, ...], depth: int) -> None:
        command = Command([], scope=scope)
        for child in node.named_children:
            if child.type in _REDIRECTS:
                self._redirect(child, command, depth)
                continue
            is_assignment = child.type == "variable_assignment"
            (command.assignments if is_assignment else command.words).append(self._word(child))
            if not is_assignment and child.type != "word" and b"(" in self.source[child.start_byte : child.end_byte]:
                self.walk(child, scope, depth)
        self.commands.append(command)

    def _pipeline(self, stages: list[Node], feeder: Command | None, scope: tuple[int, ...], depth: int) -> None:
        for stage in stages:
            start = len(self.commands)
            self.walk(stage, scope, depth)
            if added := [command for command in self.commands[start:] if not command.captured]:
                if feeder:
                    feeder.piped_to, added[0].piped_from = added[0], feeder
                feeder = added[-1]

    def _redirected(self, node: Node, scope: tuple[int, ...], depth: int) -> None:
        """The grammar hangs a redirect on a whole chain, though it belongs to the last command."""
        start = len(self.commands)
        if body := node.child_by_field_name("body"):
            self.walk(body, scope, depth)
        if len(self.commands) == start or (body and body.type in ("subshell", "compound_statement")):
            self.commands.append(Command([], scope=scope))
        command = self.commands[-1]
        for child in node.named_children:
            if child.type in _REDIRECTS:
                self._redirect(child, command, depth)

    def _redirect(self, node: Node, command: Command, depth: int) -> None:
        if node.type == "heredoc_redirect":
            self._heredoc(node, command, depth)
        elif node.type == "herestring_redirect":
            command.stdin = "".join(self._word(child) for child in node.named_children[-1:]) + "\n"
        elif targets := [self._word(child) for child in node.children_by_field_name("destination")]:
            operator = next((child.type for child in node.children if not child.is_named), "")
            descriptor = node.child_by_field_name("descriptor")
            command.words += targets[1:]
            if operator == "<":
                command.input_file = targets[0]
            elif operator in (">", ">>", ">|", "&>", "&>>") and (not descriptor or self._text(descriptor) == "1"):
                command.outputs.append((targets[0], operator.endswith(">>")))

    def _heredoc(self, node: Node, command: Command, depth: int) -> None:
        """The rest of the opening line is parsed as part of the heredoc."""
        for child in node.named_children:
            if child.type == "heredoc_body":
                start = self.source.rfind(b"\n", 0, child.start_byte) + 1
                body = self.source[start : child.end_byte].decode(errors="replace").rstrip("\t")
                command.stdin = re.sub(r"(?m)^\t+", "", body) if node.children[0].type == "<<-" else body
            elif child.type in _REDIRECTS:
                self._redirect(child, command, depth)
            elif child.type == "pipeline" and child.children[0].type == "|":
                self._pipeline(child.named_children, command, command.scope, depth)
            elif child.type in ("word", "string", "raw_string", "concatenation"):
                command.words.append(self._word(child))
            else:
                self.walk(child, command.scope, depth)

    def _word(self, node: Node) -> str:
        kind, text = node.type, self._text(node)
        if kind in ("command_name", "concatenation", "variable_assignment"):
            return "".join(self._word(child) for child in node.children)
        if kind == "raw_string":
            return text[1:-1]
        if kind == "ansi_c_string":
            return unescape(text[2:-1])
        if kind in _SUBSTITUTIONS:
            return text
        if self._variables and "$" in text and len(text) <= _MAX_LINE_CHARS:
            text = _VARIABLE.sub(lambda use: self._variables.get(use[1] or use[2], use[0]), text)
        if kind == "string":
            return _QUOTED_ESCAPE.sub(r"\1", text[1:-1]) if "\\" in text else text[1:-1]
        return _BARE_ESCAPE.sub(r"\1", text) if "\\" in text else text

    def _text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")


def _chain(node: Node) -> list[Node]:
    """A node's children. `a && b && c` nests to the left, and is flattened so that its length is no depth."""
    later: list[Node] = []
    children = node.named_children
    while children and children[0].type == "list":
        later += reversed(children[1:])
        children = children[0].named_children
    return children + later[::-1]
