"""Taking a person's label. It is committed before the desk moves on."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.errors import Conflict
from core.labeling.known import unseen_answers
from core.labeling.labels import NewLabel, store_labels
from core.labeling.leases import drop_leases, lock_person
from core.labeling.openings import openings
from core.labeling.raters import add_rater
from core.labeling.remarks import locked_response, withdraw
from core.labeling.seat import Seat, take_seat
from core.workspace import Workspace
from db.enums import KnownUse, RaterKind, RemarkKind, Role, Say
from db.tables import Attempt, KnownAnswer, Label, Lease
from db.tables.columns import now

# Longer is a break, and says nothing of pace.
_MOST_SECONDS = 3600
_GONE = (
    "Your last label was not stored: its response went to someone else, or is no longer yours "
    "to label."
)


class NoLongerWanted(Conflict):
    """The response has its labels from others by now, or its batch was closed."""


class AlreadyLabelled(Conflict):
    """The person's own label is not the one that their desk knew of."""

    def __init__(self, label: str) -> None:
        super().__init__(
            f"You have already labelled this {label}, perhaps in another tab. "
            "Press that key to keep it, or another to change it."
        )
        self.label = label


@dataclass(frozen=True)
class PracticeFeedback:
    label: str
    explanation: str


def give_label(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    response: str,
    value: str,
    *,
    answers: Mapping[str, str] | None = None,
    seconds: float | None = None,
    replaces: str | None = None,
) -> None:
    """The same label again changes nothing, so a retry is safe.

    `replaces` is the label that the desk shows as the person's, or "". None replaces any.
    """
    answers, seconds = dict(answers or {}), _usable(seconds)
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        # Or two first labels at once would each make the person's rater.
        lock_person(db, person_id)
        response_id = locked_response(db, project_id, response)
        seat = take_seat(db, person_id, project_id)
        seat.rubric.check_label(value)
        seat.rubric.check_answers(value, answers)
        own_lease = select(Lease).where(Lease.response_id == response_id)
        lease = db.exec(own_lease.where(Lease.person_id == person_id)).first()
        drop_leases(db, person_id, [response_id] if lease else [])
        withdraw(db, person_id, RemarkKind.SKIP, [response_id])
        tried = _latest_attempt(db, person_id, response_id)
        if check := lease if lease and lease.known_answer_id else tried:
            if tried is None or tried.value != value:
                _require_known(tried, value, replaces)
                _add_attempt(db, person_id, check.known_answer_id, check.batch_id, value, seconds)
            return
        own = seat.labels_by([seat.raters.get(Say.VOTES, 0)], response_id)
        earlier = db.exec(select(Label).where(col(Label.id).in_(own.correlate(None)))).first()
        _require_known(earlier, value, replaces)
        if earlier is None and not _has_room(db, seat, response_id, lease):
            # A check that was skipped, or whose lease has gone, must behave like any response.
            check_id = unseen_answers(db, seat, KnownUse.CHECK).get(response_id)
            if check_id is None or not seat.batches:
                raise NoLongerWanted(_GONE)
            _add_attempt(db, person_id, check_id, min(seat.batches), value, seconds)
            return
        if earlier and (earlier.value, earlier.answers or {}) == (value, answers):
            return
        label = NewLabel(
            response_id,
            seat.raters.get(Say.VOTES) or _new_rater(db, actor, project_id),
            value,
            blind=not _has_adjudicated(db, seat, response_id),
            corrects=earlier is not None,
            answers=answers or None,
            seconds=earlier.seconds if earlier else seconds,
        )
        store_labels(db, seat.rubric_id, [label])


def practise(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    response: str,
    value: str,
    *,
    seconds: float | None = None,
) -> PracticeFeedback:
    """Only the first try is kept, since a second would follow the answer."""
    with workspace.transaction() as db:
        person_id = require_person(db, actor, project_id, Role.ANNOTATOR)
        response_id = locked_response(db, project_id, response)
        take_seat(db, person_id, project_id).rubric.check_label(value)
        in_use = select(KnownAnswer).where(KnownAnswer.response_id == response_id)
        practice = (KnownAnswer.use == KnownUse.PRACTICE, ~col(KnownAnswer.retired))
        known = db.exec(in_use.where(*practice)).first()
        if known is None:
            raise NoLongerWanted("A lead has taken that response out of the practice round.")
        if _latest_attempt(db, person_id, response_id) is None:
            _add_attempt(db, person_id, known.id, None, value, _usable(seconds))
        return PracticeFeedback(known.label, known.explanation)


def _usable(seconds: float | None) -> float | None:
    return seconds if seconds is not None and 0 < seconds <= _MOST_SECONDS else None


def _latest_attempt(db: Session, person_id: int, response_id: int) -> Attempt | None:
    own = select(Attempt).join(KnownAnswer).where(Attempt.person_id == person_id)
    latest = own.where(KnownAnswer.response_id == response_id).order_by(col(Attempt.id).desc())
    return db.exec(latest.limit(1)).first()


def _add_attempt(
    db: Session,
    person_id: int,
    known_answer_id: int | None,
    batch_id: int | None,
    value: str,
    seconds: float | None,
) -> None:
    assert known_answer_id is not None
    db.add(
        Attempt(
            known_answer_id=known_answer_id,
            person_id=person_id,
            batch_id=batch_id,
            value=value,
            seconds=seconds,
        )
    )


def _require_known(earlier: Label | Attempt | None, value: str, replaces: str | None) -> None:
    if earlier and replaces is not None and earlier.value not in (value, replaces):
        raise AlreadyLabelled(earlier.value)


def _has_room(db: Session, seat: Seat, response_id: int, lease: Lease | None) -> bool:
    """A lease that has run out is no bar while nobody else has taken the place."""
    if not seat.has_batches or (lease and lease.expires_at > now()):
        return True
    return any(opening.is_free for opening in openings(db, seat, [response_id]))


def _new_rater(db: Session, actor: Actor, project_id: int) -> int:
    own = add_rater(
        db, project_id, actor.name, RaterKind.HUMAN, Say.VOTES, person_id=actor.person_id
    )
    return own.id


def _has_adjudicated(db: Session, seat: Seat, response_id: int) -> bool:
    if Say.ADJUDICATES not in seat.raters:
        return False
    return db.exec(seat.labels_by([seat.raters[Say.ADJUDICATES]], response_id)).first() is not None
