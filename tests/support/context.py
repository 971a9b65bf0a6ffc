"""Drives the context server with the MCP SDK's own client, from plain test functions."""

import json
import os
import subprocess
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from memory_core.context.server import build_server
from tests.support.server import LAPSE


class Refused(Exception):
    pass


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def text(self, tool, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        if result.is_error:
            raise Refused(result.content[0].text)
        return result.content[0].text

    def call(self, tool, **arguments):
        text = self.text(tool, **arguments)
        return text if text == "CACHE_HIT" else json.loads(text)

    def read(self, path, **arguments):
        return self.call("get_file_content", path=path, **arguments)

    def write(self, path, content, base_version=None, **arguments):
        return self.call("update_file", path=path, content=content, base_version=base_version, **arguments)

    def search(self, keyword):
        return [found["path"] for found in self.call("search_files", keyword=keyword)]

    def resource(self, name):
        return json.loads(self._portal.call(self._client.read_resource, f"context://project/{name}").contents[0].text)

    def tools(self):
        return {tool.name for tool in self._portal.call(self._client.list_tools).tools}


@contextmanager
def connected(server, **options):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server, **options)) as client:
        yield Agent(portal, client)


def in_process(root, **options):
    return connected(build_server(root, **{"allow_write": True, **options}))


def over_stdio(root, **options):
    arguments = [*LAPSE[1:], "mcp", str(root), "--allow-write"]
    return connected(StdioServerParameters(command=LAPSE[0], args=arguments, env=dict(os.environ)), **options)


@contextmanager
def http_server(root):
    """Its URL and its token."""
    command = [*LAPSE, "mcp", str(root), "--allow-write", "--http", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield [process.stdout.readline().split()[-1] for _ in range(2)]
        finally:
            process.kill()


@contextmanager
def over_http(root, **options):
    with http_server(root) as (url, token), connected(url, auth=BearerAuth(token), **options) as agent:
        yield agent


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
