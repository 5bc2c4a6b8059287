"""What is written and reviewed as one: a single item, or the three of a triplet."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor
from core.errors import NotAllowed, NotFound
from core.items.blindness import visible_to, waits_for
from core.items.content import Content
from core.items.listing import ItemView, item_views
from core.items.predicates import SUBMISSION
from core.phrases import excerpt
from db.enums import Grade, ItemStatus, Tier
from db.queries import in_batches
from db.tables import Item


@dataclass(frozen=True)
class Submission:
    # A triplet's are in the order of their tiers. They share their status, round and grade.
    items: tuple[ItemView, ...]

    @property
    def id(self) -> str:
        """Any of its items' ids would find it. This is the first."""
        return self.items[0].id

    @property
    def status(self) -> ItemStatus:
        return self.items[0].status

    @property
    def round(self) -> int:
        return self.items[0].round

    @property
    def is_gold(self) -> bool:
        return self.items[0].grade is Grade.GOLD

    @property
    def item_ids(self) -> tuple[int, ...]:
        return tuple(item.item_id for item in self.items)

    @property
    def revision_ids(self) -> tuple[int, ...]:
        return tuple(item.revision_id for item in self.items)

    @property
    def contents(self) -> tuple[Content, ...]:
        return tuple(item.content for item in self.items)


def with_siblings(db: Session, item_ids: Iterable[int]) -> list[int]:
    """These items, and the rest of each one's triplet."""
    found = set(item_ids)
    for some in in_batches(list(found)):
        triplets = select(Item.triplet_id).where(col(Item.id).in_(some)).correlate(None)
        found.update(db.exec(select(Item.id).where(col(Item.triplet_id).in_(triplets))))
    return sorted(found)


def submission_of(db: Session, item_id: int) -> Submission:
    return Submission(by_tier(item_views(db, col(Item.id).in_(with_siblings(db, [item_id])))))


def by_tier(items: Iterable[ItemView]) -> tuple[ItemView, ...]:
    return tuple(sorted(items, key=lambda item: [*Tier, None].index(item.tier)))


def find_submission(db: Session, actor: Actor, project_id: int, public_id: str) -> Submission:
    named = select(Item.id).where(Item.project_id == project_id, Item.public_id == public_id)
    item_id = db.exec(named).first()
    if item_id is None:
        raise NotFound(f"This project has no item `{excerpt(public_id)}`. Look under Items.")
    if not item_meets(db, item_id, visible_to(db, actor, project_id)):
        if item_meets(db, item_id, waits_for(actor.person_id)):
            raise NotAllowed("This item waits for your review. Give its tier there first.")
        raise NotAllowed("This item's seed waits for your review. Give that its tier there first.")
    return submission_of(db, item_id)


def item_meets(db: Session, item_id: int, condition: ColumnElement[bool]) -> bool:
    return db.exec(select(Item.id).where(Item.id == item_id, condition)).first() is not None


def count_submissions(db: Session, *conditions: ColumnElement[bool] | bool) -> int:
    return db.exec(select(func.count(SUBMISSION.distinct())).where(*conditions)).one()


def first_items(
    db: Session, *conditions: ColumnElement[bool] | bool, limit: int, newest: bool = False
) -> Sequence[int]:
    """One item of each submission, the oldest first unless `newest`."""
    query = select(SUBMISSION, Item.id).where(*conditions)
    query = query.order_by(col(Item.id).desc() if newest else col(Item.id))
    firsts: dict[int, int] = {}
    # Grouping in SQL would read every item that meets the conditions.
    for submission, item_id in db.exec(query.limit(3 * limit)):
        firsts.setdefault(submission, item_id)
    return list(firsts.values())[:limit]


def find_submissions(
    db: Session, *conditions: ColumnElement[bool] | bool, limit: int, newest: bool = False
) -> list[Submission]:
    firsts = first_items(db, *conditions, limit=limit, newest=newest)
    return [submission_of(db, item_id) for item_id in firsts]
