"""A lead's batches: how far each has come, who takes part, and closing one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, delete, func, select

from core.accounts.actor import Actor, require_member
from core.batches.participants import participant_ids, possible_participants, store_participants
from core.batches.plan import Stratum
from core.batches.progress import draw_states
from core.names import pick
from core.workspace import Workspace
from db.enums import BatchDesign, Role
from db.tables import Batch, Draw, Lease, Participant, Person


@dataclass(frozen=True)
class BatchView:
    name: str
    design: BatchDesign
    created_at: datetime
    closed: bool
    # The fields of its `BatchPlan`.
    plan: dict[str, Any]
    strata: tuple[Stratum, ...]
    # Empty if it is open to everyone who may label.
    people: tuple[str, ...]
    labels_wanted: int
    labels_given: int
    # These count responses.
    drawn: int
    complete: int
    leased: int
    stranded: int
    stranded_by_practice: int


def batches_of(db: Session, project_id: int) -> list[Batch]:
    return list(
        db.exec(select(Batch).where(Batch.project_id == project_id).order_by(col(Batch.id)))
    )


def named_batch(db: Session, project_id: int, name: str) -> Batch:
    ids = {batch.name: batch.id for batch in batches_of(db, project_id)}
    return db.get_one(Batch, pick(ids, name, "batch"))


def list_batches(workspace: Workspace, actor: Actor, project_id: int) -> list[BatchView]:
    """The oldest first."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return [_view(db, batch) for batch in batches_of(db, project_id)]


def find_batch(workspace: Workspace, actor: Actor, project_id: int, name: str) -> BatchView:
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return _view(db, named_batch(db, project_id, name))


def _view(db: Session, batch: Batch) -> BatchView:
    states = draw_states(db, batch)
    people = select(Person.name).join(Participant).where(Participant.batch_id == batch.id)
    return BatchView(
        batch.name,
        batch.design,
        batch.created_at,
        batch.closed,
        batch.plan,
        tuple(Stratum(**stratum) for stratum in batch.strata),
        people=tuple(db.exec(people.order_by(Person.folded_name))),
        labels_wanted=sum(state.labels_wanted for state in states),
        labels_given=sum(min(state.labels, state.labels_wanted) for state in states),
        drawn=len(states),
        complete=sum(state.complete for state in states),
        leased=sum(state.leased and not state.complete for state in states),
        stranded=sum(state.stranded for state in states),
        stranded_by_practice=sum(state.stranded and state.practice for state in states),
    )


def annotator_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    """Of everyone who could take part."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        return list(possible_participants(db, project_id))


def set_participants(
    workspace: Workspace, actor: Actor, project_id: int, name: str, people: Sequence[str]
) -> None:
    """What was leased to someone who is taken off is free at once. Their labels stay."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        batch = named_batch(db, project_id, name)
        most = db.exec(select(func.max(Draw.labels_wanted)).where(Draw.batch_id == batch.id)).one()
        ids = participant_ids(db, project_id, people, most)
        store_participants(db, batch.id, ids)
        if ids:
            gone = col(Lease.person_id).not_in(ids)
            db.exec(delete(Lease).where(col(Lease.batch_id) == batch.id, gone))


def set_closed(
    workspace: Workspace, actor: Actor, project_id: int, name: str, closed: bool
) -> None:
    """A closed batch is offered to nobody. Its labels still count."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        batch = named_batch(db, project_id, name)
        batch.closed = closed
        if closed:
            db.exec(delete(Lease).where(col(Lease.batch_id) == batch.id))
