import gc
import json
import logging
import os
import shutil
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from io import StringIO
from pathlib import Path
from unittest import mock

import pytest
import typer
from argon2 import PasswordHasher

from cli.main import main
from core.accounts import credentials
from core.accounts.actor import OPERATOR
from core.accounts.people import add_person
from core.projects import create_project
from core.workspace import DATABASE_FILE, open_workspace
from db.enums import Role
from db.migrate import migrate
from tests.support.postgres import drop_database, postgres_server
from tests.support.programs import find_postgres, missing
from tests.support.releasing import releaser
from tests.support.statements import share_compiled_statements
from tests.support.team import PASSWORD


def pytest_configure():
    # At its default of 700, the collector takes a sixth of the time of a large import.
    gc.set_threshold(50_000)


def pytest_collection_finish():
    # What is imported by now stays, so the collector need not walk it again and again.
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def cheap_passwords():
    """Still argon2, at a cost that lets every test have its own people."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(credentials, "_hasher", PasswordHasher(1, 64, 1))
        yield


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path):
    """No test reads the developer's workspace or keys, or reports to anyone."""
    for name in list(os.environ):
        if name.startswith("DEMUR_") or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DEMUR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def new_postgres_database():
    with postgres_server(find_postgres() or missing("PostgreSQL")) as new_database:
        yield new_database


@pytest.fixture(scope="session")
def migrated(tmp_path_factory):
    """Gives a database with the tables made, to be copied: migrating takes half a second."""

    @cache
    def make(new_postgres_database=None):
        home = tmp_path_factory.mktemp("migrated")
        url = new_postgres_database() if new_postgres_database else ""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DEMUR_DATABASE_URL", url)
            open_workspace(home, create=True).close()
        return url or home / DATABASE_FILE

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, monkeypatch, own_environment, migrated):
    """It is empty, unless the test asks for a workspace."""
    if request.param == "postgresql":
        new = request.getfixturevalue("new_postgres_database")
        url = new(migrated(new)) if "workspace" in request.fixturenames else new()
        monkeypatch.setenv("DEMUR_DATABASE_URL", url)
    yield request.param
    if request.param == "postgresql":
        drop_database(url)


@pytest.fixture
def workspace(database, home, migrated):
    if database == "sqlite":
        home.mkdir(exist_ok=True)
        shutil.copy(migrated(), home)
    # The copy is up to date, and finding that out would load every migration.
    with mock.patch("core.workspace.migrate"):
        opened = open_workspace(home, create=True)
    with closing(opened):
        share_compiled_statements(opened.engine)
        yield opened


@pytest.fixture
def project(workspace):
    return create_project(workspace, OPERATOR, "Field questions")


@pytest.fixture
def person(workspace):
    def add(name, *roles):
        """A person named after a role holds that role."""
        return add_person(workspace, OPERATOR, name, roles or [Role(name)], PASSWORD)

    return add


@dataclass
class Ended:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


_build_commands_once = cache(typer.main.get_command)


@pytest.fixture
def demur(monkeypatch, capsys, migrated):
    """Runs a command in this process, in the test's own workspace."""
    template = migrated()

    def migrate_from_template(engine, backups):
        if engine.dialect.name == "sqlite" and not Path(engine.url.database).exists():
            shutil.copy(template, engine.url.database)
        migrate(engine, backups)
        share_compiled_statements(engine)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["demur", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", StringIO(stdin))
        with (
            mock.patch("core.workspace.migrate", migrate_from_template),
            mock.patch("typer.main.get_command", _build_commands_once),
            pytest.raises(SystemExit) as ended,
        ):
            main()
        return Ended(ended.value.code, *capsys.readouterr())

    yield run
    # DBOS would keep logging to this test's stderr, which is about to be closed.
    logging.getLogger("dbos").handlers.clear()


@pytest.fixture
def release(workspace, project, tmp_path):
    """Makes a version, and writes it to a folder."""
    return releaser(workspace, project, tmp_path)
