"""Bring a database to this version's tables, after a backup."""

from datetime import UTC, datetime
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from db.backup import back_up
from db.engine import for_writing

MIGRATIONS = Path(__file__).parent / "migrations"
_ADVISORY_LOCK = 0x64656D7572  # "demur"


class NewerDatabase(Exception):
    """Its format is one that this version has never heard of."""


def alembic_config(scripts: Path = MIGRATIONS) -> Config:
    config = Config()
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def known_formats(scripts: Path = MIGRATIONS) -> list[str]:
    """The newest first."""
    steps = ScriptDirectory.from_config(alembic_config(scripts)).walk_revisions()
    return [step.revision for step in steps]


def migrate(engine: Engine, backups: Path, scripts: Path = MIGRATIONS) -> None:
    """All of the steps commit together, so a failure leaves the database as it was."""
    config = alembic_config(scripts)
    known = known_formats(scripts)
    with engine.connect() as connection:
        if _format_of(connection, known) == known[0]:
            return
    with for_writing(engine).connect() as connection:
        try:
            lock_for_migration(connection)
            # Another process may have migrated while this one waited.
            found = _format_of(connection, known)
            if found not in (None, known[0]):
                stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
                back_up(engine, backups / f"format-{found}-{stamp}.sqlite")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            connection.commit()
        finally:
            # On SQLite it has foreign keys off, so it must not return to the pool.
            connection.invalidate()


def _format_of(connection: Connection, known: list[str]) -> str | None:
    found = MigrationContext.configure(connection).get_current_revision()
    if found is not None and found not in known:
        raise NewerDatabase(f"its format is {found}, and this version knows up to {known[0]}")
    return found


def lock_for_migration(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # SQLite alters a table by rebuilding it, which the rows that refer to it would block.
        connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        connection.begin()
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
