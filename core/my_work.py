"""A person's drafts, and what became of the items that they wrote."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from core.accounts.actor import Actor, require_person
from core.drafts.stored import DraftView, own_drafts
from core.items.predicates import SUBMISSION, written_by
from core.items.submissions import Submission, find_submissions
from core.projects import get_project
from core.review.eligibility import possible_reviewers
from core.review.feedback import Feedback, latest_feedback
from core.workspace import Workspace
from db.enums import ItemStatus, Role
from db.tables import Item

MOST_LISTED = 5


@dataclass(frozen=True)
class MyWork:
    drafts: list[DraftView]
    # Submissions, so a triplet counts once.
    counts: dict[ItemStatus, int]
    # The oldest few.
    returned: list[tuple[Submission, list[Feedback]]]
    # The newest few.
    rejected: list[tuple[Submission, list[Feedback]]]
    # True if one of the oldest that wait has fewer possible reviewers than it needs.
    lacks_reviewers: bool


def my_work(workspace: Workspace, actor: Actor, project_id: int) -> MyWork:
    with workspace.read() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        project = get_project(db, project_id)
        mine = (col(Item.project_id) == project_id) & written_by(author_id)
        by_status = select(Item.status, func.count(SUBMISSION.distinct())).where(mine)
        counts = dict(db.exec(by_status.group_by(Item.status)).all())

        def some(status: ItemStatus, *, newest: bool = False) -> list[Submission]:
            if status not in counts:
                return []
            wanted = mine & (col(Item.status) == status)
            return find_submissions(db, wanted, limit=MOST_LISTED, newest=newest)

        rejected = some(ItemStatus.REJECTED, newest=True)
        return MyWork(
            drafts=own_drafts(db, project_id, author_id),
            counts={status: counts.get(status, 0) for status in ItemStatus},
            returned=[(back, latest_feedback(db, back)) for back in some(ItemStatus.RETURNED)],
            rejected=[(each, latest_feedback(db, each)) for each in rejected],
            lacks_reviewers=any(
                possible_reviewers(db, project, waiting) < project.approvals_needed
                for waiting in some(ItemStatus.IN_REVIEW)
            ),
        )
