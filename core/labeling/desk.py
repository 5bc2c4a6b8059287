"""What an annotator is shown."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.labeling.known import check_places, count_labelled, unseen_answers
from core.labeling.leases import MOST_LEASED, drop_leases, lock_person, renew_and_add
from core.labeling.openings import Prospect, openings, prospect
from core.labeling.seat import Seat, take_seat
from core.labeling.unbatched import labelable, next_unbatched
from core.workspace import Workspace
from db.enums import KnownUse, RemarkKind, Role, Tier
from db.queries import count_rows, unindexed
from db.tables import REMARK_STANDS, Cell, Draw, Remark, Response, Revision


@dataclass(frozen=True)
class BlindResponse:
    """All that an annotator's browser may receive: no model, tier, outcome or other's label.

    A hidden check looks like any other.
    """

    id: str
    prompt: str | None
    text: str
    # The person's own.
    note: str
    flagged: bool


@dataclass(frozen=True)
class DeskProgress:
    labelled: int
    # In a batch that others share, the person's likely part.
    left: int
    skipped: int
    # Responses that lack labels, and that others have leased.
    with_others: int = 0
    # The project has batches, and the person is in no open one.
    unassigned: bool = False


@dataclass(frozen=True)
class Hand:
    responses: list[BlindResponse]
    progress: DeskProgress | None
    # How many practice responses are left. While there are any, the hand holds only those.
    practice: int = 0
    # So that a desk learns of an opt-out that was made elsewhere.
    declined: tuple[Tier, ...] = ()


def next_responses(
    workspace: Workspace, actor: Actor, project_id: int, *, counted: bool = True
) -> Hand:
    """In a batch, they are leased to the person, and asking again renews that.

    With no batch, progress takes a count of the whole project, so only `counted` gives it.
    """
    with workspace.read() as db:
        seat = take_seat(db, require_person(db, actor, project_id, Role.ANNOTATOR), project_id)
        hand = partial(Hand, declined=tuple(seat.declined))
        if practice := list(unseen_answers(db, seat, KnownUse.PRACTICE)):
            return hand(_blind(db, seat, practice[:MOST_LEASED]), None, len(practice))
        if not seat.has_batches:
            responses = _blind(db, seat, next_unbatched(db, seat, MOST_LEASED))
            is_counted = counted or not responses
            return hand(responses, _unbatched_progress(db, seat) if is_counted else None)
        # More than a hand, since others may take some first.
        seen = prospect(db, seat, 3 * MOST_LEASED)
        progress = _batch_progress(db, seat, seen)
    if not seen.first:
        return hand([], progress)
    with workspace.transaction() as db:
        responses = _blind(db, seat, renew_and_add(db, seat, seen))
    if not responses:
        # Others took all of them in the moment between.
        return next_responses(workspace, actor, project_id)
    return hand(responses, progress)


def release_responses(
    workspace: Workspace, actor: Actor, project_id: int, responses: Collection[str]
) -> None:
    """The person has left, so others need not wait for the leases to end."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        lock_person(db, person_id)
        named = select(Response.id).where(col(Response.public_id).in_(responses))
        drop_leases(db, person_id, db.exec(named.where(Response.project_id == project_id)).all())


def has_responses(workspace: Workspace, actor: Actor, project_id: int) -> bool:
    with workspace.read() as db:
        require_person(db, actor, project_id, Role.ANNOTATOR)
        return (
            db.exec(select(Response.id).where(labelable(project_id)).limit(1)).first() is not None
        )


def progress_in(db: Session, person_id: int, project_id: int) -> DeskProgress:
    seat = take_seat(db, person_id, project_id)
    if seat.has_batches:
        return _batch_progress(db, seat, prospect(db, seat, 1))
    return _unbatched_progress(db, seat)


def _unbatched_progress(db: Session, seat: Seat) -> DeskProgress:
    skips = seat.own_skips().join(Response).where(unindexed(Response.project_id) == seat.project_id)
    left = select(Response.id).where(labelable(seat.project_id), seat.may_meet(Response.id))
    labelled = count_rows(db, seat.own_labels())
    return DeskProgress(labelled, count_rows(db, left), count_rows(db, skips))


def _batch_progress(db: Session, seat: Seat, seen: Prospect) -> DeskProgress:
    drawn = select(Draw.response_id).where(col(Draw.batch_id).in_(seat.batches))
    return DeskProgress(
        labelled=count_labelled(db, seat),
        # With its checks, or their coming would show in the total.
        left=seen.share + _count_checks(db, seat, seen),
        skipped=count_rows(db, seat.own_skips().where(col(Remark.response_id).in_(drawn))),
        with_others=seen.with_others,
        unassigned=not seat.batches,
    )


def _count_checks(db: Session, seat: Seat, seen: Prospect) -> int:
    if not seen.first or not (unseen := unseen_answers(db, seat, KnownUse.CHECK)):
        return 0
    checks = len(unseen) - len(openings(db, seat, unseen))
    return len(check_places(db, seat, seen.first[0].batch_id, checks=checks, among=seen.share))


def _blind(db: Session, seat: Seat, ids: list[int]) -> list[BlindResponse]:
    texts = select(Response.id, Response.public_id, Revision.prompt, Response.text)
    texts = texts.select_from(Response).join(Cell).join(Revision).where(col(Response.id).in_(ids))
    own = select(Remark.response_id, Remark.kind, Remark.note).where(
        col(Remark.response_id).in_(ids), Remark.person_id == seat.person_id, REMARK_STANDS
    )
    remarks = {(id_, RemarkKind(kind)): note for id_, kind, note in db.exec(own)}
    shown = {
        id_: BlindResponse(
            public_id,
            prompt,
            text,
            note=remarks.get((id_, RemarkKind.NOTE), ""),
            flagged=(id_, RemarkKind.FLAG) in remarks,
        )
        for id_, public_id, prompt, text in db.exec(texts)
    }
    return [shown[id_] for id_ in ids]
