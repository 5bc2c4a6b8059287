import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import inspect

from core.accounts.actor import OPERATOR
from core.accounts.invitations import invite, invited_roles
from core.accounts.passwords import make_reset_link, name_to_reset
from core.accounts.sign_ins import sign_in, signed_in_as
from core.audit.log import Wanted, read_log, record
from core.backups import restoring
from core.backups.making import make_backup
from core.backups.restoring import restore_backup
from core.erasure.preview import preview_erasure
from core.erasure.wanted import Wanted as Erasing
from core.errors import Conflict, NotAllowed
from core.projects import create_project, list_projects
from core.workspace import DATABASE_FILE, open_workspace, workspace_at
from db.copying import replacing
from db.enums import Action, Role
from db.migrate import alembic_config
from tests.support.backups import all_rows, database_in, rows_at
from tests.support.databases import ONE_DATABASE
from tests.support.desk_team import DeskTeam
from tests.support.team import PASSWORD

ON_POSTGRESQL = pytest.mark.parametrize("database", ["postgresql"], indirect=True)
HOLDS_OPEN = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
print(db.execute("SELECT count(*) FROM projects").fetchall(), flush=True)
sys.stdin.read()
"""


def projects_at(home):
    with closing(open_workspace(home)) as workspace:
        return [project.name for project in list_projects(workspace, OPERATOR)]


def run_sql(workspace, sql):
    with workspace.transaction() as db:
        db.connection().exec_driver_sql(sql)


def test_a_workspace_in_use_is_refused_and_its_work_goes_on(
    workspace, project, person, backup, home, monkeypatch
):
    monkeypatch.setattr(replacing, "PATIENCE_SECONDS", 0)
    team, annotator = DeskTeam(workspace, project), person("annotator")
    before = all_rows(workspace)
    with pytest.raises(Conflict, match=r"is in use.*Stop every Demur app"):
        restore_backup(home, backup, replace=True)
    assert all_rows(workspace) == before
    team.label(annotator, "r")
    assert not (home / "backups").exists()


def test_work_is_replaced_only_when_asked_and_is_kept(workspace, project, person, home, tmp_path):
    lead = person("lead")
    token, invitation = sign_in(workspace, "lead", PASSWORD), invite(workspace, lead, [Role.AUTHOR])
    link = make_reset_link(workspace, OPERATOR, lead.person_id)
    first = make_backup(workspace)
    create_project(workspace, OPERATOR, "Later")
    with workspace.transaction() as db:
        record(db, OPERATOR, Action.ERASED, project.id, "A text")
    second = make_backup(workspace, tmp_path / "elsewhere.zip")
    workspace.close()

    with pytest.raises(Conflict, match=r"already holds work.*--replace"):
        restore_backup(home, first.file)
    done = restore_backup(home, first.file, replace=True)

    assert done.erasures_undone == 1
    with closing(sqlite3.connect(database_in(done.kept, tmp_path))) as kept:
        assert kept.execute("SELECT count(*) FROM projects").fetchone() == (2,)
    with closing(open_workspace(home)) as restored:
        assert list_projects(restored, OPERATOR) == [project]
        copies = [each.subject for each in read_log(restored, OPERATOR, Wanted(Action.BACKED_UP))]
        assert copies == [str(done.kept), str(second.file), str(first.file)]
        latest = next(read_log(restored, OPERATOR))
        assert (latest.action, latest.subject) == (Action.RESTORED, str(first.file))

        assert signed_in_as(restored, token) is None
        with pytest.raises(NotAllowed):
            invited_roles(restored, invitation)
        with pytest.raises(NotAllowed):
            name_to_reset(restored, link)
        assert signed_in_as(restored, sign_in(restored, "lead", PASSWORD)) == lead


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_restore_that_is_killed_at_its_last_step_changes_nothing(
    workspace, project, backup, home
):
    before = all_rows(workspace)
    workspace.close()

    def restore_and_die():
        restoring.Restored = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        restore_backup(home, backup, replace=True)

    process = multiprocessing.get_context("fork").Process(target=restore_and_die)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert rows_at(home) == before


def test_whoever_opens_it_during_a_restore_waits_and_sees_the_whole(
    workspace, database, backup, home, tmp_path, monkeypatch
):
    """It was only started, so it needs no --replace. PostgreSQL's visitor is on another machine."""
    workspace.close()
    visitors_home = home if database == "sqlite" else tmp_path / "another"
    load, arrived, visits = restoring.load_snapshot, threading.Event(), []

    def visit():
        arrived.set()
        return projects_at(visitors_home)

    def load_with_a_visitor(*given):
        visits.append(pool.submit(visit))
        arrived.wait()
        load(*given)

    monkeypatch.setattr(restoring, "load_snapshot", load_with_a_visitor)
    with ThreadPoolExecutor() as pool:
        assert restore_backup(home, backup).kept is None
    assert visits[0].result() == ["Earlier"]
    with closing(open_workspace(home)) as restored:
        copies = preview_erasure(restored, OPERATOR, Erasing("Question 3?")).shown.copies
    assert str(backup) in [copy.where for copy in copies]


