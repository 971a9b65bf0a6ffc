"""The manual stays true to the product."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import typer

from dashboard.cli import app
from tests.support.people import Visitor

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(command, name="lapse"):
    if not hasattr(command, "commands"):
        return [(name, command)]
    return [found for word, sub in command.commands.items() for found in commands(sub, f"{name} {word}")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(("name", "command"), commands(typer.main.get_command(app)), ids=lambda value: str(value)[:20])
def test_every_command_and_option_is_listed(name, command):
    [usage] = re.findall(rf"`{name}(?: [^`]*)?`(?=[ ,.])", (ROOT / "docs" / "cli.md").read_text("utf-8"))[:1]
    options = [[*option.opts, *option.secondary_opts] for option in command.params if option.opts[0].startswith("-")]
    assert [spellings for spellings in options if not any(spelling in usage for spelling in spellings)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readmes_curl_example_makes_a_session_page(server, project_api):
    [example] = re.findall(r"```sh\n(curl .*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    environment = server.env | {"LAPSE_URL": server.url, "LAPSE_KEY": project_api.key}
    answer = json.loads(subprocess.run(["sh", "-c", example], env=environment, capture_output=True, check=True).stdout)
    [turn] = project_api.items("refactor-42", "turns")
    assert turn["by_source"]["system"] + turn["by_source"]["user"] == answer["tokens"]
    visitor = Visitor(server)
    visitor.get(server.sign_in_link())
    assert "Rename the API" in visitor.get(answer["url"]).text
