"""Checks a set-up, says how to mend each fault, and changes nothing."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

from dashboard import bootstrap
from dashboard.doctor import folder
from dashboard.doctor.results import Result, fault, note, ok
from memory_core.paths import data_dir

_MCP_MENDS = {
    "configuration": "Correct the file: docs/mcp.md has an entry to copy.",
    "command": "Give the command's absolute path.",
    "path": "Give the absolute path of a folder that exists.",
    "permission": "Let the user who runs the client read the folder, and with --allow-write change it.",
    "handshake": "Run the entry's command in a terminal, and see what it prints.",
    "version": "Point the entry at this installation of Lapse, or upgrade the other.",
}


def examine() -> Iterator[Result]:
    found = list(folder.check())
    yield from found
    if any(result.subject == folder.ACCESS for result in found):
        return
    if not os.environ.get("LAPSE_DATABASE_URL") and not (data_dir() / "lapse.sqlite3").exists():
        yield note("Database", "there is none yet", "`lapse serve` creates it.")
    elif failure := _load_settings():
        yield failure
    else:
        from dashboard.doctor import serving, work

        yield from work.check()
        yield from serving.check()


def examine_mcp(file: Path) -> Iterator[Result]:
    from memory_core.context.doctor import check_config

    for check in check_config(file):
        subject = f"{check.server}: {check.subject}"
        yield ok(subject, check.detail) if check.ok else fault(subject, check.detail, _MCP_MENDS[check.subject])


def _load_settings() -> Result | None:
    # Otherwise the settings would generate one, and store it.
    os.environ["LAPSE_SECRET_KEY"] = "nothing is signed here"
    try:
        # Neither a warning nor an error may be shown as it is: both can quote a URL's password.
        with warnings.catch_warnings(action="ignore"):
            bootstrap.load_django()
    except Exception as error:
        return fault(
            "Settings",
            f"they cannot be read ({type(error).__name__})",
            "Check LAPSE_DATABASE_URL (postgres://USER:PASSWORD@HOST/NAME) and LAPSE_EMAIL_URL (smtp://HOST:PORT)."
            " Percent-encode special characters in a password.",
        )
    return None
