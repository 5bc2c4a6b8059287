"""The record of where a release was sent, since Demur cannot take those copies back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.audit.log import record
from core.errors import NotFound
from core.projects import get_project
from core.releases.stored import ReleaseView, refuse_withdrawn
from core.workspace import Workspace
from db.enums import Action, Destination, Role
from db.tables import Person, Release, Shipment


@dataclass(frozen=True)
class PushView:
    address: str
    details: dict[str, Any]
    # None for a command that was run on the machine.
    sent_by: str | None
    sent_at: datetime


def record_push(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    release_id: int,
    address: str,
    details: dict[str, Any],
) -> None:
    """Adds nothing if the latest record for that address says the same."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        get_project(db, project_id, lock=True)
        latest = _latest(db, project_id, release_id).get(address)
        if latest is None:
            version = db.get_one(Release, release_id).version
            record(db, actor, Action.SENT, project_id, f"Version {version}", f"To {address}")
        if latest is None or latest.details != details:
            db.add(
                Shipment(
                    project_id=project_id,
                    destination=Destination.HUB,
                    release_id=release_id,
                    address=address,
                    details=details,
                    person_id=actor.person_id,
                )
            )


def record_folder(workspace: Workspace, actor: Actor, release: ReleaseView, folder: str) -> None:
    """Before the files are put there."""
    with workspace.transaction() as db:
        require_member(db, actor, release.project_id, Role.LEAD)
        get_project(db, release.project_id, lock=True)
        refuse_withdrawn(db, release.id)
        own = select(Shipment.id).where(Shipment.release_id == release.id)
        if db.exec(own.where(Shipment.address == folder)).first() is None:
            db.add(
                Shipment(
                    project_id=release.project_id,
                    destination=Destination.FOLDER,
                    release_id=release.id,
                    address=folder,
                    details={},
                    person_id=actor.person_id,
                )
            )


def list_pushes(
    workspace: Workspace, actor: Actor, project_id: int, release_id: int
) -> list[PushView]:
    """The latest for each address, the newest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return list(_latest(db, project_id, release_id).values())


def _latest(db: Session, project_id: int, release_id: int) -> dict[str, PushView]:
    if db.exec(select(Release.project_id).where(Release.id == release_id)).first() != project_id:
        raise NotFound("This project has no such release. Reload the page.")
    own = (
        select(Shipment, Person.name)
        .outerjoin(Person)
        .where(Shipment.release_id == release_id, Shipment.destination == Destination.HUB)
    )
    latest: dict[str, PushView] = {}
    for each, name in db.exec(own.order_by(col(Shipment.id).desc())):
        latest.setdefault(each.address, PushView(each.address, each.details, name, each.created_at))
    return latest
