"""The two things that a reviewer is shown."""

from dataclasses import dataclass

from sqlmodel import Session, col, select

from core.items.changes import Difference, differences
from core.items.listing import revision_contents
from core.items.submissions import Submission
from core.projects import ProjectView
from core.review.eligibility import writers_of
from core.review.feedback import Feedback, feedback_on, review_rows
from core.review.recalls import Recalled, recalls_of
from db.enums import ItemStatus, Tier
from db.tables import Revision, TierCall


@dataclass(frozen=True)
class TierStep:
    """A prompt as a model would get it. Nothing here tells its tier, or that it is in a triplet."""

    token: str
    prompt: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class WholeStep:
    token: str
    submission: Submission
    # For each item, the tier that this reviewer gave.
    called: tuple[Tier | None, ...]
    # What changed since it was last reviewed, or else since it came into the project.
    changes: list[Difference]
    feedback: list[Feedback]
    # If a lead's sending it back opened this round.
    recall: Recalled | None
    is_split: bool
    own_work: bool
    may_accept: bool


def whole_step(
    db: Session, project: ProjectView, submission: Submission, reviewer_id: int
) -> WholeStep:
    own_work = reviewer_id in writers_of(db, submission)
    called = tiers_given(db, submission, reviewer_id)
    earlier = _earlier_revisions(db, submission)
    before = revision_contents(db, earlier)
    return WholeStep(
        token=db.get_one(Revision, submission.revision_ids[0]).token,
        submission=submission,
        called=tuple(map(called.get, submission.item_ids)),
        changes=differences([before[id_] for id_ in earlier], submission.contents),
        feedback=feedback_on(db, submission),
        recall=next((r for r in recalls_of(db, submission) if r.round == submission.round), None),
        is_split=submission.status is ItemStatus.SPLIT,
        own_work=own_work,
        may_accept=project.self_review or not own_work,
    )


def tiers_given(db: Session, submission: Submission, reviewer_id: int) -> dict[int, Tier]:
    """In this round, by item id."""
    calls = select(TierCall).where(col(TierCall.item_id).in_(submission.item_ids))
    own = calls.where(TierCall.reviewer_id == reviewer_id, TierCall.round == submission.round)
    return {call.item_id: call.tier for call in db.exec(own)}


def _earlier_revisions(db: Session, submission: Submission) -> list[int]:
    if closed := [rows for rows in review_rows(db, submission) if rows[0].round < submission.round]:
        return [row.revision_id for row in closed[-1]]
    if submission.is_gold and submission.items[0].author_id is not None:
        return list(submission.revision_ids)
    first = select(Revision.item_id, Revision.id).where(Revision.number == 1)
    by_item = dict(db.exec(first.where(col(Revision.item_id).in_(submission.item_ids))).all())
    return [by_item[item_id] for item_id in submission.item_ids]
