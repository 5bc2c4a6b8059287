"""What a database holds, asked of the database itself, since it may be of another format."""

from sqlalchemy import Connection, inspect

FORMAT_TABLE = "alembic_version"
# Every format has these.
_LANDMARKS = {FORMAT_TABLE, "people", "projects", "rubric_versions"}


def table_names(connection: Connection) -> list[str]:
    """A PostgreSQL may hold others' tables too. Ours are known by the name of their key."""
    found = inspect(connection)
    if connection.dialect.name == "sqlite":
        return found.get_table_names()
    return sorted(
        name
        for (_, name), key in found.get_multi_pk_constraint().items()
        if name == FORMAT_TABLE or key["name"] == f"pk_{name}"
    )


def is_demur(tables: list[str]) -> bool:
    return _LANDMARKS.issubset(tables)


def format_of(connection: Connection) -> str:
    return str(connection.exec_driver_sql(f"SELECT max(version_num) FROM {FORMAT_TABLE}").scalar())


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def row_counts(connection: Connection) -> dict[str, int]:
    return {
        name: connection.exec_driver_sql(f"SELECT count(*) FROM {quoted(name)}").scalar_one()
        for name in table_names(connection)
        if name != FORMAT_TABLE
    }


def holds_work(connection: Connection) -> bool:
    """An app that was only started has made tables and an invitation, which are no loss."""
    return any(
        connection.exec_driver_sql(f"SELECT 1 FROM {name} LIMIT 1").first()
        for name in ("projects", "people")
    )
