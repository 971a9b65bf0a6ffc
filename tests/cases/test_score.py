import os
import subprocess
import sys

from tests.support.cases import FOLDER


def test_the_server_scores_the_first_cases_like_the_engine(server):
    files = [FOLDER / f"cases_{name}.py" for name in ("calls", "edits", "rules")]
    environment = os.environ | {"LAPSE_URL": server.url, "LAPSE_KEY": server.key}
    scored = subprocess.run(
        [sys.executable, FOLDER / "score.py", *files], env=environment, capture_output=True, text=True
    )
    assert scored.stdout.endswith("precision 1.000, recall 1.000\n"), scored.stdout + scored.stderr
