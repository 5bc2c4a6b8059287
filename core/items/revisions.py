"""Adding revisions. The caller holds the project's lock, so that their ids only ever go up."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from sqlalchemy import update
from sqlmodel import Session, col, func, select

from core.items.content import FIELDS, Content
from core.items.search_text import search_text
from core.items.submissions import with_siblings
from core.taxonomy.categories import Categories
from db.enums import ItemStatus, RevisionKind
from db.queries import in_batches, insert_rows
from db.tables import Item, Revision
from db.tables.columns import now


@dataclass(frozen=True)
class Authorship:
    """How a revision came about."""

    kind: RevisionKind
    author_id: int | None
    attested_no_ai: bool = False
    note: str = ""


def add_revisions(
    db: Session, project_id: int, contents: Mapping[int, Content], credit: Authorship
) -> list[int]:
    """Makes each content the current revision of its item, by item id, and gives their ids.

    A new item gets its first. A category that is new is added.
    """
    latest: dict[int, int] = {}
    for some in in_batches(contents):
        numbers = select(Revision.item_id, func.max(Revision.number))
        numbers = numbers.where(col(Revision.item_id).in_(some)).group_by(col(Revision.item_id))
        latest.update(db.exec(numbers).all())
    categories = Categories(db, project_id)
    # One moment for all, by which the history knows them for one edit.
    credited = asdict(credit) | {"created_at": now()}
    rows = [
        {field: getattr(content, field) for field in FIELDS if field != "category"}
        | {
            "item_id": item_id,
            "number": latest.get(item_id, 0) + 1,
            "token": secrets.token_hex(12),
            "prompt": content.prompt or None,
            "category_id": categories.id_of(content.category),
            "search_text": search_text(content),
        }
        | credited
        for item_id, content in contents.items()
    ]
    ids = insert_rows(db, Revision, rows)
    update_items(db, latest, revision_number=Item.revision_number + 1)
    return ids


def send_to_review(db: Session, item_ids: Iterable[int]) -> None:
    """Opens a new round for these items and the rest of their triplets."""
    whole = with_siblings(db, item_ids)
    update_items(db, whole, status=ItemStatus.IN_REVIEW, round=Item.round + 1)


def update_items(db: Session, item_ids: Iterable[int], **values: object) -> None:
    for some in in_batches(item_ids):
        db.exec(update(Item).where(col(Item.id).in_(some)).values(**values))
