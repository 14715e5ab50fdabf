import os
import re
import signal
import subprocess

import pytest

from tests import services
from tests.designs import backend_design
from tests.system.server import serving

# Its workbook takes a worker some seconds, which is long enough to be caught in the act.
SLOW_DESIGN = backend_design(256)


@pytest.fixture(params=["sqlite", "postgres-and-redis"])
def environment(request, tmp_path):
    if request.param == "sqlite":
        yield {}
        return
    with services.postgres() as database, services.redis(tmp_path) as broker:
        yield {"DATABASE_URL": database.url, "REDIS_URL": broker.url}


def test_pages_assets_and_a_planned_version_are_served(command, tmp_path):
    with serving(command, tmp_path) as server:
        status, page = server.call(server.printed(r"first account at \S+(/setup/\S+)"))
        assert status == 200
        assets = re.findall(r'"(/static/[^"]+)"', page.decode())
        assert len(assets) >= 3
        for path in [*assets, "/static/plotly/plotly.min.js"]:
            assert server.call(path)[0] == 200, path
        assert b"DEBUG" not in server.call("/no-such-page")[1]

        token = server.token("owner")
        versions = server.create_project(token, backend_design(4))
        server.wait_for_state(f"{versions}1/", token, "done")
        assert server.call(f"{versions}1/files/bom.xlsx", token)[1].startswith(b"PK")


def test_a_job_that_was_running_when_the_server_was_killed_runs_again(
    command, tmp_path, environment
):
    with serving(command, tmp_path, **environment) as server:
        token = server.token("owner")
        versions = server.create_project(token, SLOW_DESIGN)
        server.wait_for_state(f"{versions}1/", token, "running")
    with serving(command, tmp_path, **environment) as server:
        assert server.wait_for_state(f"{versions}1/", token, "done")["summary"]["gpus"] == 2048
    assert bool(list(tmp_path.glob("data/*.sqlite3"))) == (not environment)


def test_of_many_saves_from_one_parent_exactly_one_wins(command, tmp_path):
    with serving(command, tmp_path) as server:
        assert server.save_at_once(8) == [201] + [409] * 7


def test_a_dead_worker_is_replaced_and_none_outlives_the_server(command, tmp_path):
    services.program("pgrep")
    with serving(command, tmp_path) as server:
        token = server.token("owner")
        versions = server.create_project(token, SLOW_DESIGN)
        server.wait_for_state(f"{versions}1/", token, "running")
        for pid in server.workers():
            os.kill(pid, signal.SIGKILL)
        server.wait_for_state(f"{versions}1/", token, "done")

        assert len(server.workers()) == 2
        server.process.kill()
        services.wait_for(lambda: not server.workers(), "the workers to end")


def test_a_second_server_on_one_data_folder_is_refused(command, tmp_path):
    with serving(command, tmp_path) as server:
        words = [command, "serve", "--port", "0", "--data", "data"]
        second = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert second.returncode == 2
        assert "Another server is using" in second.stderr

        server.process.terminate()
        assert server.process.wait(timeout=30) == 0
