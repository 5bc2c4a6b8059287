"""The last ledger that was read, kept for as long as nothing is written."""

from threading import Lock

from core.accounts.actor import Actor, require_member
from core.results.choice import ResultsChoice
from core.results.ledger import Ledger, load_ledger
from core.workspace import Workspace
from db.enums import Role

# One at a time, and one in all, since a large project's takes hundreds of megabytes.
_turn = Lock()
_kept: dict[tuple[str, int, ResultsChoice], Ledger] = {}


def current_ledger(
    workspace: Workspace, actor: Actor, project_id: int, choice: ResultsChoice
) -> Ledger:
    """The same as `load_ledger` would give."""
    with workspace.read() as db:
        require_member(db, actor, project_id, Role.LEAD)
        asked = (workspace.changes.stamp(), project_id, choice)
    with _turn:
        if asked not in _kept or _kept[asked].workspace is not workspace:
            _kept.clear()
            _kept[asked] = load_ledger(workspace, actor, project_id, choice)
        return _kept[asked]
