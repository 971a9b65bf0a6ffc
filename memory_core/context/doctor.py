"""Tries the servers in an MCP client's configuration file, as the client would, and names what is wrong."""

import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, NamedTuple

import anyio
import httpx2
import msgspec
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from memory_core.context.server import NAME
from memory_core.errors import BadInput
from memory_core.jsonio import Json, invalid, loads
from memory_core.text import one_line
from memory_core.window.redaction import Redactor

# Where Claude Code, Claude Desktop and Cursor; VS Code; and Codex list their servers.
_SECTIONS = ("mcpServers", "servers", "mcp_servers")
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_OPTIONS_WITH_VALUES = ("--port", "--session")


class Check(NamedTuple):
    server: str
    # configuration, command, path, permission, handshake or version
    subject: str
    ok: bool
    detail: str


class _Entry(msgspec.Struct):
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}


class _Fault(Exception):
    """Its arguments are a check's subject and detail."""


def check_config(file: Path, timeout: float = 15.0) -> list[Check]:
    """Tries Lapse's entries, or every entry where none is Lapse's. Each stops at its first fault. Never raises."""
    try:
        entries = _entries(file)
    except (OSError, ValueError) as error:
        return [Check(file.name, "configuration", False, f"{file}: {getattr(error, 'strerror', None) or error}")]
    own = {name: entry for name, entry in entries.items() if re.search(r"lapse|\bmcp'", f"{name} {entry}".lower())}
    checks = []
    for name, entry in (own or entries).items():
        try:
            for subject, detail in _try(_parsed(entry, file), timeout):
                checks.append(Check(name, subject, True, detail))
        except _Fault as fault:
            checks.append(Check(name, fault.args[0], False, Redactor(os.urandom(16)).text(fault.args[1])))
    return checks


def _entries(file: Path) -> Json:
    document = tomllib.loads(file.read_text("utf-8-sig")) if file.suffix == ".toml" else loads(file.read_bytes())
    for section in _SECTIONS:
        if isinstance(document, dict) and isinstance(entries := document.get(section), dict) and entries:
            return entries
    raise BadInput(f"it lists no server under {', '.join(_SECTIONS)}")


def _parsed(value: object, file: Path) -> _Entry:
    try:
        entry = msgspec.convert(value, _Entry)
    except msgspec.ValidationError as error:
        raise _Fault("configuration", str(invalid(error))) from None
    if not entry.command and not entry.url:
        raise _Fault("configuration", "it has neither a command nor a url")
    folder = file.absolute().parent
    project = folder.parent if folder.name in (".vscode", ".cursor") else folder
    variables = {**os.environ, "workspaceFolder": str(project)}

    def variable(found: re.Match[str]) -> str:
        if found[1] not in variables and found[2] is None:
            raise _Fault("configuration", f"the variable {found[1]} is not set")
        return variables.get(found[1]) or found[2] or ""

    def expand(text: str) -> str:
        return _VARIABLE.sub(variable, text)

    env, headers = ({key: expand(text) for key, text in pairs.items()} for pairs in (entry.env, entry.headers))
    cwd = str(project / expand(entry.cwd))
    return _Entry(expand(entry.command), [*map(expand, entry.args)], env, cwd, expand(entry.url), headers)


def _try(entry: _Entry, timeout: float) -> Iterator[tuple[str, str]]:
    if entry.command:
        yield "command", _program(entry)
        if root := _root(entry):
            yield "path", str(root)
            yield "permission", _access(root, "--allow-write" in entry.args)
    with tempfile.TemporaryFile("w+", errors="replace") as complaints:
        try:
            name, its_version, summary = anyio.run(_handshake, entry, complaints, timeout)
        except Exception as error:
            complaints.seek(0)
            last_words = one_line(" ".join(complaints.read().splitlines()[-3:]), 400)
            raise _Fault("handshake", f"{_reason(error, timeout)}. {last_words}".strip()) from None
    yield "handshake", summary
    if name == NAME and its_version != version("lapse"):
        raise _Fault("version", f"it runs Lapse {its_version}, and this is {version('lapse')}")
    yield "version", f"{name} {its_version}"


def _program(entry: _Entry) -> str:
    if not Path(entry.cwd).is_dir():
        raise _Fault("path", f"the working folder {entry.cwd} does not exist")
    is_path = Path(entry.command).name != entry.command
    file = Path(entry.cwd, entry.command)
    if found := shutil.which(str(file) if is_path else entry.command, path=entry.env.get("PATH")):
        return found
    if is_path and file.exists():
        raise _Fault("permission", f"{file} is not executable")
    advice = "put its arguments in args" if " " in entry.command else "give its full path"
    raise _Fault("command", f"{entry.command} {'does not exist' if is_path else 'is not on PATH'}: {advice}")


def _root(entry: _Entry) -> Path | None:
    if "mcp" not in entry.args:
        return None
    words = entry.args[entry.args.index("mcp") :]
    if "--http" in words:
        raise _Fault("configuration", "a client that starts the server talks on stdio: remove --http, or give a url")
    pairs = zip(words, words[1:], strict=False)  # noqa: RUF007
    roots = [word for before, word in pairs if not word.startswith("-") and before not in _OPTIONS_WITH_VALUES]
    if not roots:
        raise _Fault("path", "args name no folder after mcp")
    root = Path(entry.cwd, os.path.expanduser(roots[0]))  # noqa: PTH111 - unlike Path's, it never raises
    if not os.path.isdir(root):  # noqa: PTH112
        raise _Fault("path", f"{root} is not a folder")
    return root


def _access(root: Path, writes: bool) -> str:
    if not os.access(root, os.R_OK | os.X_OK):
        raise _Fault("permission", f"{root} cannot be read")
    if writes and not os.access(root, os.W_OK):
        raise _Fault("permission", f"{root} cannot be written, though --allow-write is given")
    return "read and write" if writes else "read only"


async def _handshake(entry: _Entry, complaints: IO[str], timeout: float) -> tuple[str, str, str]:
    async def refuse_bad_token(response: httpx2.Response) -> None:
        if response.status_code in (401, 403):
            raise PermissionError("the server refused the token in the Authorization header")

    parameters = StdioServerParameters(command=entry.command, args=entry.args, env=entry.env, cwd=entry.cwd)
    hooks = {"response": [refuse_bad_token]}
    with anyio.fail_after(timeout):
        async with httpx2.AsyncClient(headers=entry.headers, event_hooks=hooks, trust_env=False) as http:
            transport = (
                stdio_client(parameters, complaints)  # type: ignore[arg-type]
                if entry.command
                else streamable_http_client(entry.url, http_client=http)
            )
            async with Client(transport) as client:
                tools, info = (await client.list_tools()).tools, client.server_info
                summary = f"protocol {client.protocol_version}, {len(tools)} tools"
                return (info.name, info.version, summary) if info else ("an unnamed server", "", summary)


def _reason(error: BaseException, timeout: float) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return f"no answer in {timeout:g} s" if isinstance(error, TimeoutError) else str(error) or type(error).__name__
