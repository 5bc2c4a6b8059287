"""A real Argilla server on loopback, with its OpenSearch and Redis. See scripts/test-argilla."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from tests.support.ports import reserve_port
from tests.support.processes import wait_until
from tests.support.programs import IS_ROOT
from tests.support.team import PASSWORD

INSTALLED_IN = "ARGILLA_SERVER_DIR"

# conda-forge's OpenSearch has no k-NN plugin, and refuses the setting that Argilla sends for it.
_LAUNCH = """
import sys, uvicorn
from argilla_server.search_engine.opensearch import OpenSearchEngine
del OpenSearchEngine._configure_index_settings
uvicorn.run("argilla_server:app", host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
"""


@dataclass
class User:
    """Makes the calls that Argilla's own pages make."""

    url: str
    key: str
    name: str = "owner"
    id: str = ""

    def call(self, method, path, body=None, **params):
        reply = httpx.request(
            method,
            f"{self.url}/api/v1/{path}",
            json=body,
            params=params,
            headers={"X-Argilla-Api-Key": self.key},
            timeout=120,
            trust_env=False,
        )
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def add_workspace(self):
        return self.call("POST", "workspaces", {"name": f"team-{secrets.token_hex(4)}"})

    def add_user(self, name, workspace, role="annotator"):
        name = f"{name}-{secrets.token_hex(3)}"
        body = {"username": name, "first_name": name, "role": role, "password": PASSWORD}
        made = self.call("POST", "users", body)
        self.call("POST", f"workspaces/{workspace['id']}/users", {"user_id": made["id"]})
        return User(self.url, made["api_key"], name, made["id"])

    def datasets(self, workspace):
        every = self.call("GET", "me/datasets")["items"]
        return [each for each in every if each["workspace_id"] == workspace["id"]]

    def records(self, dataset):
        path = f"datasets/{dataset['id']}/records"
        return self.call("GET", path, include="responses,suggestions", limit=1000)["items"]

    def answer(self, record, label=None, status="submitted", **others):
        given = ({"label": label} if label else {}) | others
        values = {name: {"value": value} for name, value in given.items()}
        item = {"record_id": record["id"], "status": status, "values": values}
        (stored,) = self.call("POST", "me/responses/bulk", {"items": [item]})["items"]
        assert stored["error"] is None, stored
        return stored["item"]


@contextmanager
def argilla_server(installed):
    """Gives its owner."""
    with tempfile.TemporaryDirectory(prefix="demur-argilla-") as name, ExitStack() as running:
        folder, started = Path(name), []
        folder.chmod(0o755)

        def start(what, command, **options):
            log = running.enter_context((folder / f"{what}.log").open("w"))
            process = subprocess.Popen(
                list(map(str, command)), stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
            )
            running.callback(process.wait)
            running.callback(process.kill)
            started.append((process, Path(log.name)))

        def answers(url):
            for process, log in started:
                assert process.poll() is None, log.read_text()
            try:
                return httpx.get(url, trust_env=False).is_success
            except httpx.TransportError:
                return False

        search = _start_opensearch(installed / "services", folder / "opensearch", start)
        redis, port = reserve_port(), reserve_port()
        options = ["--bind", "127.0.0.1", "--port", redis, "--save", ""]
        start("redis", [installed / "services/bin/redis-server", *options], cwd=folder)
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": name,
            "ARGILLA_HOME_PATH": str(folder / "argilla"),
            "ARGILLA_SEARCH_ENGINE": "opensearch",
            "ARGILLA_ELASTICSEARCH": search,
            "ARGILLA_REDIS_URL": f"redis://127.0.0.1:{redis}/0",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_OFFLINE": "1",
        }
        python = installed / "server/bin/python"
        owner = User(f"http://127.0.0.1:{port}", secrets.token_hex(16))
        first_user = ["--username", owner.name, "--first-name", owner.name, "--role", "owner"]
        first_user += ["--password", PASSWORD, "--api-key", owner.key]
        for step in (["migrate"], ["users", "create", *first_user]):
            command = [python, "-m", "argilla_server", "database", *step]
            subprocess.run(command, env=environment, cwd=folder, check=True, capture_output=True)
        wait_until(lambda: answers(search), 300)
        start("argilla", [python, "-c", _LAUNCH, port], env=environment, cwd=folder)
        wait_until(lambda: answers(f"{owner.url}/api/v1/version"), 300)
        yield owner


def _start_opensearch(services, folder, start):
    """It refuses to run as root, and writes beside its settings, so those are copied."""
    home, port = services / "libexec/opensearch", reserve_port()
    shutil.copytree(home / "config", folder / "config")
    # Its own would have it write logs into the folder where it is installed.
    java_options = (folder / "config/jvm.options").read_text().splitlines()
    kept = [line for line in java_options if "logs/" not in line]
    (folder / "config/jvm.options").write_text("\n".join(kept))
    user = "nobody" if IS_ROOT else None
    for path in [folder, *folder.rglob("*")] if user else ():
        shutil.chown(path, user)
    settings = {
        "discovery.type": "single-node",
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": reserve_port(),
        "path.data": folder / "data",
        "path.logs": folder / "logs",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    environment = {
        "PATH": os.environ["PATH"],
        "OPENSEARCH_JAVA_HOME": str(services / "lib/jvm"),
        "OPENSEARCH_JAVA_OPTS": "-Xms384m -Xmx384m -XX:TieredStopAtLevel=1",
        "OPENSEARCH_PATH_CONF": str(folder / "config"),
        "OPENSEARCH_TMPDIR": str(folder),
    }
    command = [home / "bin/opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
    start("opensearch", command, env=environment, user=user, cwd=folder)
    return f"http://127.0.0.1:{port}"
