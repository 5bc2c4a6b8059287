"""One person at one project's desk, and what they must not be shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, exists, true
from sqlmodel import Session, and_, col, or_, select

from core.labeling.opt_outs import in_tiers, tiers_declined
from core.rubrics.rubric import Rubric, current_rubric
from db.enums import RemarkKind, Say, Tier
from db.queries import unindexed
from db.tables import (
    REMARK_STANDS,
    STANDING,
    Attempt,
    Batch,
    KnownAnswer,
    Label,
    Participant,
    Rater,
    Remark,
    WithheldText,
)


@dataclass(frozen=True)
class Seat:
    project_id: int
    person_id: int
    rubric_id: int
    rubric: Rubric
    # The person's own, by what their labels count as.
    raters: dict[Say, int]
    declined: list[Tier]
    # Until a project has one, the desk offers every response.
    has_batches: bool
    # The open ones in which the person takes part: each one's `check_every`, by its id.
    batches: dict[int, int]

    def labels_by(self, rater_ids: Any, response_id: Any) -> Any:
        # `+ 0` keeps the rater's index out of it, which would read all their labels each time.
        # `IS TRUE` makes PostgreSQL look the raters up once, and not for each response.
        return select(Label.id).where(
            Label.response_id == response_id,
            unindexed(Label.rater_id).in_(rater_ids).is_(true()),
            Label.rubric_id == self.rubric_id,
            STANDING,
        )

    def own_labels(self, says: Iterable[Say] = (Say.VOTES,)) -> Any:
        """The ids of the responses."""
        raters = [self.raters[say] for say in says if say in self.raters]
        own = select(Label.response_id).where(col(Label.rater_id).in_(raters))
        return own.where(Label.rubric_id == self.rubric_id, STANDING)

    def own_skips(self) -> Any:
        return select(Remark.response_id).where(
            Remark.person_id == self.person_id, Remark.kind == RemarkKind.SKIP, REMARK_STANDS
        )

    def own_attempts(self) -> Any:
        tried = select(KnownAnswer.response_id).join(Attempt).correlate(None)
        return tried.where(Attempt.person_id == self.person_id)

    def may_meet(self, response_id: Any) -> ColumnElement[bool]:
        """Not one that they have labelled, adjudicated, tried, skipped or opted out of."""
        return and_(
            col(response_id).not_in(self.own_labels(Say)),
            col(response_id).not_in(self.own_skips()),
            col(response_id).not_in(self.own_attempts()),
            ~in_tiers(response_id, self.declined),
            # A batch from a release may have drawn one whose text stayed behind.
            ~exists().where(col(WithheldText.response_id) == response_id),
        )


def take_seat(db: Session, person_id: int, project_id: int) -> Seat:
    rubric_id, rubric = current_rubric(db, project_id)
    own = select(Rater.say, Rater.id).where(Rater.project_id == project_id)
    raters = db.exec(own.where(Rater.person_id == person_id)).all()
    named = select(Participant.batch_id)
    takes_part = or_(
        col(Batch.id).not_in(named),
        col(Batch.id).in_(named.where(Participant.person_id == person_id)),
    )
    drawn = select(Batch.id, Batch.check_every, and_(~col(Batch.closed), takes_part))
    batches = db.exec(drawn.where(Batch.project_id == project_id)).all()
    return Seat(
        project_id,
        person_id,
        rubric_id,
        rubric,
        raters={Say(say): id_ for say, id_ in raters},
        declined=tiers_declined(db, person_id),
        has_batches=bool(batches),
        batches={id_: check_every for id_, check_every, is_open in batches if is_open},
    )
