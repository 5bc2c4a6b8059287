import os
import re
import shutil
import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import pytest

from core.accounts.invitations import accept_invitation
from core.errors import NotAllowed
from core.workspace import open_workspace
from tests.image.rehearsal import Container, check, hand_over, run, start
from tests.support.model_server import ModelServer
from tests.support.ports import reserve_port
from tests.support.processes import ROOT, wait_until
from tests.support.programs import find_postgres
from tests.support.team import PASSWORD


@contextmanager
def database(service, folder, port):
    """What PostgreSQL's image does with these variables, and then the service's command."""
    given = service["environment"]
    programs = Path(shutil.which("initdb") or find_postgres() / "initdb").resolve().parent
    folder.mkdir()
    (folder / "password").write_text(given["POSTGRES_PASSWORD"])
    environment = {"PATH": str(programs), "PGDATA": str(folder / "data"), "PGPORT": str(port)}
    environment |= {"PGUSER": given["POSTGRES_USER"], "PGHOST": str(folder)}
    place = {"cwd": hand_over(folder), "env": environment}
    access = ["--auth-host=scram-sha-256", "--auth-local=trust", "--pwfile=password"]
    check(["initdb", "-U", given["POSTGRES_USER"], "-E", "UTF8", *access], **place)
    server = start([*service["command"], "-k", folder], stderr=subprocess.DEVNULL, **place)
    try:
        wait_until(lambda: run(service["healthcheck"]["test"][1:], **place).returncode == 0)
        check(["createdb", given["POSTGRES_DB"]], **place)
        print(check(["postgres", "--version"], **place), end="")
        yield server
    finally:
        server.send_signal(signal.SIGINT)
        server.wait()


def test_both_files_pass_their_linters(folder):
    subprocess.run(["hadolint", ROOT / "Dockerfile"], check=True)
    schema = ["--builtin-schema", "vendor.compose-spec"]
    subprocess.run(["check-jsonschema", *schema, ROOT / "compose.yaml"], check=True)


def test_compose_starts_nothing_without_a_password(read_compose):
    refused = read_compose()
    assert (refused.returncode, "Choose a password" in refused.stderr) == (1, True)


def test_the_image_holds_what_demur_loads_and_no_tools(image):
    (packages,) = image.root.glob("opt/demur/lib/*/site-packages")
    size = sum(path.lstat().st_size for path in (image.root / "opt").rglob("*"))
    print(f"Installed: {size / 1e6:,.0f} MB")
    assert not {"pip", "hatchling", "pytest", "setuptools"} & {p.name for p in packages.iterdir()}
    assert list(packages.rglob("tests")) == []
    assert list(packages.glob("streamlit/__pycache__/*.pyc"))

    modules = [
        ".".join(path.relative_to(packages / "demur").with_suffix("").parts)
        for layer in ("pages", "cli", "exports", "core")
        for path in (packages / "demur" / layer).rglob("[!_]*.py")
        if "program" not in path.parts
    ]
    wanted = {"argilla": "argilla", "embeddings": "onnxruntime"}
    for extra, module in wanted.items():
        is_wanted = extra in os.environ.get("EXTRAS", "")
        assert (packages / module).exists() == is_wanted
        modules += [module] if is_wanted else []
    script = f"for name in {modules}: __import__(name)"
    check(["python", "-c", script], cwd=packages / "demur", env=image.environment)


def test_alone_it_serves_from_its_volume_on_any_port(image):
    port = reserve_port()
    arguments = [*image.settings["CMD"], "--port", port, "--base-path", "/tools/demur"]
    app = Container(image, "alone", arguments, {"HTTP_PROXY": "http://127.0.0.1:1"})
    try:
        wait_until(lambda: app.says("/tools/demur/?invitation="))
        wait_until(app.is_healthy)
        # These draw charts, learn a judge and write Parquet, with what was left of each library.
        app.execute("demur", "demo", "--no-serve")
        app.execute("demur", "report", "--out", "report.html", "--tables", "tables")
        app.execute("demur", "release", "1.0.0", "--out", "release")
        assert list(image.workdir.glob("tables/*.png"))
    finally:
        app.stop()
    assert "Demur has stopped" in app.output
    assert "Traceback" not in app.output
    assert (image.workdir / "demur.sqlite").exists()
    assert not app.is_healthy()


def test_the_three_services_work_together(image, services, monkeypatch, tmp_path):
    database_port, port = reserve_port(), reserve_port()

    def container(name, service, *more):
        given = dict(services[service]["environment"])
        url = given["DEMUR_DATABASE_URL"]
        given["DEMUR_DATABASE_URL"] = url.replace("database:5432", f"127.0.0.1:{database_port}")
        made = Container(image, name, [*services[service]["command"], *more], given)
        running.callback(made.stop)
        return made, given

    with ExitStack() as running:
        postgres = database(services["database"], image.folder / "database", database_port)
        server = running.enter_context(postgres)
        # All at once, on a database with no tables.
        app, environment = container("app", "app", "--port", port)
        second, _ = container("second-app", "app", "--port", reserve_port())
        workers = [container(f"worker-{n}", "worker")[0] for n in (1, 2)]
        wait_until(lambda: all(each.says("To create the lead") for each in (app, second)), 300)
        wait_until(lambda: all(each.says("Waiting for jobs") for each in workers), 300)
        wait_until(lambda: all(each.is_healthy() for each in (app, second, *workers)))
        assert httpx.get(f"http://127.0.0.1:{port}/demur/label", trust_env=False).is_success

        link = r"open https://example\.org/demur/\?invitation=(\S+)"
        tokens = [re.search(link, each.output)[1] for each in (app, second)]
        for name in ("DEMUR_DATABASE_URL", "PGPASSWORD"):
            monkeypatch.setenv(name, environment[name])
        with closing(open_workspace(tmp_path)) as workspace:
            accept_invitation(workspace, tokens[1], "lead", PASSWORD)
            with pytest.raises(NotAllowed, match="first lead"):
                accept_invitation(workspace, tokens[0], "another", PASSWORD)

        app.execute("demur", "init", "--project", "Locks")
        app.execute("sh", "-c", r"printf 'id,prompt\n1,Why do locks rust?\n' > items.csv")
        app.execute("demur", "import", "items", "items.csv")
        with ModelServer() as model:
            route = ["--model", "openai/loopback", "--api-base", model.url]
            app.execute("demur", "run", *route, "--detach")
            wait_until(lambda: "completed" in app.execute("demur", "responses"), 300)
        assert [each["authorization"] for each in model.headers] == ["Bearer key-from-the-file"]
        app.execute("demur", "backup")
        (backup,) = image.workdir.glob("backups/*.zip")

        for each in (app, second, *workers):
            assert each.stop() in (0, -signal.SIGTERM)
            assert "Traceback" not in each.output, each.output
            assert environment["PGPASSWORD"] not in each.output
        assert "Demur has stopped" in app.output
        # As the manual does it, since the image's user cannot read a file of the host's user.
        restore = "cat > backup && demur restore backup --replace"
        with backup.open() as file:
            app.execute("sh", "-c", restore, stdin=file)

        app, _ = container("restarted-app", "app", "--port", port)
        wait_until(lambda: app.says("Demur is at") and app.is_healthy(), 300)
        assert "To create the lead" not in app.output
        assert "completed" in app.execute("demur", "responses")
        server.send_signal(signal.SIGINT)
        server.wait()
        assert not app.is_healthy()
        assert app.stop() in (0, -signal.SIGTERM)
