"""Imports are in the audit log, since imported items are accepted with no review."""

from sqlmodel import Session

from core.accounts.actor import Actor
from core.audit.log import record
from db.enums import Action


def record_import(db: Session, actor: Actor, project_id: int, source: str, stored: int) -> None:
    if stored:
        record(db, actor, Action.IMPORTED, project_id, source, f"Rows stored: {stored:,}")
