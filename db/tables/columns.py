"""What the tables share."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from sqlmodel import Field, SQLModel

from db.text import storable

# Tables validate nothing, so every start would build their validators in vain.
SQLModel.model_config["defer_build"] = True
# A later migration can only alter a constraint that has a name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}


class SafeText(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else storable(value)


class Lines(sa.TypeDecorator[tuple[str, ...]]):
    """One-line texts, stored one to a line. Unlike JSON, both databases can compare these."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: sa.Dialect) -> str:
        return storable("\n".join(value or ()))

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> tuple[str, ...]:
        return tuple(value.split("\n")) if value else ()


def now() -> datetime:
    return datetime.now(UTC)


def text(**options: Any) -> Any:
    return Field(sa_type=SafeText, **options)


def lines() -> Any:
    return Field(sa_type=Lines, default=())


def json(**options: Any) -> Any:
    return Field(sa_column=sa.Column(sa.JSON(none_as_null=True), **options), default=None)


def choice(kind: type[StrEnum], **options: Any) -> Any:
    """Stored as its value in a plain string column, so a new member needs no migration."""
    column_type: Any = sa.Enum(
        kind, native_enum=False, length=32, values_callable=lambda members: list(map(str, members))
    )
    return Field(sa_type=column_type, **options)


def index_where(name: str, columns: list[str], condition: str, *, unique: bool = False) -> sa.Index:
    where = sa.text(condition)
    return sa.Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


def unique_where(name: str, columns: list[str], condition: str) -> sa.Index:
    return index_where(name, columns, condition, unique=True)


class Record(SQLModel):
    id: int = Field(default=None, primary_key=True)


class DatedRecord(Record):
    created_at: datetime = Field(default_factory=now)
