"""How a release's items were reviewed."""

from collections import Counter
from typing import Any

from sqlmodel import Session, col, select

from core.projects import ProjectView
from core.review.tier_agreement import tier_agreement_in
from db.enums import Decision, ItemStatus
from db.tables import Item, Review, Revision


def review_facts(db: Session, project: ProjectView) -> dict[str, Any]:
    """Of the items that are accepted now, under whatever rules held when each was reviewed."""
    approvals = (
        select(Item.id, Review.reviewer_id, Review.own_work)
        .select_from(Item)
        .join(Revision)
        .join(Review)
        .where(Item.project_id == project.id, Item.status == ItemStatus.ACCEPTED)
        .where(col(Review.round) == Item.round, Review.decision == Decision.ACCEPT)
        .distinct()
    )
    by_others: Counter[int] = Counter()
    self_reviewed = set()
    for item_id, _, own_work in db.exec(approvals):
        by_others[item_id] += not own_work
        if own_work:
            self_reviewed.add(item_id)
    tiers = tier_agreement_in(db, project.id)
    return {
        "self_review_allowed": project.self_review,
        "self_reviewed": len(self_reviewed),
        # Pairs of how many other people approved, and how many items had that many.
        "approvals": sorted(map(list, Counter(by_others.values()).items())),
        "tier_readings": tiers.n,
        "tier_kappa": tiers.kappa.as_json(),
    }
