"""Answers from Argilla become labels. Storing the same answers again changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_member
from core.argilla.answers import Answer, Fetched, Status
from core.argilla.form import read_form
from core.argilla.people import Roster, WhoIsWho
from core.argilla.shipments import amend, shipments_in
from core.argilla.standing import StandingLabels
from core.errors import NotFound
from core.imports.label_details import FullLabel
from core.projects import get_project
from core.rubrics.rubric import Rubric
from core.workspace import Workspace
from db.enums import KnownUse, Role, Say
from db.tables import Attempt, Draw, KnownAnswer, Label, Rater, Response, RubricVersion, Shipment
from db.tables.columns import now


class AnswerFate(StrEnum):
    """Each answer is one of the first nine. The values are fields of the command's JSON."""

    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    DRAFTS = "drafts"
    DISCARDED = "discarded"
    INVALID = "invalid"
    # To a record that is not of the batch.
    FOREIGN = "foreign"
    # By a user whose name the key may not see.
    UNNAMED = "unnamed"
    # The person has given the response another label, at the desk or in another dataset.
    LABELLED_ELSEWHERE = "labelled_elsewhere"

    # Labels whose answer is no longer submitted, is no longer there, or is someone else's now.
    WITHDRAWN = "withdrawn"
    GONE = "gone"
    MOVED = "moved"
    # Among the added and the changed.
    NOT_BLIND = "not_blind"
    WITH_STRAY_ANSWERS = "with_stray_answers"
    WITH_MISSING_ANSWERS = "with_missing_answers"
    UNDER_OLD_RUBRIC = "under_old_rubric"


@dataclass(frozen=True)
class ArgillaAnnotator:
    # None once they are deleted, or have left the workspace.
    user: str | None
    rater: str
    labels: int


@dataclass
class Stored:
    counts: Counter[AnswerFate] = field(default_factory=Counter)
    people: list[ArgillaAnnotator] = field(default_factory=list)


