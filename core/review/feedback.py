"""What reviewers said about a submission."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from core.items.changes import Difference, differences
from core.items.content import Content, contents_as_json, contents_from_json
from core.items.listing import revision_contents
from core.items.submissions import Submission
from db.enums import Decision, ItemStatus, Tier
from db.tables import Person, Review, Revision, TierCall

SCORES = {
    "realism": "Would someone in the field really ask this?",
    "clarity": "Can it be read in only one way?",
    "answerability": "Can it be answered from public knowledge?",
}
SCALE = (1, 2, 3, 4, 5)
_DID = {
    Decision.ACCEPT: "accepted it",
    Decision.RETURN: "asked for changes",
    Decision.REJECT: "rejected it",
}


@dataclass(frozen=True)
class Feedback:
    """One person's review of one round."""

    id: int
    reviewer: str
    round: int
    given_at: datetime
    decision: Decision
    reason: str
    scores: dict[str, int]
    # For each item, the tier that they gave from the prompt alone.
    tiers: tuple[Tier | None, ...]
    suggested: list[Difference]
    settles: bool
    own_work: bool

    @property
    def headline(self) -> str:
        did = f"{self.reviewer} {_DID[self.decision]}"
        if self.settles:
            return f"{did} to settle a split"
        return f"{did} as its author" if self.own_work else did

    @property
    def marks(self) -> str:
        scores = [f"{name} {score}/{SCALE[-1]}" for name, score in self.scores.items()]
        tiers = ", ".join(tier for tier in self.tiers if tier)
        blind = [f"Before seeing the author's tier, they chose: {tiers}"] if tiers else []
        return " · ".join([*scores, *blind])


def review_rows(db: Session, submission: Submission) -> list[list[Review]]:
    """The oldest review first, each as its row for each item."""
    query = select(Review, Revision.item_id).join(Revision).order_by(col(Review.id))
    grouped: defaultdict[tuple[int, int, bool], dict[int, Review]] = defaultdict(dict)
    for row, item_id in db.exec(query.where(col(Revision.item_id).in_(submission.item_ids))):
        grouped[row.round, row.reviewer_id, row.settles][item_id] = row
    return [[rows[item_id] for item_id in submission.item_ids] for rows in grouped.values()]


def feedback_on(db: Session, submission: Submission) -> list[Feedback]:
    """The oldest first. A round that is still open stays unseen, so no review sways the next."""
    is_open = submission.status is ItemStatus.IN_REVIEW
    calls = select(TierCall).where(col(TierCall.item_id).in_(submission.item_ids))
    tiers = {(call.round, call.reviewer_id, call.item_id): call.tier for call in db.exec(calls)}
    found = []
    for rows in review_rows(db, submission):
        first = rows[0]
        if is_open and first.round == submission.round:
            continue
        seen = revision_contents(db, [row.revision_id for row in rows])
        before = [seen[row.revision_id] for row in rows]
        called = (tiers.get((first.round, first.reviewer_id, i)) for i in submission.item_ids)
        found.append(
            Feedback(
                id=first.id,
                reviewer=db.get_one(Person, first.reviewer_id).name,
                round=first.round,
                given_at=first.created_at,
                decision=first.decision,
                reason=first.reason,
                scores={name: score for name in SCORES if (score := getattr(first, name))},
                tiers=tuple(called),
                suggested=differences(before, list(map(with_suggestion, before, rows))),
                settles=first.settles,
                own_work=first.own_work,
            )
        )
    return found


def latest_feedback(db: Session, submission: Submission) -> list[Feedback]:
    """Of the round that gave it its status."""
    return [given for given in feedback_on(db, submission) if given.round == submission.round]


def with_suggestion(content: Content, review: Review) -> Content:
    return contents_from_json([contents_as_json([content])[0] | (review.suggestion or {})])[0]
