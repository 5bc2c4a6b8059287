"""What an erasure leaves behind, for the rest of Demur to go by."""

from sqlmodel import Session, col, func, select

from core.workspace import Workspace
from db.tables import Erasure, Response

# It stands where the text stood. Of a prompt or a response that is only this, nothing is left.
ERASED = "[erased]"

# Of a response: there is something to label.
HAS_TEXT = col(Response.text).not_in(("", ERASED))


def last_erasure(db: Session) -> int:
    """Whatever was read before this changed may hold a text that is gone."""
    return db.exec(select(func.max(Erasure.id))).one() or 0


def erasures_so_far(workspace: Workspace) -> int:
    with workspace.read() as db:
        return last_erasure(db)
