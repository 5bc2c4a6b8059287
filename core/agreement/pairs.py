"""Every pair of a project's raters, and the models that they can be narrowed to."""

from core.accounts.actor import Actor, require_role
from core.agreement.study import Selection, load_study
from core.agreement.two_raters import Pair
from core.models.names import model_ids
from core.workspace import Workspace
from db.enums import Role


def agreement_pairs(
    workspace: Workspace, actor: Actor, project_id: int, *, model: str | None = None
) -> list[Pair]:
    return load_study(workspace, actor, project_id, Selection(model)).every_pair()


def model_names(workspace: Workspace, actor: Actor, project_id: int) -> list[str]:
    with workspace.read() as db:
        require_role(db, actor, Role.LEAD)
        return list(model_ids(db, project_id))
