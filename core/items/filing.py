"""Tagging and moving many items at once. Neither changes what is asked, so neither is reviewed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from core.accounts.actor import Actor, held_roles, require_member
from core.errors import InvalidInput, NotAllowed, NotFound
from core.items.content import MAX_LIST_LENGTH, Content, tidy
from core.items.lineage import standing_variants
from core.items.listing import ItemView, item_views
from core.items.predicates import written_by
from core.items.revisions import Authorship, add_revisions
from core.items.searching import distinct_tags
from core.items.submissions import with_siblings
from core.names import clean_name
from core.phrases import count_of, excerpt, some_of
from core.projects import get_project
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import ItemStatus, RevisionKind, Role
from db.queries import in_batches, unindexed
from db.tables import CURRENT_REVISION, Item, Revision
from db.text import searchable

MOST_SELECTED = 30_000


@dataclass(frozen=True)
class ActionReach:
    """What an action would reach, to be shown before it is taken."""

    item_ids: list[int]
    # How many of them come along only because a triplet stays together.
    siblings: int
    retired: int
    # Other items, that retiring these would flag.
    variants: int
    tags: list[str]


def describe_selection(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int]
) -> ActionReach:
    with workspace.read() as db:
        whole = changeable(db, actor, project_id, item_ids)
        tagged = select(Revision.tags, func.count()).join(Item, CURRENT_REVISION)
        tagged = tagged.group_by(col(Revision.tags))
        not_retired = select(Item.id).where(Item.status != ItemStatus.RETIRED)
        standing = [
            id_
            for some in in_batches(whole)
            for id_ in db.exec(not_retired.where(col(Item.id).in_(some)))
        ]
        return ActionReach(
            item_ids=whole,
            siblings=len(whole) - len(set(item_ids)),
            retired=len(whole) - len(standing),
            variants=len(standing_variants(db, standing) - set(whole)),
            tags=distinct_tags(
                use
                for some in in_batches(whole)
                for use in db.exec(tagged.where(col(Item.id).in_(some)))
            ),
        )


def changeable(db: Session, actor: Actor, project_id: int, item_ids: Collection[int]) -> list[int]:
    """These items and the rest of their triplets, provided that the actor may change them all."""
    require_member(db, actor, project_id, Role.AUTHOR)
    chosen = set(item_ids)
    if not chosen:
        raise InvalidInput("No item is selected. Tick some first.")
    if len(chosen) > MOST_SELECTED:
        raise InvalidInput(
            f"{len(chosen):,} items are selected, and one action takes {MOST_SELECTED:,}. "
            "Narrow the filter, and do it in parts."
        )
    if _count(db, chosen, unindexed(Item.project_id) == project_id) < len(chosen):
        raise NotFound("Some of the selected items are not in this project. Reload the page.")
    whole = with_siblings(db, chosen)
    is_lead = Role.LEAD in held_roles(db, actor)
    if not is_lead and (others := _count(db, whole, ~written_by(actor.person_id))):
        raise NotAllowed(
            f"{count_of(others, 'selected item')} {'is' if others == 1 else 'are'} not yours, "
            "so nothing was changed. Select only what you wrote, or ask a lead."
        )
    return whole


def add_tag(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int], tag: str
) -> int:
    """Gives how many items changed, as the others do. Commas part several tags."""
    with workspace.transaction() as db:
        whole = locked_selection(db, actor, project_id, item_ids)
        new = _tags_in(tag)

        def tagged(item: ItemView) -> Content:
            held = set(map(searchable, item.content.tags))
            tags = (*item.content.tags, *(new[key] for key in new if key not in held))
            if len(tags) > max(MAX_LIST_LENGTH, len(item.content.tags)):
                raise InvalidInput(
                    f"`{excerpt(item.id)}` would have {count_of(len(tags), 'tag')}, and an item "
                    f"can have {MAX_LIST_LENGTH}. Nothing was changed. Remove some of its tags."
                )
            return replace(item.content, tags=tags)

        return _refile(db, actor, project_id, whole, tagged, f"Tagged {some_of(new.values())}")


def remove_tag(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int], tag: str
) -> int:
    """In every spelling that the filter takes for this tag."""
    with workspace.transaction() as db:
        whole = locked_selection(db, actor, project_id, item_ids)
        unwanted = searchable(clean_name(tag, "tag"))

        def untagged(item: ItemView) -> Content:
            kept = tuple(held for held in item.content.tags if searchable(held) != unwanted)
            return replace(item.content, tags=kept)

        return _refile(db, actor, project_id, whole, untagged, f"Removed the tag {excerpt(tag)}")


def move_items(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    item_ids: Collection[int],
    category: str | None,
) -> int:
    """With None as the category, they are taken out of any."""
    with workspace.transaction() as db:
        whole = locked_selection(db, actor, project_id, item_ids)
        path = Categories(db, project_id).require(category or None)
        note = f"Moved to {path}" if path else "Taken out of its category"
        return _refile(
            db, actor, project_id, whole, lambda item: replace(item.content, category=path), note
        )


def locked_selection(
    db: Session, actor: Actor, project_id: int, item_ids: Collection[int]
) -> list[int]:
    """`changeable`, for a transaction that goes on to change them."""
    require_member(db, actor, project_id, Role.AUTHOR)
    get_project(db, project_id, lock=True)
    return changeable(db, actor, project_id, item_ids)


def _refile(
    db: Session,
    actor: Actor,
    project_id: int,
    item_ids: list[int],
    change: Callable[[ItemView], Content],
    note: str,
) -> int:
    changed = {
        item.item_id: content
        for some in in_batches(item_ids)
        for item in list(item_views(db, col(Item.id).in_(some)))
        if (content := change(item)) != item.content
    }
    add_revisions(
        db, project_id, changed, Authorship(RevisionKind.FILED, actor.person_id, note=note)
    )
    return len(changed)


def _tags_in(typed: str) -> dict[str, str]:
    """By the form that the filter compares."""
    tags = {searchable(tag): clean_name(tag, "tag") for tag in tidy(Content(tags=(typed,))).tags}
    tags.pop("", None)
    if not tags:
        raise InvalidInput("The tag is empty. Give one.")
    return tags


def _count(db: Session, item_ids: Collection[int], condition: ColumnElement[bool]) -> int:
    query = select(func.count()).select_from(Item).where(condition)
    return sum(db.exec(query.where(col(Item.id).in_(some))).one() for some in in_batches(item_ids))
