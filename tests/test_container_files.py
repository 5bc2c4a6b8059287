"""What must stay true of the Dockerfile and compose.yaml. scripts/test-image plays their steps."""

import json
import re
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import typer
import yaml

from cli.main import commands
from cli.serve import _tell_health_check
from tests.support.container_files import is_admitted, stages
from tests.support.processes import ROOT

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]


def test_the_last_stage_has_no_root_and_installs_nothing():
    build, last = stages()
    assert build[0][1] == f"{last[0][1]} AS build", "a virtual environment needs the same Python"
    settings = dict(last)
    assert re.fullmatch(r"[1-9]\d+:[1-9]\d+", settings["USER"])
    assert f"DEMUR_HOME={settings['VOLUME']} " in settings["ENV"]
    assert "DEMUR_HEALTH_FILE=" in settings["ENV"]
    assert "health.py" in settings["HEALTHCHECK"]
    assert not [rest for _, rest in last if re.search(r"\b(pip|apt)\b", rest)]


def test_the_image_is_built_from_the_wheels_files_and_no_secret():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [*wheel["only-include"], *wheel["force-include"], project["project"]["readme"]]
    steps = " ".join(rest for _, rest in stages()[0])
    needed += [*project["project"]["license-files"], *re.findall(r"deploy/\S+|\S+\.txt", steps)]
    assert [path for path in needed if not (is_admitted(path) and (ROOT / path).exists())] == []
    private = [".env", "core/.env", "demur-data/demur.sqlite", ".git/config", "tests/conftest.py"]
    assert list(filter(is_admitted, private)) == []
    assert ".env" in (ROOT / ".gitignore").read_text().split()


def test_every_command_in_them_is_one_of_demurs():
    known = typer.main.get_command(commands).commands
    default = json.loads(dict(stages()[-1])["CMD"])
    for name, *arguments in (default, SERVICES["app"]["command"], SERVICES["worker"]["command"]):
        known[name].make_context(name, arguments)


def test_the_database_is_private_has_no_default_password_and_comes_first():
    database = SERVICES["database"]
    password = database["environment"]["POSTGRES_PASSWORD"]
    assert ("ports" in database, password.startswith("${POSTGRES_PASSWORD:?")) == (False, True)
    for service in (SERVICES["app"], SERVICES["worker"]):
        assert service["environment"]["PGPASSWORD"] == password
        assert service["depends_on"]["database"]["condition"] == "service_healthy"
    assert all(service["restart"] and service["volumes"] for service in SERVICES.values())
    assert not {"ports", "container_name"} & set(SERVICES["worker"]), "either would stop --scale"


@pytest.mark.parametrize(("status", "code"), [(None, 0), (200, 0), (503, 1)])
def test_the_health_check_asks_the_app_if_there_is_one(status, code, tmp_path, monkeypatch):
    class App(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status if self.path == "/demur/api/health" else 404)
            self.end_headers()

    monkeypatch.setenv("DEMUR_HEALTH_FILE", str(tmp_path / "health"))
    with HTTPServer(("127.0.0.1", 0), App) as server:
        if status:
            _tell_health_check("0.0.0.0", server.server_port, "/demur")
            threading.Thread(target=server.handle_request, daemon=True).start()
        check = [sys.executable, "-I", ROOT / "deploy" / "health.py"]
        assert subprocess.run(check).returncode == code
