"""What each person made of each known answer.

Attempts are matched by response, so one on an answer that was since changed is scored against
the new answer.
"""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.projects import ProjectView
from db.enums import KnownUse, Say
from db.queries import unindexed
from db.tables import STANDING, Attempt, Draw, KnownAnswer, Label, Rater


@dataclass(frozen=True)
class KnownAnswerMark:
    person_id: int
    response_id: int
    right: bool


def practice_marks(db: Session, project: ProjectView) -> list[KnownAnswerMark]:
    """First tries, since a second follows the answer. Retired responses still count."""
    known = select(KnownAnswer.response_id, KnownAnswer.label).where(
        KnownAnswer.project_id == project.id, KnownAnswer.use == KnownUse.PRACTICE
    )
    answers = dict(db.exec(known.order_by(col(KnownAnswer.id))).all())
    first = {(who, id_): value for who, id_, value, _ in _attempts(db, project, KnownUse.PRACTICE)}
    return _marked(first, answers)


def check_marks(
    db: Session, project: ProjectView, batch_id: int | None = None
) -> list[KnownAnswerMark]:
    """The last word of each person on each check that is in use."""
    in_use = (
        KnownAnswer.project_id == project.id,
        KnownAnswer.use == KnownUse.CHECK,
        ~col(KnownAnswer.retired),
    )
    answers = dict(db.exec(select(KnownAnswer.response_id, KnownAnswer.label).where(*in_use)).all())
    # A label from before the check was made may be what its answer was taken from.
    in_earnest = (
        select(Rater.person_id, Label.response_id, Label.value)
        .select_from(KnownAnswer)
        .join(Label, col(Label.response_id) == KnownAnswer.response_id)
        .join(Rater, col(Rater.id) == unindexed(Label.rater_id))
        .where(*in_use, STANDING, Label.rubric_id == project.rubric_id, Rater.say == Say.VOTES)
        .where(Label.created_at > KnownAnswer.created_at)
    )
    if batch_id is not None:
        drawn = select(Draw.response_id).where(Draw.batch_id == batch_id)
        in_earnest = in_earnest.where(col(Label.response_id).in_(drawn))
    latest = {(who, id_): value for who, id_, value in db.exec(in_earnest) if who}
    for who, id_, value, hidden_in in reversed(_attempts(db, project, KnownUse.CHECK)):
        if id_ in answers and batch_id in (None, hidden_in):
            latest[who, id_] = value
    return _marked(latest, answers)


def _attempts(
    db: Session, project: ProjectView, use: KnownUse
) -> list[tuple[int, int, str, int | None]]:
    """The newest first."""
    made = select(Attempt.person_id, KnownAnswer.response_id, Attempt.value, Attempt.batch_id)
    made = made.join(KnownAnswer).where(KnownAnswer.project_id == project.id)
    return list(db.exec(made.where(KnownAnswer.use == use).order_by(col(Attempt.id).desc())))


def _marked(given: dict[tuple[int, int], str], answers: dict[int, str]) -> list[KnownAnswerMark]:
    return [KnownAnswerMark(who, id_, value == answers[id_]) for (who, id_), value in given.items()]
