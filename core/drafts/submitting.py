"""A draft becomes an item, or a revision of one."""

from collections.abc import Mapping

from core.accounts.actor import Actor, require_person
from core.drafts.editing import row_as_seen
from core.drafts.stored import edited_by
from core.errors import Conflict, DemurError, InvalidInput
from core.items.content import contents_from_json
from core.items.revisions import Authorship
from core.items.submissions import Submission
from core.items.writing import NOT_ATTESTED, write_edit, write_new
from core.projects import get_project
from core.workspace import Workspace
from db.enums import RevisionKind, Role


def submit_draft(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    key: str,
    stamp: str,
    *,
    attested_no_ai: bool,
) -> Submission:
    """`stamp` names the save that the person is looking at."""
    with workspace.transaction() as db:
        author_id = require_person(db, actor, project_id, Role.AUTHOR)
        get_project(db, project_id, lock=True)
        edited = edited_by(db, actor, project_id, key, begun=True)
        row = row_as_seen(db, project_id, author_id, key, stamp)
        db.delete(row)
        contents = contents_from_json(row.contents)
        note = f"From the sheet {row.origin}" if row.origin else ""
        credit = Authorship(RevisionKind.WRITTEN, author_id, attested_no_ai, note)
        if edited is None:
            return write_new(db, project_id, contents, credit)
        if tuple(row.base) != edited.revision_ids:
            raise Conflict(
                "Someone changed this item while you were editing it. Compare the two first."
            )
        return write_edit(db, project_id, edited, contents, credit)


def submit_drafts(
    workspace: Workspace,
    actor: Actor,
    project_id: int,
    stamps: Mapping[str, str],
    *,
    attested_no_ai: bool,
) -> dict[str, str]:
    """Submits those that are ready, given by key. For each of the rest, it says why not."""
    with workspace.read() as db:
        require_person(db, actor, project_id, Role.AUTHOR)
        edited = (edited_by(db, actor, project_id, key, begun=True) for key in stamps)
        if not attested_no_ai and any(each is None or each.is_gold for each in edited):
            raise InvalidInput(NOT_ATTESTED)
    refused = {}
    for key, stamp in stamps.items():
        try:
            submit_draft(workspace, actor, project_id, key, stamp, attested_no_ai=attested_no_ai)
        except DemurError as error:
            refused[key] = str(error)
    return refused
