"""Skips, flags and notes. Leads see them, and other annotators never do."""

from typing import Any

from sqlmodel import Session, col, select, update

from core.accounts.actor import Actor, require_person
from core.errors import InvalidInput, NotFound
from core.labeling.leases import drop_leases
from core.labeling.seat import take_seat
from core.labeling.unbatched import labelable
from core.workspace import Workspace
from db.enums import RemarkKind, Role
from db.tables import REMARK_STANDS, Remark, Response
from db.text import storable

MAX_NOTE_LENGTH = 2000


def locked_response(db: Session, project_id: int, response: str) -> int:
    """Its id. Whoever changes what is said of a response holds its lock."""
    named = select(Response.id).where(labelable(project_id), Response.public_id == response)
    response_id = db.exec(named.with_for_update(key_share=True)).first()
    if response_id is None:
        raise NotFound("That response is not in this project. Reload the page.")
    return response_id


def clean_note(note: str, what: str = "note") -> str:
    note = storable(note).strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise InvalidInput(
            f"The {what} has {len(note):,} characters. Shorten it to {MAX_NOTE_LENGTH:,}."
        )
    return note


def skip_response(workspace: Workspace, actor: Actor, project_id: int, response: str) -> None:
    """It goes to someone else. A label that the person has given it stays."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        response_id = locked_response(db, project_id, response)
        drop_leases(db, person_id, [response_id])
        is_open = take_seat(db, person_id, project_id).may_meet(Response.id)
        if db.exec(select(Response.id).where(Response.id == response_id, is_open)).first():
            db.add(Remark(response_id=response_id, person_id=person_id, kind=RemarkKind.SKIP))


def take_back_skips(workspace: Workspace, actor: Actor, project_id: int) -> None:
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        in_project = select(Response.id).where(Response.project_id == project_id)
        withdraw(db, person_id, RemarkKind.SKIP, in_project)


def set_flag(
    workspace: Workspace, actor: Actor, project_id: int, response: str, flagged: bool
) -> None:
    """A flagged response waits for an adjudicator."""
    _remark(workspace, actor, project_id, response, RemarkKind.FLAG, "" if flagged else None)


def set_note(workspace: Workspace, actor: Actor, project_id: int, response: str, note: str) -> None:
    _remark(workspace, actor, project_id, response, RemarkKind.NOTE, clean_note(note) or None)


def _remark(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    response: str,
    kind: RemarkKind,
    note: str | None,
) -> None:
    """None takes it back."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        response_id = locked_response(db, project_id, response)
        own = select(Remark.note).where(Remark.person_id == person_id, Remark.kind == kind)
        if db.exec(own.where(Remark.response_id == response_id, REMARK_STANDS)).first() == note:
            return
        withdraw(db, person_id, kind, [response_id])
        if note is not None:
            db.add(Remark(response_id=response_id, person_id=person_id, kind=kind, note=note))


def withdraw(db: Session, person_id: int, kind: RemarkKind, response_ids: Any) -> None:
    own = update(Remark).where(col(Remark.person_id) == person_id, col(Remark.kind) == kind)
    standing = own.where(col(Remark.response_id).in_(response_ids), REMARK_STANDS)
    db.connection().execute(standing.values(withdrawn=True))
