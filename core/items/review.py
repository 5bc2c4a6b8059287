"""Someone other than the author accepts a submission or returns it."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement
from sqlmodel import col

from core.accounts.actor import Actor, require_person
from core.errors import InvalidInput, NotAllowed
from core.items.submissions import Submission, count_submissions, find_submissions, lock_submission
from core.items.writing import MAX_TEXT_LENGTH
from core.workspace import Workspace
from db.enums import Decision, ItemStatus, Role
from db.tables import Item, Review


def reviewable_by(project_id: int, reviewer_id: int | None) -> ColumnElement[bool]:
    return (
        (col(Item.project_id) == project_id)
        & (col(Item.status) == ItemStatus.IN_REVIEW)
        & col(Item.author_id).is_distinct_from(reviewer_id)
    )


def next_to_review(
    workspace: Workspace, actor: Actor, project_id: int, *, skip: int = 0
) -> tuple[Submission | None, int]:
    """The oldest after `skip` others, going round, and how many wait in all."""
    with workspace.read() as db:
        queue = reviewable_by(project_id, require_person(db, actor, Role.REVIEWER))
        waiting = count_submissions(db, queue)
        if not waiting:
            return None, 0
        return find_submissions(db, queue, offset=skip % waiting, limit=1)[0], waiting


def review(
    workspace: Workspace,
    actor: Actor,
    revision_ids: Sequence[int],
    decision: Decision,
    *,
    reason: str = "",
) -> None:
    with workspace.transaction() as db:
        reviewer_id = require_person(db, actor, Role.REVIEWER)
        items = lock_submission(db, revision_ids, ItemStatus.IN_REVIEW)
        if any(item.author_id == reviewer_id for item in items):
            raise NotAllowed("You cannot review your own work. Someone else has to.")
        reason = reason.strip()
        if decision is Decision.RETURN and not reason:
            raise InvalidInput("Say what the author should change.")
        if len(reason) > MAX_TEXT_LENGTH:
            raise InvalidInput(
                f"The comment is too long. Cut it to {MAX_TEXT_LENGTH:,} characters."
            )
        for item in items:
            item.status = (
                ItemStatus.ACCEPTED if decision is Decision.ACCEPT else ItemStatus.RETURNED
            )
        db.add_all(
            Review(revision_id=id_, reviewer_id=reviewer_id, decision=decision, reason=reason)
            for id_ in set(revision_ids)
        )
