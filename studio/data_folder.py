"""The folder in which an installation keeps its database, queue and secret key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

VARIABLE = "RAILWRIGHT_DATA"
DEFAULT = "railwright-data"


def data_folder() -> Path:
    folder = Path(os.environ.get(VARIABLE) or DEFAULT).resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key() -> str:
    """This installation's own key, made on first use."""
    path = data_folder() / "secret-key"
    with FileLock(path.with_suffix(".lock")):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
