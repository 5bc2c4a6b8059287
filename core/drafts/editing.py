"""Opening, saving and discarding a draft. No save replaces text that its tab has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session, col, select

from core.accounts.actor import Actor, require_person
from core.drafts.clashes import Clash, check_base, clash_of_tabs, clash_with_item
from core.drafts.stored import (
    DraftView,
    draft_row,
    edited_by,
    key_for,
    stamp_of,
    view_of,
    with_present_paths,
)
from core.errors import Conflict
from core.items.content import Content, check_shape, contents_as_json
from core.items.submissions import Submission, find_submission
from core.projects import get_project
from core.review.feedback import Feedback, latest_feedback
from core.taxonomy.categories import Categories
from core.workspace import Workspace
from db.enums import ItemStatus, Role
from db.tables import Draft, Person
from db.tables.columns import now


@dataclass(frozen=True)
class Opened:
    draft: DraftView
    edited: Submission | None
    clash: Clash | None
    # Other people who have a draft of the same item.
    also_editing: list[str]
    # Why the item came back, if it did.
    feedback: list[Feedback]


@dataclass(frozen=True)
class Saved:
    # None if another tab's text stands in the way, and nothing was stored.
    stamp: str | None
    clash: Clash | None


def latest_new_key(workspace: Workspace, actor: Actor, project_id: int) -> str | None:
    """The new item that this person last typed in and has not submitted."""
    with workspace.read() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        own = select(Draft.key).where(Draft.project_id == project_id, Draft.author_id == author_id)
        typed = own.where(col(Draft.key).startswith("new-"), Draft.version > 0)
        return db.exec(typed.order_by(col(Draft.saved_at).desc()).limit(1)).first()


def key_to_edit(workspace: Workspace, actor: Actor, project_id: int, item: str) -> str:
    with workspace.read() as db:
        require_person(db, actor, project_id, Role.AUTHOR)
        return key_for(find_submission(db, actor, project_id, item))


def open_draft(workspace: Workspace, actor: Actor, project_id: int, key: str) -> Opened:
    """Where nothing is stored yet, it holds the item as it stands, or is blank."""
    with workspace.read() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        row = draft_row(db, project_id, author_id, key)
        edited = edited_by(db, actor, project_id, key, begun=row is not None)
        if row:
            draft = view_of(row, Categories(db, project_id))
        elif edited:
            draft = DraftView(key, edited.contents, edited.revision_ids)
        else:
            draft = DraftView(key, (Content(),))
        others = select(Person.name).join(Draft).where(Person.id != author_id)
        names = sorted(db.exec(others.where(Draft.project_id == project_id, Draft.key == key)))
        came_back = edited and edited.status in (ItemStatus.RETURNED, ItemStatus.REJECTED)
        feedback = latest_feedback(db, edited) if edited and came_back else []
        return Opened(draft, edited, clash_with_item(db, actor, draft, edited), names, feedback)


def save_draft(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    draft: DraftView,
    *,
    tab: str,
    version: int,
    earlier: Sequence[Content] = (),
) -> Saved:
    """`draft.stamp` is the last save that the tab knows of, and `version` counts its own from 1.

    A tab may follow its own save unseen, since the answer to that one may have been lost.
    `earlier` is what the save of that stamp held.
    """
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        edited = edited_by(db, actor, project_id, draft.key, begun=True)
        check_shape(draft.contents)
        check_base(db, draft, edited)
        categories = Categories(db, project_id)
        draft = replace(draft, contents=with_present_paths(draft.contents, categories))
        row = draft_row(db, project_id, author_id, draft.key)
        stored = view_of(row, categories) if row else None
        if not _may_replace(row, stored, draft, tab):
            return Saved(
                None, clash_of_tabs(draft, with_present_paths(earlier, categories), stored, edited)
            )
        row = row or Draft(project_id=project_id, author_id=author_id, key=draft.key)
        # A request that was given up on can still arrive, after a later one.
        if row.tab != tab or row.version < version:
            row.contents, row.base = contents_as_json(draft.contents), list(draft.base)
            row.tab, row.version, row.saved_at = tab, version, now()
            db.add(row)
        stamp = stamp_of(tab, version)
        return Saved(stamp, clash_with_item(db, actor, replace(draft, stamp=stamp), edited))


def _may_replace(row: Draft | None, stored: DraftView | None, draft: DraftView, tab: str) -> bool:
    if row is None or stored is None:
        return not draft.stamp
    same_text = (stored.contents, stored.base) == (draft.contents, draft.base)
    return stored.stamp == draft.stamp or row.tab == tab or same_text


def discard_draft(
    workspace: Workspace, actor: Actor, project_id: int, key: str, stamp: str
) -> None:
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        if draft_row(db, project_id, author_id, key):
            db.delete(row_as_seen(db, project_id, author_id, key, stamp))


def row_as_seen(db: Session, project_id: int, author_id: int, key: str, stamp: str) -> Draft:
    row = draft_row(db, project_id, author_id, key)
    if row is None:
        raise Conflict("This draft has already been submitted or discarded. Look under My work.")
    if stamp != stamp_of(row.tab, row.version):
        raise Conflict("This draft was changed in another tab. Look at it again first.")
    return row
