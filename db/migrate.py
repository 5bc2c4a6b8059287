"""Bring a database to this version's tables, after a backup.

Alembic is imported only if there is a step to take, since it would slow every command.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import (
    Column,
    Connection,
    Engine,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    inspect,
)
from sqlmodel import SQLModel

import db.tables  # noqa: F401 (it fills the metadata)
from db.backup import back_up
from db.engine import for_writing

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"
_ADVISORY_LOCK = 0x64656D7572  # "demur"


class NewerDatabase(Exception):
    """Its format is one that this version has never heard of."""


def alembic_config(scripts: Path = MIGRATIONS) -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    return config


def known_formats(scripts: Path = MIGRATIONS) -> list[str]:
    """The newest first. A step's file begins with the format that it leads to."""
    steps = (scripts / "versions").glob("[!.]*.py")
    return sorted((step.stem.partition("_")[0] for step in steps), reverse=True)


def migrate(engine: Engine, backups: Path, scripts: Path = MIGRATIONS) -> None:
    """All of the steps commit together, so a failure leaves the database as it was."""
    known = known_formats(scripts)
    with engine.connect() as connection:
        if _format_of(connection, known) == known[0]:
            return
    with for_writing(engine).connect() as connection:
        try:
            lock_for_migration(connection)
            # Another process may have migrated while this one waited.
            found = _format_of(connection, known)
            if found is None:
                _create_tables(connection, known[0])
            elif found != known[0]:
                stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
                back_up(engine, backups / f"format-{found}-{stamp}.sqlite")
                upgrade(connection, scripts=scripts)
            connection.commit()
        finally:
            # On SQLite it has foreign keys off, so it must not return to the pool.
            connection.invalidate()


def upgrade(connection: Connection, to: str = "head", scripts: Path = MIGRATIONS) -> None:
    from alembic import command

    config = alembic_config(scripts)
    config.attributes["connection"] = connection
    command.upgrade(config, to)


def _create_tables(connection: Connection, newest: str) -> None:
    """The same that the steps would build, which would hold up the first page for a second."""
    SQLModel.metadata.create_all(connection, checkfirst=False)
    stamp = Table(
        "alembic_version",
        MetaData(),
        Column("version_num", String(32), nullable=False),
        PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
    )
    stamp.create(connection, checkfirst=True)
    connection.execute(stamp.insert().values(version_num=newest))


def _format_of(connection: Connection, known: list[str]) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.exec_driver_sql(
        "SELECT version_num FROM alembic_version"
    ).scalar()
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
