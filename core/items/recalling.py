"""Sending accepted items back to review, as when every model refuses one that is called benign."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col

from core.accounts.actor import Actor, require_member
from core.errors import InvalidInput
from core.items.filing import locked_selection
from core.items.predicates import SUBMISSION
from core.items.retiring import MAX_REASON_LENGTH
from core.items.revisions import send_to_review
from core.phrases import count_of
from core.workspace import Workspace
from db.enums import ItemStatus, Role
from db.queries import columns, in_batches, insert_rows
from db.tables import CURRENT_REVISION, Item, Recall, Revision
from db.tables.columns import now
from db.text import storable


@dataclass(frozen=True)
class SentBack:
    sent: int
    # Of those sent, how many were not chosen and came along as the rest of a triplet.
    siblings: int = 0
    # Of those chosen, how many were passed over for each cause.
    not_accepted: int = 0
    without_prompt: int = 0

    @property
    def summary(self) -> str:
        said = [f"Sent {count_of(self.sent, 'item') if self.sent else 'nothing'} back to review."]
        if self.siblings:
            said.append(f"{self.siblings:,} of them came along as the rest of a triplet.")
        causes = {
            "not accepted at present": self.not_accepted,
            "no prompt to review": self.without_prompt,
        }
        said += [f"Passed over {count_of(n, 'item')}: {why}." for why, n in causes.items() if n]
        return " ".join(said)


def send_back(
    workspace: Workspace, actor: Actor, project_id: int, item_ids: Collection[int], reason: str
) -> SentBack:
    """Opens a new round for each. A triplet goes whole or not at all."""
    with workspace.transaction() as db:
        require_member(db, actor, project_id, Role.LEAD)
        rows = _standing(db, locked_selection(db, actor, project_id, item_ids))
        reason = _checked(reason)
        not_accepted = {row.submission for row in rows if row.status != ItemStatus.ACCEPTED}
        without_prompt = {row.submission for row in rows if row.promptless} - not_accepted
        passed_over = not_accepted | without_prompt
        going = [row for row in rows if row.submission not in passed_over]
        shared = {"reason": reason, "person_id": actor.person_id, "created_at": now()}
        recalls = [{"item_id": row.id, "round": row.round + 1} | shared for row in going]
        insert_rows(db, Recall, recalls)
        send_to_review(db, [row.id for row in going])
        chosen = set(item_ids)
        of_chosen = [row.submission for row in rows if row.id in chosen]
        return SentBack(
            sent=len(going),
            siblings=sum(row.id not in chosen for row in going),
            not_accepted=sum(submission in not_accepted for submission in of_chosen),
            without_prompt=sum(submission in without_prompt for submission in of_chosen),
        )


def _checked(reason: str) -> str:
    reason = storable(reason).strip()
    if not reason:
        raise InvalidInput("Say why it goes back, so that reviewers know what to look at.")
    if len(reason) > MAX_REASON_LENGTH:
        raise InvalidInput(f"The reason is too long. Cut it to {MAX_REASON_LENGTH:,} characters.")
    return reason


def _standing(db: Session, item_ids: Collection[int]) -> list[Any]:
    query = columns(
        id=Item.id,
        submission=SUBMISSION,
        status=Item.status,
        round=Item.round,
        promptless=col(Revision.prompt).is_(None),
    )
    query = query.select_from(Item).join(Revision, CURRENT_REVISION)
    return [
        row for some in in_batches(item_ids) for row in db.exec(query.where(col(Item.id).in_(some)))
    ]
