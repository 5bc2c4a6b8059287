"""From SQLite to PostgreSQL and back, with rows in every table."""

import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel, select

from core.backups.making import make_backup
from core.backups.restoring import restore_backup
from core.backups.settling import JOB_NOTE
from core.errors import Conflict
from core.workspace import DATABASE_FILE, open_workspace
from db.enums import JobState
from db.tables import Job, Label, Response
from tests.support.backups import SETTLED, all_rows
from tests.support.kept_workspaces import kept_workspaces
from tests.support.releasing import Written

ODD_VALUES = r"""
UPDATE responses SET request = 'null', tool_calls = NULL, cost = 0.1 + 0.2, seconds = 5e-324,
    created_at = '2026-03-29 01:30:00.000001', error = '\N', raw = '\.' || char(10, 9, 13, 92)
WHERE id = 1;
UPDATE responses SET request = '{"z": 1.0,  "a": "\u0000\ud800", "a": 1e400, "é": 10000000000000000001}',
    cost = 1.7976931348623157e308, seconds = 9e999, error = '', correct = 0 WHERE id = 2;
UPDATE embeddings SET vector = x'' WHERE rowid = 1;
UPDATE embeddings SET vector = x'005c4e0a0d09ff' WHERE rowid = 2;
UPDATE categories SET parent_id = 2 WHERE id = 2;
"""  # noqa: E501
# A server that prints times and bytes in its own way.
SETTINGS = ("timezone = 'Asia/Kathmandu'", "bytea_output = escape")
BEHIND = """
SELECT count(*) FROM {0} WHERE id >= (SELECT nextval(pg_get_serial_sequence('{0}', 'id')))
"""


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
def test_every_value_survives_a_move_and_the_way_back(database, demur, tmp_path, monkeypatch):
    kept = kept_workspaces()[-1]
    first, moved, back = (tmp_path / name for name in ("first", "moved", "back"))
    url = os.environ.pop("DEMUR_DATABASE_URL")
    with psycopg.connect(url, autocommit=True) as server:
        for setting in SETTINGS:
            server.execute(f"ALTER DATABASE {server.info.dbname} SET {setting}")

    def outputs(home):
        own = ("--project", kept.expected["project"], "--home", home)
        demur("release", kept.expected["release"], "--out", home / "out", *own)
        files = Written(home / "out").files
        return files, demur("report", "--json", *own).json

    kept.lay_out(first)
    with closing(open_workspace(first)) as workspace:
        with closing(sqlite3.connect(first / DATABASE_FILE)) as db:
            db.executescript(ODD_VALUES)
        rows, there = all_rows(workspace), make_backup(workspace)

    monkeypatch.setenv("DEMUR_DATABASE_URL", url)
    assert restore_backup(moved, there.file).stopped_jobs == 1
    with closing(open_workspace(moved)) as workspace:
        on_postgresql, home_again = all_rows(workspace), make_backup(workspace)
        require_whole_tables(workspace)
        with workspace.read() as db:
            for name in (
                name for name, table in SQLModel.metadata.tables.items() if "id" in table.c
            ):
                assert db.scalar(text(BEHIND.format(name))) == 0, name
    given = outputs(moved)
    assert {name for name in rows if rows[name] != on_postgresql[name]} == SETTLED

    monkeypatch.delenv("DEMUR_DATABASE_URL")
    restore_backup(back, home_again.file)
    with closing(open_workspace(back)) as workspace:
        again = all_rows(workspace)
        require_whole_tables(workspace)
    assert set(again.pop("audit_entries")) > set(on_postgresql.pop("audit_entries"))
    assert again == on_postgresql
    assert given[0]
    assert outputs(first) == given == outputs(back)


def require_whole_tables(workspace):
    with workspace.read() as db:
        assert (
            compare_metadata(MigrationContext.configure(db.connection()), SQLModel.metadata) == []
        )
        assert db.get_one(Response, 1).created_at == datetime(2026, 3, 29, 1, 30, 0, 1, UTC)
        stopped = select(Job.state).where(Job.problem == JOB_NOTE)
        assert db.exec(stopped).all() == [JobState.STOPPED]
        label = db.exec(select(Label).where(~Label.superseded)).first().model_dump(exclude={"id"})
    # The index that allows one standing label is still unique, and still partial.
    with pytest.raises(Conflict), workspace.transaction() as db:
        db.add(Label(**label))
    with workspace.transaction() as db:
        db.add_all(Label(**label | {"superseded": True}) for _ in range(2))
        db.flush()
        db.rollback()
