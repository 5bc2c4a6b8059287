"""Alembic's entry point. The caller owns the connection and its transaction."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator
from sqlmodel import SQLModel

import db.tables  # noqa: F401  (fills the metadata)


def _plain_type(kind: str, subject: object, _context: object) -> str | Literal[False]:
    """A migration names only SQLAlchemy's types, so that it outlives changes to ours."""
    if kind == "type" and isinstance(subject, TypeDecorator):
        return f"sa.{subject.impl_instance!r}"
    if kind == "type" and hasattr(subject, "enums"):
        return "sa.String(32)"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=SQLModel.metadata,
    render_as_batch=True,
    render_item=_plain_type,
    transactional_ddl=True,
)
context.run_migrations()
