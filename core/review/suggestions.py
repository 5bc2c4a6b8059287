"""An author takes a reviewer's suggested edit."""

from core.accounts.actor import Actor, held_roles, require_person
from core.errors import Conflict, NotAllowed
from core.items.revisions import Authorship
from core.items.submissions import find_submission
from core.items.writing import write_edit
from core.projects import get_project
from core.review.eligibility import writers_of
from core.review.feedback import review_rows, with_suggestion
from core.workspace import Workspace
from db.enums import ItemStatus, RevisionKind, Role
from db.tables import Person


def take_suggestion(
    workspace: Workspace, actor: Actor, project_id: int, item: str, feedback_id: int
) -> None:
    """The edit becomes a revision and goes to review. For gold, the reviewer attested it."""
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        submission = find_submission(db, actor, project_id, item)
        if author_id not in writers_of(db, submission) and Role.LEAD not in held_roles(db, actor):
            raise NotAllowed("Only its author or a lead can take a suggested edit.")
        rows = next((rows for rows in review_rows(db, submission) if rows[0].id == feedback_id), [])
        is_current = rows and rows[0].round == submission.round
        if not is_current or submission.status is not ItemStatus.RETURNED:
            raise Conflict("The item has changed since that edit was suggested. Nothing was saved.")
        note = f"The edit that {db.get_one(Person, rows[0].reviewer_id).name} suggested"
        credit = Authorship(RevisionKind.WRITTEN, author_id, submission.is_gold, note)
        contents = list(map(with_suggestion, submission.contents, rows))
        write_edit(db, project_id, submission, contents, credit)
