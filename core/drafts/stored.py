"""A person's drafts as they are stored. Nobody else sees what a draft holds."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlmodel import Session, col, delete, select

from core.accounts.actor import Actor
from core.errors import InvalidInput, NotFound
from core.items.content import Content, contents_as_json, contents_from_json
from core.items.submissions import Submission, find_submission, submission_of
from core.taxonomy.categories import Categories
from db.tables import Draft, Item

_KEY = re.compile(r"new-[0-9a-f]{8,32}|item-(?P<item>[0-9]{1,9})")


@dataclass(frozen=True)
class DraftView:
    key: str
    contents: tuple[Content, ...]
    # The revisions that it started from. A new item has none.
    base: tuple[int, ...] = ()
    # Names the save that stored it, and is "" while none has.
    stamp: str = ""
    saved_at: datetime | None = None
    origin: str | None = None
    # False for one that stands as a sheet brought it.
    is_typed_in: bool = True


def new_key() -> str:
    return f"new-{secrets.token_hex(8)}"


def stamp_of(tab: str, version: int) -> str:
    return f"{tab}:{version}"


def key_for(submission: Submission) -> str:
    """The same in every tab, so that a person has one draft of an item."""
    return f"item-{submission.item_ids[0]}"


def edited_by(
    db: Session, actor: Actor, project_id: int, key: str, *, begun: bool = False
) -> Submission | None:
    """What the draft of this key is an edit of.

    Someone who has `begun` knows its tier, and may go on if another edit has sent it to review.
    """
    parts = _KEY.fullmatch(key)
    if parts is None:
        raise InvalidInput("This link names no draft. Look under My work.")
    if parts["item"] is None:
        return None
    item = db.get(Item, int(parts["item"]))
    if item is None or item.project_id != project_id:
        raise NotFound("This project has no such item. Look under Items.")
    if begun and item.round > 1:
        return submission_of(db, item.id)
    return find_submission(db, actor, project_id, item.public_id)


def draft_row(db: Session, project_id: int, author_id: int, key: str) -> Draft | None:
    own = select(Draft).where(Draft.project_id == project_id, Draft.author_id == author_id)
    return db.exec(own.where(Draft.key == key)).first()


def own_drafts(db: Session, project_id: int, author_id: int) -> list[DraftView]:
    """The latest first."""
    own = select(Draft).where(Draft.project_id == project_id, Draft.author_id == author_id)
    categories = Categories(db, project_id)
    rows = db.exec(own.order_by(col(Draft.saved_at).desc(), col(Draft.id)))
    return [view_of(row, categories) for row in rows]


def view_of(row: Draft, categories: Categories) -> DraftView:
    contents = with_present_paths(contents_from_json(row.contents), categories)
    stamp = stamp_of(row.tab, row.version)
    return DraftView(
        row.key, contents, tuple(row.base), stamp, row.saved_at, row.origin, row.version > 0
    )


def with_present_paths(contents: Sequence[Content], categories: Categories) -> tuple[Content, ...]:
    """A category may have been renamed or merged since the draft chose it."""
    return tuple(replace(c, category=categories.path_of(c.category)) for c in contents)


def remove_drafts(db: Session, project_id: int, author_id: int, keys: Collection[str]) -> None:
    own = delete(Draft).where(
        col(Draft.project_id) == project_id, col(Draft.author_id) == author_id
    )
    db.exec(own.where(col(Draft.key).in_(keys)))


def add_drafts(
    db: Session, project_id: int, author_id: int, drafts: Sequence[DraftView], origin: str
) -> None:
    """Drafts that come from a sheet, under keys that this person is not using."""
    db.add_all(
        Draft(
            project_id=project_id,
            author_id=author_id,
            key=draft.key,
            contents=contents_as_json(draft.contents),
            base=list(draft.base),
            tab=secrets.token_hex(8),
            origin=origin,
        )
        for draft in drafts
    )
