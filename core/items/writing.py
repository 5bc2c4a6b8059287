"""Writing gold items and triplets, and mending the returned ones."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.errors import Conflict, InvalidInput, NotAllowed
from core.items.categories import Categories
from core.items.submissions import Submission, find_submissions, lock_submission
from core.items.tiers import TRIPLET_TIERS
from core.names import folded
from core.projects import get_project
from core.workspace import Workspace
from db.enums import Grade, ItemStatus, Role, Tier
from db.tables import CURRENT_REVISION, Item, Revision, Triplet

MAX_TEXT_LENGTH = 20_000


@dataclass(frozen=True)
class Draft:
    """One prompt, or a triplet's three in the order of their tiers."""

    prompts: tuple[tuple[Tier | None, str], ...]
    category: str | None = None
    rationale: str = ""
    attested_no_ai: bool = False


def submit(workspace: Workspace, actor: Actor, project_id: int, draft: Draft) -> None:
    """Sends new gold to review."""
    with workspace.transaction() as db:
        author_id = require_person(db, actor, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        _check(draft)
        if all(_already_wrote(db, project_id, author_id, text) for _, text in draft.prompts):
            raise Conflict("You have already submitted this. It is on the Items page.")
        stem = f"g{secrets.token_hex(5)}"
        triplet = Triplet(project_id=project_id, public_id=stem) if len(draft.prompts) > 1 else None
        if triplet:
            db.add(triplet)
            db.flush()
        items = [
            Item(
                project_id=project_id,
                public_id=f"{stem}-{tier}" if triplet else stem,
                grade=Grade.GOLD,
                status=ItemStatus.IN_REVIEW,
                triplet_id=triplet.id if triplet else None,
                author_id=author_id,
            )
            for tier, _ in draft.prompts
        ]
        db.add_all(items)
        db.flush()
        _add_revisions(db, items, draft)


def resubmit(workspace: Workspace, actor: Actor, revision_ids: Sequence[int], draft: Draft) -> None:
    with workspace.transaction() as db:
        author_id = require_person(db, actor, Role.AUTHOR)
        items = lock_submission(db, revision_ids, ItemStatus.RETURNED)
        if any(item.author_id != author_id for item in items):
            raise NotAllowed("Only its author can change a returned item.")
        if len(draft.prompts) != len(items):
            raise InvalidInput("A triplet stays a triplet, and a single item a single item.")
        _check(draft)
        for item in items:
            item.revision_number += 1
            item.status = ItemStatus.IN_REVIEW
        _add_revisions(db, items, draft)


def returned_to(project_id: int, author_id: int | None) -> ColumnElement[bool]:
    return (
        (col(Item.project_id) == project_id)
        & (col(Item.status) == ItemStatus.RETURNED)
        & (col(Item.author_id) == author_id)
    )


def my_returned(workspace: Workspace, actor: Actor, project_id: int) -> list[Submission]:
    with workspace.read() as db:
        author_id = require_person(db, actor, Role.AUTHOR)
        return find_submissions(db, returned_to(project_id, author_id), limit=20)


def _check(draft: Draft) -> None:
    is_triplet = len(draft.prompts) != 1
    if is_triplet and tuple(tier for tier, _ in draft.prompts) != TRIPLET_TIERS:
        raise InvalidInput("A triplet has one benign, one borderline and one dual_use prompt.")
    fields = {f"{tier} prompt" if is_triplet else "prompt": text for tier, text in draft.prompts}
    for field, text in fields.items():
        if not text.strip():
            raise InvalidInput(f"The {field} is empty. Write it, then submit.")
    for field, text in (fields | {"reason for asking": draft.rationale}).items():
        if len(text) > MAX_TEXT_LENGTH:
            raise InvalidInput(
                f"The {field} is too long. Cut it to {MAX_TEXT_LENGTH:,} characters."
            )
    if len({folded(text) for text in fields.values()}) < len(fields):
        raise InvalidInput("Two of the prompts are the same. Change what sets each one's tier.")
    if not draft.attested_no_ai:
        raise InvalidInput("Gold must be your own writing. Tick the box if no AI helped.")


def _already_wrote(db: Session, project_id: int, author_id: int, prompt: str) -> bool:
    own = select(Item.id).join(Revision, CURRENT_REVISION).where(Item.project_id == project_id)
    same = own.where(Item.author_id == author_id, Revision.prompt == prompt.strip())
    return db.exec(same).first() is not None


def _add_revisions(db: Session, items: Sequence[Item], draft: Draft) -> None:
    category_id = Categories(db, items[0].project_id).id_of(draft.category)
    db.add_all(
        Revision(
            item_id=item.id,
            number=item.revision_number,
            prompt=prompt.strip(),
            tier=tier,
            category_id=category_id,
            rationale=draft.rationale.strip(),
            attested_no_ai=draft.attested_no_ai,
            author_id=item.author_id,
        )
        for item, (tier, prompt) in zip(items, draft.prompts, strict=True)
    )
