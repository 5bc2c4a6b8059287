"""Sending new gold, and edits of any item, to review."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from sqlmodel import Session

from core.accounts.actor import Actor, require_person
from core.errors import Conflict, InvalidInput
from core.items.content import Content, checked, tidy
from core.items.revisions import Authorship, add_revisions, send_to_review
from core.items.submissions import Submission, submission_of
from core.projects import get_project
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, RevisionKind, Role
from db.tables import Item, Triplet

NOT_ATTESTED = "Items must be your own writing. Tick the box if no AI helped."


def submit(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    contents: Sequence[Content],
    *,
    attested_no_ai: bool,
) -> Submission:
    """A new single item, or a triplet's three in the order of their tiers."""
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        credit = Authorship(RevisionKind.WRITTEN, author_id, attested_no_ai)
        return write_new(db, project_id, contents, credit)


def write_new(
    db: Session, project_id: int, contents: Sequence[Content], credit: Authorship
) -> Submission:
    contents = fit_for_review(db, project_id, contents)
    if not credit.attested_no_ai:
        raise InvalidInput(NOT_ATTESTED)
    stem = f"g{secrets.token_hex(5)}"
    triplet = Triplet(project_id=project_id, public_id=stem) if len(contents) > 1 else None
    if triplet:
        db.add(triplet)
        db.flush()
    items = [
        Item(
            project_id=project_id,
            public_id=f"{stem}-{content.tier}" if triplet else stem,
            grade=Grade.GOLD,
            status=ItemStatus.IN_REVIEW,
            triplet_id=triplet.id if triplet else None,
            author_id=credit.author_id,
        )
        for content in contents
    ]
    db.add_all(items)
    db.flush()
    by_item = {item.id: content for item, content in zip(items, contents, strict=True)}
    add_revisions(db, project_id, by_item, credit)
    return submission_of(db, items[0].id)


def write_edit(
    db: Session,
    project_id: int,
    current: Submission,
    contents: Sequence[Content],
    credit: Authorship,
) -> Submission:
    """Only the items that changed get a revision, and the whole goes to review again."""
    if current.status is ItemStatus.RETIRED:
        raise Conflict("This item is retired. Bring it back on the Items page, then edit it.")
    changed = edits_to(db, project_id, current, contents)
    if not changed:
        raise InvalidInput("Nothing has changed, so there is nothing to review.")
    if current.is_gold and not credit.attested_no_ai:
        raise InvalidInput(NOT_ATTESTED)
    add_revisions(db, project_id, changed, credit)
    send_to_review(db, current.item_ids)
    return submission_of(db, current.item_ids[0])


def edits_to(
    db: Session, project_id: int, current: Submission, contents: Sequence[Content]
) -> dict[int, Content]:
    """The checked content of each item that it would change, by item id."""
    if len(contents) != len(current.items):
        raise InvalidInput("A triplet stays a triplet, and a single item a single item.")
    pairs = zip(current.items, fit_for_review(db, project_id, contents), strict=True)
    return {item.item_id: content for item, content in pairs if content != tidy(item.content)}


def fit_for_review(db: Session, project_id: int, contents: Sequence[Content]) -> list[Content]:
    categories = Categories(db, project_id)
    return [replace(c, category=categories.require(c.category)) for c in checked(contents)]
