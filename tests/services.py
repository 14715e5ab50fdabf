"""Throwaway Postgres and Redis servers on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest


def program(*names, also_in=()):
    """The path of a system program. The test is skipped without it."""
    folders = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    for name in names:
        if found := shutil.which(name, path=folders):
            return found
    pytest.skip(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, timeout_s=60):
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := condition():
                return result
        time.sleep(0.05)
    pytest.fail(f"Waited {timeout_s} s for {what}")


@contextmanager
def postgres():
    # Debian keeps the server's programs off the path.
    initdb = Path(program("initdb", also_in=Path("/usr/lib/postgresql").glob("*/bin")))
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        # Postgres refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)

        def run(name, *words):
            words = [initdb.with_name(name), "-D", f"{folder}/data", *words]
            subprocess.run(words, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "studio", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgres://studio@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@contextmanager
def redis(folder):
    port = free_port()
    words = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: socket.create_connection(("127.0.0.1", port)).close() is None, "Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()
