"""The audit log: who decided what, and when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col

from core.accounts.actor import Actor, projects_of, require_role
from core.names import folded
from core.workspace import Workspace
from db.enums import Action, Role
from db.queries import columns, count_rows
from db.tables import AuditEntry, Person, Project


@dataclass(frozen=True)
class Entry:
    id: int
    at: datetime
    # None for a command, which is run on the server with no account.
    person: str | None
    action: Action
    # None for what concerns the whole workspace.
    project: str | None
    subject: str
    detail: str

    @property
    def who(self) -> str:
        return self.person or "(a command)"


@dataclass(frozen=True)
class Wanted:
    action: Action | None = None
    person: str | None = None
    # Entries of the whole workspace are listed with any project's.
    project_id: int | None = None


EVERYTHING = Wanted()


def record(
    db: Session,
    actor: Actor,
    action: Action,
    project_id: int | None,
    subject: str,
    detail: str = "",
) -> None:
    """In the transaction of what it records, so that neither is kept without the other."""
    db.add(
        AuditEntry(
            project_id=project_id,
            person_id=actor.person_id,
            action=action,
            subject=subject,
            detail=detail,
        )
    )


def read_log(
    workspace: Workspace,
    actor: Actor,
    wanted: Wanted = EVERYTHING,
    *,
    offset: int = 0,
    limit: int | None = None,
) -> Iterator[Entry]:
    """The newest first, of the lead's own projects and of the workspace."""
    with workspace.read() as db:
        query = _entries(db, actor, wanted).order_by(col(AuditEntry.id).desc())
        page = query.offset(offset).limit(limit).execution_options(yield_per=1000)
        for row in db.exec(page).mappings():
            yield Entry(**row)


def count_log(workspace: Workspace, actor: Actor, wanted: Wanted = EVERYTHING) -> int:
    with workspace.read() as db:
        return count_rows(db, _entries(db, actor, wanted))


def _entries(db: Session, actor: Actor, wanted: Wanted) -> Any:
    require_role(db, actor, Role.LEAD)
    shown = projects_of(db, actor.person_id)
    if wanted.project_id is not None:
        shown &= {wanted.project_id}
    query = (
        columns(
            id=AuditEntry.id,
            at=AuditEntry.created_at,
            person=Person.name,
            action=AuditEntry.action,
            project=Project.name,
            subject=AuditEntry.subject,
            detail=AuditEntry.detail,
        )
        .select_from(AuditEntry)
        .outerjoin(Person)
        .outerjoin(Project)
        .where(col(AuditEntry.project_id).in_(shown) | col(AuditEntry.project_id).is_(None))
    )
    if wanted.action:
        query = query.where(AuditEntry.action == wanted.action)
    if wanted.person:
        query = query.where(Person.folded_name == folded(wanted.person))
    return query
