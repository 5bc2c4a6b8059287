import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect
from sqlmodel import SQLModel

from core.accounts.actor import OPERATOR
from core.demo.project import ensure_demo
from core.errors import DemurError
from core.workspace import open_workspace, workspace_at
from db.migrate import MIGRATIONS, alembic_config, known_formats, migrate, upgrade

LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision = "later"
down_revision = {head!r}

def upgrade():
    with op.batch_alter_table("items", recreate={recreate!r}) as items:
        items.add_column(sa.Column("note", sa.Text()))
    {then}
"""


def scalar(workspace, sql):
    with workspace.engine.connect() as connection:
        return connection.exec_driver_sql(sql).scalar()


@pytest.fixture
def later_scripts(workspace, database, tmp_path):
    def write(then="pass"):
        scripts = shutil.copytree(MIGRATIONS, tmp_path / "later")
        head = scalar(workspace, "SELECT version_num FROM alembic_version")
        recreate = "always" if database == "sqlite" else "auto"
        source = LATER_MIGRATION.format(head=head, recreate=recreate, then=then)
        (scripts / "versions" / "later.py").write_text(source)
        return scripts

    return write


def item_columns(workspace):
    return {column["name"] for column in inspect(workspace.engine).get_columns("items")}


def schema_of(connection):
    found, schema = inspect(connection), {}
    for table in found.get_table_names():
        columns = [(c["name"], str(c["type"]), c["nullable"]) for c in found.get_columns(table)]
        indexes = [
            (index["name"], index["column_names"], bool(index["unique"]), str(where))
            for index in found.get_indexes(table)
            for where in index.get("dialect_options", {}).values() or [None]
        ]
        keys = [*found.get_foreign_keys(table), *found.get_unique_constraints(table)]
        parts = (columns, indexes, keys, [found.get_pk_constraint(table)])
        schema[table] = [sorted(map(str, part)) for part in parts]
    return schema


def test_the_migrations_build_exactly_the_tables_of_a_new_workspace(database, home):
    home.mkdir()
    with closing(workspace_at(home)) as empty, empty.engine.connect() as connection:
        upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
        migrated = schema_of(connection)
        connection.rollback()
        assert schema_of(connection) == {}
    with closing(open_workspace(home, create=True)) as new, new.engine.connect() as connection:
        assert schema_of(connection) == migrated


def test_the_files_names_give_the_formats_in_alembics_order():
    steps = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    assert known_formats() == [step.revision for step in steps]


def test_a_new_or_current_workspace_needs_no_backup(workspace, home):
    open_workspace(home).close()
    assert not (home / "backups").exists()


def test_an_older_workspace_is_backed_up_and_then_migrated(workspace, home, later_scripts):
    ensure_demo(workspace, OPERATOR)
    labels = scalar(workspace, "SELECT count(*) FROM labels")

    migrate(workspace.engine, home / "backups", later_scripts())

    assert "note" in item_columns(workspace)
    assert scalar(workspace, "SELECT count(*) FROM labels") == labels > 0
    (backup,) = (home / "backups").iterdir()
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT count(*) FROM labels").fetchone() == (labels,)
        assert copy.execute("SELECT version_num FROM alembic_version").fetchone() != ("later",)


def test_a_migration_that_fails_changes_nothing(workspace, home, later_scripts):
    with pytest.raises(ZeroDivisionError):
        migrate(workspace.engine, home / "backups", later_scripts(then="1 / 0"))
    assert "note" not in item_columns(workspace)
    open_workspace(home).close()


def test_a_workspace_from_a_newer_demur_is_refused(workspace, home, later_scripts):
    migrate(workspace.engine, home / "backups", later_scripts())
    with pytest.raises(DemurError, match=r"newer Demur.*Upgrade Demur"):
        open_workspace(home)
    assert scalar(workspace, "SELECT version_num FROM alembic_version") == "later"


def test_foreign_keys_hold_after_a_migration(workspace):
    with pytest.raises(DemurError), workspace.transaction() as db:
        db.connection().exec_driver_sql("INSERT INTO categories (project_id, name) VALUES (9, 'x')")