def store_answers(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    fetched: Sequence[Fetched],
    who: WhoIsWho | None = None,
    *,
    dry_run: bool = False,
) -> Stored:
    """All of them or none."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        rubric_id = get_project(db, project_id, lock=True).rubric_id
        shipments = {each.id: each for each in shipments_in(db, project_id)}
        if any(each.shipment_id not in shipments for each in fetched):
            raise NotFound("That dataset is not one of this project's. Reload the page.")
        roster, stored, labels = Roster(db, project_id), Stored(), Counter[str]()
        roster.settle(fetched, who or WhoIsWho())
        pulled = [shipments[each.shipment_id] for each in fetched]
        moving = [each for each in shipments.values() if _movers(each, roster)]
        _lock_responses(db, [*pulled, *moving])
        for shipment in moving:
            stored.counts[AnswerFate.MOVED] += _move_labels(db, shipment, roster)
        for shipment, each in zip(pulled, fetched, strict=True):
            counts = _Pull(db, shipment, roster).store(each.answers)
            if shipment.details["rubric_id"] != rubric_id:
                counts[AnswerFate.UNDER_OLD_RUBRIC] = (
                    counts[AnswerFate.ADDED] + counts[AnswerFate.CHANGED]
                )
            stored.counts.update(counts)
            labels.update({user: len(ids) for user, ids in shipment.details["labels"].items()})
        names = {id_: name for each in fetched for id_, name in each.usernames.items()}
        stored.people = sorted(
            (
                ArgillaAnnotator(names.get(id_), roster.known[id_].name, n)
                for id_, n in labels.items()
            ),
            key=lambda person: person.rater,
        )
        if dry_run:
            db.rollback()
        return stored


def _lock_responses(db: Session, shipments: Sequence[Shipment]) -> None:
    """As the desk does, and in the same order."""
    batches = [each.batch_id for each in shipments]
    drawn = select(Draw.response_id).where(col(Draw.batch_id).in_(batches))
    rows = select(Response.id).where(col(Response.id).in_(drawn)).order_by(col(Response.id))
    db.exec(rows.with_for_update(key_share=True)).all()


def _movers(shipment: Shipment, roster: Roster) -> list[str]:
    """The users whom a lead has now said to be someone else."""
    raters = shipment.details["raters"]
    return [user for user, rater_id in raters.items() if roster.known[user].id != rater_id]


def _move_labels(db: Session, shipment: Shipment, roster: Roster) -> int:
    standing, moved = StandingLabels(db, shipment), 0
    movers = {user: roster.known[user].id for user in _movers(shipment, roster)}
    taken = [(user, standing.withdraw(key)) for user in movers for key in standing.keys_of(user)]
    for user, held in taken:
        if standing.get((held.response_id, movers[user])) is None:
            standing.put((held.response_id, movers[user]), held.label, user, blind=held.blind)
        moved += 1
    standing.save()
    amend(shipment, raters=shipment.details["raters"] | movers)
    return moved


class _Pull:
    """Of one dataset. Its labels go under the rubric that its people were shown."""

    def __init__(self, db: Session, shipment: Shipment, roster: Roster) -> None:
        self._shipment, self._raters = shipment, roster.known
        version = db.get_one(RubricVersion, shipment.details["rubric_id"])
        self._rubric = Rubric.parse(version.definition)
        drawn = select(Response.public_id, Response.id).join(Draw)
        self._responses = dict(db.exec(drawn.where(Draw.batch_id == shipment.batch_id)).all())
        self._suggested = set(shipment.details["suggested"])
        self._told = _told(db, shipment)
        self._standing = StandingLabels(db, shipment)
        self._counts = Counter[AnswerFate]()

    def store(self, answers: Sequence[Answer]) -> Counter[AnswerFate]:
        met: defaultdict[str, set[int | None]] = defaultdict(set)
        for answer in answers:
            self._counts[self._take(answer)] += 1
            met[answer.user_id].add(self._responses.get(answer.response))
        # Argilla deletes a user's answers with the user. Demur keeps a person's work.
        self._counts[AnswerFate.GONE] = sum(
            response_id not in met[user]
            for user in self._shipment.details["labels"]
            for response_id, _ in self._standing.keys_of(user)
        )
        self._standing.save()
        raters = {user: self._raters[user].id for user in met if user in self._raters}
        raters = self._shipment.details["raters"] | raters
        amend(self._shipment, raters=raters, pulled_at=now().isoformat())
        return self._counts

    def _take(self, answer: Answer) -> AnswerFate:
        response_id, rater = self._responses.get(answer.response), self._raters.get(answer.user_id)
        left_out = {Status.DRAFT: AnswerFate.DRAFTS, Status.DISCARDED: AnswerFate.DISCARDED}.get(
            answer.status
        )
        if response_id is None or rater is None:
            return left_out or (AnswerFate.FOREIGN if response_id is None else AnswerFate.UNNAMED)
        key = (response_id, rater.id)
        held = self._standing.get(key)
        is_own = held is not None and held.user_id == answer.user_id
        reading = None if left_out else read_form(self._rubric, answer.values)
        if reading is None:
            if is_own:
                self._standing.withdraw(key)
                self._counts[AnswerFate.WITHDRAWN] += 1
            return left_out or AnswerFate.INVALID
        if held and _says_the_same(held.label, reading.label, in_full=is_own):
            return AnswerFate.UNCHANGED
        if held and not is_own:
            return AnswerFate.LABELLED_ELSEWHERE
        was_suggested = answer.suggested or answer.response in self._suggested
        blind = not was_suggested and (response_id, rater.person_id) not in self._told
        self._standing.put(key, reading.label, answer.user_id, blind=blind)
        self._counts[AnswerFate.NOT_BLIND] += not blind
        self._counts[AnswerFate.WITH_STRAY_ANSWERS] += reading.has_strays
        self._counts[AnswerFate.WITH_MISSING_ANSWERS] += reading.has_gaps
        return AnswerFate.CHANGED if held else AnswerFate.ADDED


def _says_the_same(one: FullLabel, other: FullLabel, *, in_full: bool) -> bool:
    """The desk asks for no reason code, so across tools only the label is compared."""
    return one == other if in_full else one.value == other.value


def _told(db: Session, shipment: Shipment) -> set[tuple[int, int | None]]:
    """Each response with an account that saw others' labels for it, or its known answer."""
    drawn = select(Draw.response_id).where(Draw.batch_id == shipment.batch_id)
    ruled = select(Label.response_id, Rater.person_id).join(Rater)
    ruled = ruled.where(col(Label.response_id).in_(drawn), Rater.say == Say.ADJUDICATES)
    practised = select(KnownAnswer.response_id, Attempt.person_id).join(Attempt)
    practised = practised.where(
        col(KnownAnswer.response_id).in_(drawn), KnownAnswer.use == KnownUse.PRACTICE
    )
    return {(id_, person) for id_, person in [*db.exec(ruled), *db.exec(practised)] if person}