def test_the_copy_from_before_a_migration_is_migrated_and_replaces_a_newer_format(database, home):
    home.mkdir()
    config = alembic_config()
    with closing(workspace_at(home)) as old, old.engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        then = "'2026-01-01 00:00:00'"
        for row in (
            f"projects (created_at, name, simulated) VALUES ({then}, 'Old', false)",
            "categories (project_id, name) VALUES (1, 'Locks')",
        ):
            connection.exec_driver_sql(f"INSERT INTO {row}")
    with closing(open_workspace(home)) as workspace:
        migrated = all_rows(workspace, but={"audit_entries"})
        run_sql(workspace, "CREATE TABLE later (id INTEGER, CONSTRAINT pk_later PRIMARY KEY (id))")
        run_sql(workspace, "UPDATE alembic_version SET version_num = '9999'")
    (copy,) = (home / "backups").iterdir()
    assert copy.stat().st_mode & 0o777 == 0o600

    assert restore_backup(home, copy, replace=True).format == "0001"
    with closing(open_workspace(home)) as workspace:
        assert all_rows(workspace, but={"audit_entries"}) == migrated
        assert not inspect(workspace.engine).has_table("later")


@ONE_DATABASE
def test_a_damaged_database_is_set_aside_once_nobody_has_it_open(workspace, project, backup, home):
    workspace.close()
    program = [sys.executable, "-c", HOLDS_OPEN, home / DATABASE_FILE]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with (home / DATABASE_FILE).open("r+b") as file:
            file.write(b"Not a header any more")
        with pytest.raises(Conflict, match="is in use"):
            restore_backup(home, backup, replace=True)
    with pytest.raises(Conflict, match=r"holds a damaged database.*--replace"):
        restore_backup(home, backup)

    kept = restore_backup(home, backup, replace=True).kept
    assert (kept / DATABASE_FILE).read_bytes().startswith(b"Not a header")
    assert projects_at(home) == ["Earlier"]


@ON_POSTGRESQL
def test_another_programs_tables_are_left_alone(database, backup, home):
    with closing(workspace_at(home)) as shared:
        run_sql(shared, "CREATE TABLE notes (id INT PRIMARY KEY, place POINT)")
        run_sql(shared, "CREATE TABLE alembic_version (version_num TEXT)")
    with pytest.raises(Conflict, match="another program's tables"):
        restore_backup(home, backup, replace=True)

    with closing(workspace_at(home)) as shared:
        run_sql(shared, "DROP TABLE alembic_version")
    restore_backup(home, backup)
    with closing(open_workspace(home)) as shared:
        assert inspect(shared.engine).has_table("notes")
        assert "notes" not in make_backup(shared).rows
