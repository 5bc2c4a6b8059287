"""What a round of reviews comes to."""

from collections import defaultdict

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from core.items.revisions import update_items
from core.projects import ProjectView
from db.enums import Decision, ItemStatus
from db.tables import Item, Review, Revision

STATUS_AFTER = {
    Decision.ACCEPT: ItemStatus.ACCEPTED,
    Decision.RETURN: ItemStatus.RETURNED,
    Decision.REJECT: ItemStatus.REJECTED,
}


def tally(db: Session, project: ProjectView, *which: ColumnElement[bool]) -> None:
    """Decides each item in review once enough reviewers agree, or any two disagree."""
    reviews = select(Item.id, Review.decision).select_from(Item).join(Revision).join(Review)
    open_rounds = reviews.where(
        Item.project_id == project.id,
        Item.status == ItemStatus.IN_REVIEW,
        col(Review.round) == Item.round,
        *which,
    )
    decisions = defaultdict(list)
    for item_id, decision in db.exec(open_rounds):
        decisions[item_id].append(Decision(decision))
    decided = defaultdict(list)
    for item_id, given in decisions.items():
        if len(set(given)) > 1:
            decided[ItemStatus.SPLIT].append(item_id)
        elif len(given) >= project.approvals_needed:
            decided[STATUS_AFTER[given[0]]].append(item_id)
    for status, item_ids in decided.items():
        update_items(db, item_ids, status=status)
