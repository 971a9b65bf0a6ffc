"""Where Lapse keeps a user's state."""

import os
from pathlib import Path

import platformdirs


def data_dir() -> Path:
    chosen = os.environ.get("LAPSE_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("lapse", appauthor=False)


def client_file() -> Path:
    """`{"url", "key"}` of the server that last started on this machine, readable by its owner alone."""
    return data_dir() / "client.json"
