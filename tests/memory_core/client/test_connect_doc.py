"""Runs the snippets of docs/connect.md as a reader would."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.services import need

PAGE = Path(__file__).parents[3] / "docs" / "connect.md"
SNIPPETS = re.findall(r"^```(python|sh|js)\n(.*?)^```", PAGE.read_text("utf-8"), re.DOTALL | re.MULTILINE)
RUNNERS = {"python": [sys.executable, "-c"], "sh": ["sh", "-c"], "js": ["node", "--input-type=module", "-e"]}
# What the reader already has.
READERS_MODEL = """
from langchain_core.language_models import GenericFakeChatModel
model, tools = GenericFakeChatModel(messages=iter(["Done."])), []
"""


def session_of(code):
    return re.search(r'"([a-z]+-demo)"', code)[1]


@pytest.mark.parametrize(("language", "code"), SNIPPETS, ids=[session_of(code) for _, code in SNIPPETS])
def test_a_snippet_records_its_session(server, project_api, models, language, code):
    need(shutil.which(RUNNERS[language][0]), RUNNERS[language][0])
    environment = server.env | {"LAPSE_URL": server.url, "LAPSE_KEY": project_api.key}
    for provider in ("OPENAI", "ANTHROPIC"):
        environment |= {f"{provider}_BASE_URL": models.url, f"{provider}_API_KEY": "none"}
    program = READERS_MODEL + code if "langchain" in code else code
    done = subprocess.run([*RUNNERS[language], program], env=environment, capture_output=True, text=True, timeout=90)
    assert done.returncode == 0 and "Lapse" not in done.stderr, done.stderr
    last = project_api.read(session_of(code))["turns"]
    assert project_api.read(session_of(code), f"turns/{last}/snapshot")["messages"][-1]["content"] == "Rename the API."
